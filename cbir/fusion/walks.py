"""Where a random walk over the links ends up: each picture's neighbourhood."""

import functools
from dataclasses import dataclass
from typing import Self

import numpy as np

from cbir.arrays import Array
from cbir.fusion.blocks import by_blocks
from cbir.kernels import kernel
from cbir.methods.metrics import read_only
from cbir.progress import Progress

STEPS = 10
STOPPING = 0.1
"""The chance that a walker stops before each step."""

_LEVELS = np.iinfo(np.uint16).max
_NOBODY = -1


@dataclass(frozen=True, eq=False)
class Neighborhoods:
    """A row for each picture: the images where its walkers most often stop, and how often.

    Chances are kept as their square roots in 16 bits, so a row is a sparse unit vector.
    """

    places: Array
    levels: Array

    @classmethod
    def walk(cls, links: Array, chances: Array, reach: int, progress: Progress) -> Self:
        """Every image's, cut to its ``reach`` likeliest places after each step."""
        count = len(links)
        places = np.arange(count, dtype=np.int32)[:, None].copy()
        visits = np.ones((count, 1), np.float32)

        def block(places: Array, visits: Array, start: int, stop: int) -> tuple[Array, Array]:
            part = read_only(links[start:stop]), read_only(chances[start:stop])
            return _step(*part, places, visits, count, start, reach)

        for step in range(STEPS):
            work = functools.partial(block, places, visits)
            places, visits = by_blocks(work, count, "Walking the graph", progress, (step, STEPS))
        return cls(places, _levels(visits))

    def __len__(self) -> int:
        return len(self.places)

    @property
    def roots(self) -> Array:
        """The square roots of the chances."""
        return np.asarray(self.levels / np.float32(_LEVELS))

    def take(self, images: Array | list[int]) -> Self:
        """Some pictures' rows."""
        return type(self)(self.places[images], self.levels[images])

    def of_outsider(self, links: Array, chances: Array) -> Self:
        """One row, for a picture whose walkers first step to ``links``."""
        first = self.take(links)
        rows = read_only(np.arange(len(links))[None], np.int32), read_only(chances[None])
        reach = self.places.shape[1]
        places, visits = _step(*rows, first.places, first.roots**2, len(self), _NOBODY, reach)
        return type(self)(places, _levels(visits))

    def summed(self, weights: Array, count: int) -> Array:
        """The rows, weighted and added, as one value for each of ``count`` images."""
        return np.bincount(self.places.ravel(), (self.roots * weights[:, None]).ravel(), count)

    def overlaps(self) -> Array:
        """The square table of the rows' cosines; for a few rows only."""
        from scipy.sparse import csr_array

        starts = np.arange(len(self) + 1) * self.places.shape[1]
        rows = csr_array((self.roots.ravel(), self.places.ravel(), starts), copy=True)
        rows.eliminate_zeros()  # short rows are all padded with place 0, which would meet itself
        return np.asarray((rows @ rows.T).toarray())

    def gathered(self, by_root: Array, by_chance: Array) -> Array:
        """Two sums over each row's places: roots times ``by_root``, chances times ``by_chance``."""
        values = np.stack([by_root / _LEVELS, by_chance / _LEVELS**2], axis=1, dtype=np.float32)
        return _gather(read_only(self.places), read_only(self.levels), values)

    def means(self, vectors: Array) -> Array:
        """For each row, the mean of its places' ``vectors``."""
        return _means(read_only(self.places), read_only(self.levels), read_only(vectors))


def _levels(visits: Array) -> Array:
    return np.asarray(np.rint(np.sqrt(visits) * _LEVELS), np.uint16)


@kernel()
def _step(
    links: Array, chances: Array, places: Array, visits: Array, count: int, first: int, reach: int
) -> tuple[Array, Array]:
    """Row i stops at image ``first + i``, or goes on as the rows that it links to."""
    new_places = np.zeros((len(links), reach), np.int32)
    new_visits = np.zeros((len(links), reach), np.float32)
    totals = np.zeros(count, np.float32)
    reached, found = np.empty(count + 1, np.int32), np.empty(count, np.float32)
    for row in range(len(links)):
        size = 0
        if first != _NOBODY:
            totals[first + row], reached[0], size = STOPPING, first + row, 1
        for link in range(links.shape[1]):
            onward, chance = links[row, link], np.float32(1 - STOPPING) * chances[row, link]
            for slot in range(places.shape[1]):
                place, added = np.uint32(places[onward, slot]), chance * visits[onward, slot]
                reached[size] = place
                size += (totals[place] == 0) & (added > 0)
                totals[place] += added
        for slot in range(size):
            found[slot] = totals[reached[slot]]
            totals[reached[slot]] = 0
        kept = min(size, reach)
        _bring_largest_forward(found[:size], reached[:size], kept)
        total = 0.0
        for slot in range(kept):
            total += found[slot]
        for slot in range(kept):
            new_places[row, slot], new_visits[row, slot] = reached[slot], found[slot] / total
    return new_places, new_visits


@kernel()
def _bring_largest_forward(values: Array, companions: Array, count: int) -> None:
    """Quickselect, in place; numba's own ``partition`` takes seconds to compile."""
    low, high = 0, len(values) - 1
    while low < count <= high:
        pivot, left, right = values[(low + high) // 2], low, high
        while left <= right:
            while values[left] > pivot:
                left += 1
            while values[right] < pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                companions[left], companions[right] = companions[right], companions[left]
                left, right = left + 1, right - 1
        if count <= right:
            high = right
        else:
            low = left


@kernel(fastmath=True)
def _gather(places: Array, levels: Array, values: Array) -> Array:
    sums = np.empty((2, len(places)), np.float32)
    for row in range(len(places)):
        by_root = by_chance = np.float32(0)
        for slot in range(places.shape[1]):
            place, level = np.uint32(places[row, slot]), np.float32(levels[row, slot])
            by_root += level * values[place, 0]
            by_chance += level * level * values[place, 1]
        sums[0, row], sums[1, row] = by_root, by_chance
    return sums


@kernel(fastmath=True)
def _means(places: Array, levels: Array, vectors: Array) -> Array:
    means = np.zeros((len(places), vectors.shape[1]), np.float32)
    for row in range(len(places)):
        mean = means[row]
        for slot in range(places.shape[1]):
            vector = vectors[places[row, slot]]
            chance = np.float32((levels[row, slot] / _LEVELS) ** 2)
            for component in range(len(mean)):
                mean[component] += chance * vector[component]
    return means
