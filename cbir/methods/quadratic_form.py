"""The distance √((q − s)ᵀ A (q − s)) over the 166 HSV colours, which forgives similar colours.

A is 1 − d / 2, where d is the distance between two colours in the HSV cone. With 2, the cone's
diameter, A is positive definite, so the distance is the L2 distance between √A q and √A s.
"""

import functools

import numpy as np

from cbir.arrays import Array
from cbir.methods.hsv_palette import cone_points

_BATCH = 256


def spread(amounts: Array) -> Array:
    """√A times ``amounts``: each colour lends some of its amount to those like it."""
    return np.asarray(_root() @ amounts)


def quadratic_distances(query: Array, rows: Array) -> Array:
    """From ``query`` to each row, for amounts that have not been spread."""
    root = _root().astype(np.float32)
    distances = np.empty(len(rows), np.float32)
    # Every batch has one shape, so a row meets the same arithmetic wherever it stands.
    gaps = np.zeros((_BATCH, len(query)), np.float32)
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        np.subtract(batch, query, out=gaps[: len(batch)])
        spread_gaps = (gaps @ root)[: len(batch)]
        distances[start : start + _BATCH] = np.einsum("ij,ij->i", spread_gaps, spread_gaps)
    return np.sqrt(distances)


@functools.cache
def _root() -> Array:
    points = cone_points()
    values, vectors = np.linalg.eigh(1 - np.linalg.norm(points[:, None] - points, axis=2) / 2)
    return np.asarray(vectors * np.sqrt(values) @ vectors.T)
