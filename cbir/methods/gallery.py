"""The features of many images, packed for scanning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

import numpy as np

from cbir.arrays import Array

Statistics: TypeAlias = Mapping[str, Array]


@dataclass(frozen=True, eq=False)
class Gallery:
    """Packed features, with whatever the distance needs to know of the whole collection.

    Fixed-length features are one row each and ``offsets`` is None. Otherwise image ``i`` owns
    ``rows[offsets[i]:offsets[i + 1]]``; ``offsets[0]`` need not be 0.
    """

    rows: Array
    offsets: Array | None = None
    statistics: Statistics = field(default_factory=dict)

    @classmethod
    def of(cls, features: Sequence[Array]) -> Self:
        """Pack one or more features: vectors, or tables of equal width."""
        if features[0].ndim == 1:
            return cls(np.stack(features))
        offsets = np.zeros(len(features) + 1, np.int64)
        np.cumsum([len(feature) for feature in features], out=offsets[1:])
        return cls(np.concatenate(features), offsets)

    def __len__(self) -> int:
        return len(self.rows) if self.offsets is None else len(self.offsets) - 1

    def __getitem__(self, image: int) -> Array:
        if self.offsets is None:
            return np.asarray(self.rows[image])
        return self.rows[self.offsets[image] : self.offsets[image + 1]]

    def part(self, start: int, stop: int) -> Self:
        """Images ``start`` to ``stop`` without copying; the statistics stay the collection's."""
        if self.offsets is None:
            return replace(self, rows=self.rows[start:stop])
        return replace(self, offsets=self.offsets[start : stop + 1])

    def take(self, images: Array) -> Self:
        """A copy of the given images; the statistics stay the collection's."""
        if self.offsets is None:
            return replace(self, rows=self.rows[images])
        starts = self.offsets[images]
        counts = self.offsets[images + 1] - starts
        offsets = np.concatenate(([0], np.cumsum(counts)))
        chosen = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], counts)
        return replace(self, rows=self.rows[chosen], offsets=offsets)
