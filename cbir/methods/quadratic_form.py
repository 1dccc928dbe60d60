"""The distance √((q − s)ᵀ A (q − s)) over the 166 HSV colours, which forgives similar colours.

A is 1 − d / 2, where d is the distance between two colours in the HSV cone. With 2, the cone's
diameter, A is positive definite, so the distance is the L2 distance between √A q and √A s.
"""

import functools

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel
from cbir.methods.hsv_palette import COLOR_COUNT, HUE_COUNT, SHADE_COUNT, cone_points
from cbir.methods.metrics import read_only

_BATCH = 288  # not a power of two, or a column would fall into one set of the cache


def spread(amounts: Array) -> Array:
    """√A times ``amounts``: each colour lends some of its amount to those like it."""
    return np.asarray(_root() @ amounts)


def quadratic_distances(query: Array, rows: Array) -> Array:
    """From ``query`` to each row, for amounts that have not been spread."""
    return _scan(read_only(query, np.float32), read_only(rows, np.float32), *_factors())


def _similarities() -> Array:
    points = cone_points()
    return np.asarray(1 - np.linalg.norm(points[:, None] - points, axis=2) / 2)


@functools.cache
def _root() -> Array:
    values, vectors = np.linalg.eigh(_similarities())
    return np.asarray(vectors * np.sqrt(values) @ vectors.T)


@functools.cache
def _factors() -> tuple[Array, Array]:
    """Sparse F and U with A = (U F)ᵀ (U F); together they have a seventh of A's entries.

    Turning every hue alike leaves A as it is, so after F, a Hartley transform round the hue
    circle, only components of the same frequency interact.
    """
    angles = 2 * np.pi * np.outer(range(HUE_COUNT), range(HUE_COUNT)) / HUE_COUNT
    hartley = (np.cos(angles) + np.sin(angles)) / np.sqrt(HUE_COUNT)
    first, hued = np.eye(COLOR_COUNT), slice(HUE_COUNT * SHADE_COUNT)
    first[hued, hued] = np.kron(hartley, np.eye(SHADE_COUNT))
    second = np.linalg.cholesky(first @ _similarities() @ first.T).T
    return _entries(first), _entries(second)


def _entries(matrix: Array) -> Array:
    """The row, column and value of all that is not zero."""
    rows, columns = np.nonzero(np.abs(matrix) > 1e-9)
    return np.stack([rows, columns, matrix[rows, columns]], axis=1, dtype=np.float32)


@kernel(fastmath={"contract"})
def _multiply(entries: Array, given: Array, product: Array) -> None:
    product.fill(0)
    for entry in range(len(entries)):
        sums, values = product[int(entries[entry, 0])], given[int(entries[entry, 1])]
        weight = entries[entry, 2]
        for image in range(_BATCH):
            sums[image] += weight * values[image]


@kernel()
def _scan(query: Array, rows: Array, first: Array, second: Array) -> Array:
    # Not BLAS: it rounds a row differently according to its place, and copies would not tie.
    squares = np.zeros(len(rows), np.float32)
    gaps = np.zeros((len(query), _BATCH), np.float32)
    halfway, mapped = np.empty_like(gaps), np.empty_like(gaps)
    for start in range(0, len(rows), _BATCH):
        batch, totals = rows[start : start + _BATCH], squares[start : start + _BATCH]
        for color in range(len(query)):
            for image in range(len(batch)):
                gaps[color, image] = query[color] - batch[image, color]
        _multiply(first, gaps, halfway)
        _multiply(second, halfway, mapped)
        for component in range(len(query)):
            for image in range(len(batch)):
                totals[image] += mapped[component, image] * mapped[component, image]
    return np.sqrt(squares)
