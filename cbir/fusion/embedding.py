"""A method's features, reduced to the directions in which one collection varies."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from cbir.arrays import Array

_BLOCK = 2048
_NEGLIGIBLE_VARIANCE = 1e-5


@dataclass(frozen=True, eq=False)
class Projection:
    """Principal axes about ``mean``, each with a scale that evens out their variances in part."""

    mean: Array
    axes: Array
    scales: Array
    """0 for an axis along which the collection does not vary."""

    @classmethod
    def fit(cls, features: Array, mean: Array, dimensions: int, whitening: float) -> Self:
        """From every image. ``whitening`` runs from 0 (none) to 1 (equal variances)."""
        from scipy.linalg import eigh

        length = features.shape[1]
        scatter = np.zeros((length, length), np.float32)
        for block in _directions(features, mean):
            scatter += block.T @ block
        variances, axes = eigh(scatter, subset_by_index=(max(length - dimensions, 0), length - 1))
        relative = np.maximum(variances / variances[-1], _NEGLIGIBLE_VARIANCE)
        scales = np.where(relative > _NEGLIGIBLE_VARIANCE, relative ** (-whitening / 2), 0)
        return cls(mean, np.ascontiguousarray(axes), scales.astype(np.float32))

    def __call__(self, features: Array) -> Array:
        """A unit vector for each row of ``features``; shorter for one unlike a small collection."""
        return np.concatenate([self._reduced(block) for block in _directions(features, self.mean)])

    def _reduced(self, directions: Array) -> Array:
        along = directions @ self.axes
        vectors = along * self.scales
        squares = np.square(vectors).sum(axis=1)
        if not self.scales.all():
            # A few images span few axes, on which any outsider would look like a copy of one.
            inside = np.square(along[:, self.scales > 0]).sum(axis=1)
            squares += np.maximum(1 - inside, 0)
        return np.asarray(vectors / np.sqrt(squares)[:, None])


def _directions(features: Array, mean: Array) -> Iterator[Array]:
    for start in range(0, len(features), _BLOCK):
        centered = features[start : start + _BLOCK] - mean
        yield centered / np.linalg.norm(centered, axis=1, keepdims=True)
