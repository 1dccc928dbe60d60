"""The distance between two sets of primitives. A row is a centre and then its size in blocks."""

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel
from cbir.methods.metrics import read_only

MOST_BLOCKS = 20
"""Along a side."""

_LANES = 8
_STRIDE = MOST_BLOCKS**2  # a multiple of _LANES
_FARTHEST = np.iinfo(np.int32).max


def scan(query: Array, rows: Array, offsets: Array, symmetric: bool) -> Array:
    """The distance from ``query`` to each image of a gallery."""
    if query.shape[1:] != rows.shape[1:]:
        raise ValueError(f"Primitives of shape {query.shape} cannot meet rows of {rows.shape}.")
    # The query's primitives lie side by side, filled up to whole SIMD registers with weightless
    # copies of the first.
    columns = np.zeros((query.shape[1], _STRIDE), np.float32)
    columns[:-1] = query[0, :-1, None]
    columns[:, : len(query)] = query.T
    count = len(query) + -len(query) % _LANES
    # The compiler knows a tuple's length and whether an argument is None, so it unrolls the loop
    # over the moments and drops the other direction unless it is wanted.
    axes = tuple(range(len(columns) - 1))
    rows, offsets = read_only(rows, np.float32), read_only(offsets)
    return _scan(columns.ravel(), count, rows, offsets, axes, symmetric or None)


def nearest(query: Array, match: Array) -> tuple[Array, Array]:
    """For each primitive of ``query``, the nearest of ``match`` and what the pair costs."""
    gaps = np.linalg.norm(query[:, None, :-1].astype(np.float64) - match[None, :, :-1], axis=2)
    return gaps.argmin(axis=1), gaps.min(axis=1) * query[:, -1]


@kernel(fastmath={"contract"})
def _scan(
    columns: Array,
    count: int,
    rows: Array,
    offsets: Array,
    axes: tuple[int, ...],
    symmetric: bool | None,
) -> Array:
    width = len(axes)
    distances = np.empty(len(offsets) - 1, np.float32)
    # Squares order as their bits do, and a minimum of integers needs no slow masked store.
    least = np.empty(count, np.int32)
    squares, costs = least.view(np.float32), np.empty(count, np.float32)
    for image in range(len(distances)):
        for ours in range(count):
            least[ours] = _FARTHEST
        forward = backward = 0.0
        for theirs in range(np.uint64(offsets[image]), np.uint64(offsets[image + 1])):
            closest = np.int32(_FARTHEST)
            for ours in range(count):
                one = other = np.float32(0)  # two sums, so that neither waits for the other
                for axis in range(width):
                    gap = columns[np.uint64(axis * _STRIDE + ours)] - rows[theirs, axis]
                    one, other = other + gap * gap, one
                bits = np.float32(one + other).view(np.int32)
                least[ours] = min(least[ours], bits)
                closest = min(closest, bits)
            if symmetric is not None:
                backward += rows[theirs, width] * np.sqrt(np.int32(closest).view(np.float32))
        for ours in range(count):
            costs[ours] = np.sqrt(squares[ours]) * columns[np.uint64(width * _STRIDE + ours)]
        for ours in range(count):
            forward += costs[ours]
        distances[image] = forward if symmetric is None else (forward + backward) / 2
    return distances
