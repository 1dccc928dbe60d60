"""The distance (q − s)ᵀ A (q − s) over the 166 HSV colours, which forgives similar colours.

A is 1 − d / 2, where d is the distance between two colours in the HSV cone. With 2, the cone's
diameter, A is positive definite, so no distance is negative.
"""

import functools

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel
from cbir.methods.hsv_palette import cone_points
from cbir.methods.metrics import read_only

QUADRATIC_FORMULA = r"d = (q - s)^\top A \, (q - s), \quad A_{ij} = 1 - \tfrac12 \|c_i - c_j\|"


@functools.cache
def similarities() -> Array:
    """The matrix A."""
    points = cone_points()
    return read_only(1 - np.linalg.norm(points[:, None] - points, axis=2) / 2, np.float32)


def quadratic_distances(query: Array, rows: Array) -> Array:
    """From ``query`` to each row."""
    return _scan(read_only(query, np.float32), read_only(rows), similarities())


def quadratic_terms(query: Array, match: Array) -> Array:
    """Each colour's part: the square of the difference once it is spread to similar colours."""
    return np.asarray((_root() @ (query.astype(np.float64) - match)) ** 2)


@functools.cache
def _root() -> Array:
    values, vectors = np.linalg.eigh(similarities().astype(np.float64))
    return np.asarray(vectors * np.sqrt(values) @ vectors.T)


@kernel(fastmath={"reassoc", "contract", "nsz"})
def _scan(query: Array, rows: Array, matrix: Array) -> Array:
    distances = np.empty(len(rows), np.float32)
    gaps = np.empty(len(query), np.float32)
    for image in range(len(rows)):
        for color in range(len(query)):
            gaps[color] = query[color] - np.float32(rows[image, color])
        total = np.float32(0)
        for color in range(len(query)):
            if gaps[color] != 0:
                spread = np.float32(0)
                for other in range(len(query)):
                    spread += matrix[color, other] * gaps[other]
                total += gaps[color] * spread
        distances[image] = max(total, np.float32(0))
    return distances
