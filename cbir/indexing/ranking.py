"""Distances to an order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cbir.arrays import Array


@dataclass(frozen=True, eq=False)
class Ranking:
    """A collection ordered for one query. Images are numbered as in the collection."""

    distances: Array
    left_out: int | None = None
    """The query itself, if it is a member."""

    @cached_property
    def order(self) -> Array:
        """Image numbers, closest first. Ties go by number, which is by hash of the content."""
        return self._without_query(stable_order(self.distances))

    @cached_property
    def ranks(self) -> Array:
        """Each image's rank, from 1; the query's own is 0."""
        ranks = np.zeros(len(self.distances), np.int32)
        ranks[self.order] = np.arange(1, len(self.order) + 1, dtype=np.int32)
        return ranks

    def top(self, count: int) -> Array:
        """The start of ``order``, found without sorting the rest."""
        last = min(count + 1, len(self.distances)) - 1
        near = np.flatnonzero(self.distances <= np.partition(self.distances, last)[last])
        return self._without_query(near[stable_order(self.distances[near])])[:count]

    def __len__(self) -> int:
        return len(self.distances) - (self.left_out is not None)

    def percentile(self, image: int) -> float:
        """The share of the other ranked images that lie further away, from 0 to 100."""
        return self.percentile_at(int(self.ranks[image]))

    def percentile_at(self, rank: int) -> float:
        """The percentile of whichever image has this rank."""
        return 100 * (1 - max(rank - 1, 0) / max(len(self) - 1, 1))

    def _without_query(self, images: Array) -> Array:
        return images if self.left_out is None else images[images != self.left_out]


def stable_order(values: Array) -> Array:
    """A stable argsort along the last axis, several times faster than numpy's on floats."""
    order = np.argsort(values)
    ordered = np.take_along_axis(values, order, -1)
    rises = ordered[..., 1:] != ordered[..., :-1]
    if rises.all():
        return order
    # Number each run of equal values, then sort by (run, position) packed into one integer.
    order[..., 1:] |= np.cumsum(rises, axis=-1) << 32
    order.sort()
    return order & 0xFFFFFFFF
