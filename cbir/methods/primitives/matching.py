"""The distance between two sets of primitives. A row is a centre and then its size in blocks."""

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel
from cbir.methods.metrics import read_only

_LANES = 8


def scan(query: Array, rows: Array, offsets: Array, symmetric: bool) -> Array:
    """The distance from ``query`` to each image of a gallery."""
    # The query's primitives lie side by side, filled up to whole SIMD registers with weightless
    # copies of the last.
    columns = np.pad(query, ((0, -len(query) % _LANES), (0, 0)), "edge").T.astype(np.float32, "C")
    columns[-1, len(query) :] = 0
    # The length of a tuple is known when compiling, so the loop over the moments unrolls.
    axes = tuple(range(len(columns) - 1))
    return _scan(columns, read_only(rows, np.float32), read_only(offsets), axes, symmetric)


def nearest(query: Array, match: Array) -> tuple[Array, Array]:
    """For each primitive of ``query``, the nearest of ``match`` and what the pair costs."""
    gaps = np.linalg.norm(query[:, None, :-1].astype(np.float64) - match[None, :, :-1], axis=2)
    return gaps.argmin(axis=1), gaps.min(axis=1) * query[:, -1]


@kernel(fastmath={"reassoc", "contract", "nsz"})
def _scan(
    columns: Array, rows: Array, offsets: Array, axes: tuple[int, ...], symmetric: bool
) -> Array:
    width, count = len(axes), columns.shape[1]
    distances = np.empty(len(offsets) - 1, np.float32)
    least, squares = np.empty(count, np.float32), np.empty(count, np.float32)
    for image in range(len(distances)):
        for ours in range(count):
            least[ours] = np.inf
        backward = 0.0
        for theirs in range(np.uint64(offsets[image]), np.uint64(offsets[image + 1])):
            for ours in range(count):
                square = np.float32(0)
                for axis in range(width):
                    gap = columns[axis, ours] - rows[theirs, axis]
                    square += gap * gap
                squares[ours] = square
                least[ours] = square if square < least[ours] else least[ours]
            if symmetric:
                closest = squares[0]
                for ours in range(count):
                    closest = min(closest, squares[ours])
                backward += rows[theirs, width] * np.sqrt(closest)
        forward = 0.0
        for ours in range(count):
            forward += columns[width, ours] * np.sqrt(least[ours])
        distances[image] = (forward + backward) / 2 if symmetric else forward
    return distances
