"""The quadratic distance between two palettes. A row is L*, u*, v* and a share."""

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel
from cbir.methods.metrics import read_only

_FADE = 1.2  # similarity would reach 0 at this many tolerances


def scan(query: Array, rows: Array, offsets: Array, tolerance: float) -> Array:
    """The distance from ``query`` to each image of a gallery."""
    return _scan(read_only(query), read_only(rows), read_only(offsets), tolerance)


def similarities(query: Array, match: Array, tolerance: float) -> Array:
    """How alike each colour of ``query`` is to each of ``match``, from 0 to 1."""
    gaps = np.linalg.norm(query[:, None, :3].astype(np.float64) - match[None, :, :3], axis=2)
    return np.where(gaps < tolerance, 1 - gaps / (_FADE * tolerance), 0)


@kernel()
def _scan(query: Array, rows: Array, offsets: Array, tolerance: float) -> Array:
    """The three sums run in one order, so they cancel exactly for equal palettes."""
    our_square = 0.0
    for ours in range(len(query)):
        our_square += np.float64(query[ours, 3]) * query[ours, 3]
    distances = np.empty(len(offsets) - 1, np.float32)
    for image in range(len(distances)):
        their_square = overlap = 0.0
        for theirs in range(np.uint64(offsets[image]), np.uint64(offsets[image + 1])):
            share = np.float64(rows[theirs, 3])
            their_square += share * share
            for ours in range(len(query)):
                square = np.float32(0)
                for axis in range(3):
                    gap = query[ours, axis] - rows[theirs, axis]
                    square += gap * gap
                if square < tolerance * tolerance:
                    similarity = 1 - np.sqrt(square) / (_FADE * tolerance)
                    overlap += similarity * share * query[ours, 3]
        distances[image] = np.sqrt(max(our_square + their_square - 2 * overlap, 0.0))
    return distances
