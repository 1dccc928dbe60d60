"""The quadratic distance between two palettes. A row is L*, u*, v* and a share."""

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel
from cbir.methods.metrics import read_only

_FADE = 1.2  # similarity would reach 0 at this many tolerances
_BATCH = 1024  # colours; they stay in the processor's first cache


def scan(query: Array, rows: Array, offsets: Array, tolerance: float) -> Array:
    """The distance from ``query`` to each image of a gallery."""
    rows = read_only(rows[offsets[0] : offsets[-1]], np.float32)
    answered = _answered(query, rows, tolerance)
    distances = np.empty(len(offsets) - 1, np.float32)
    _fill_distances(read_only(query, np.float32), rows, answered, offsets - offsets[0], distances)
    return distances


def similarities(query: Array, match: Array, tolerance: float) -> Array:
    """How alike each colour of ``query`` is to each of ``match``, from 0 to 1."""
    alone = np.column_stack([query[:, :3], np.ones(len(query))])
    return np.array([_answered(color[None], match, tolerance) for color in alone], np.float64)


def _answered(query: Array, rows: Array, tolerance: float) -> Array:
    """For each colour of ``rows``, the query's shares weighted by their similarity to it."""
    if not query.shape[1:] == rows.shape[1:] == (4,):
        raise ValueError("A palette has four columns: L*, u*, v* and share.")
    answered, columns = np.zeros(len(rows), np.float32), np.empty((3, _BATCH), np.float32)
    query, values = read_only(query, np.float32), read_only(rows, np.float32).ravel()
    _add_answers(query, values, np.float32(tolerance), columns, answered)
    return answered


@kernel()
def _add_answers(
    query: Array, values: Array, tolerance: np.float32, columns: Array, answered: Array
) -> None:
    slope = np.float32(1 / (_FADE * tolerance))
    for start in range(0, len(answered), _BATCH):
        batch, own = answered[start : start + _BATCH], values[4 * start :]
        for row in range(len(batch)):
            for axis in range(3):
                columns[axis, row] = own[4 * row + axis]
        for ours in range(len(query)):
            lightness, u, v, share = query[ours, 0], query[ours, 1], query[ours, 2], query[ours, 3]
            for row in range(len(batch)):
                dl, du, dv = columns[0, row] - lightness, columns[1, row] - u, columns[2, row] - v
                gap = np.sqrt(dl * dl + du * du + dv * dv)
                similarity = np.float32(1) - gap * slope if gap < tolerance else np.float32(0)
                batch[row] += similarity * share


@kernel()
def _fill_distances(
    query: Array, rows: Array, answered: Array, offsets: Array, distances: Array
) -> None:
    """The three sums run in one order, so they cancel exactly for equal palettes."""
    our_square = 0.0
    for ours in range(len(query)):
        our_square += np.float64(query[ours, 3]) * query[ours, 3]
    for image in range(len(distances)):
        their_square = overlap = 0.0
        for theirs in range(np.uint64(offsets[image]), np.uint64(offsets[image + 1])):
            share = np.float64(rows[theirs, 3])
            their_square += share * share
            overlap += share * answered[theirs]
        square = our_square + their_square - 2 * overlap
        distances[image] = np.sqrt(square) if square > 0 else 0.0
