"""Each image's nearest neighbours, and how strongly it is linked to each."""

import heapq
import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from cbir.arrays import Array
from cbir.fusion.blocks import by_blocks
from cbir.kernels import kernel
from cbir.progress import Progress

_ONE_WAY_SHARE = 0.15
_SOFTENING = 0.05
_ROUNDING = 1e-5
# Keeps the search for a chain quick in a large collection.
_MOST_EXPLORED = 5_000


@dataclass(frozen=True, eq=False)
class Links:
    """A row for each picture: its nearest images, closest first, and its cosines with them."""

    images: Array
    cosines: Array

    @classmethod
    def among(cls, vectors: Array, count: int, progress: Progress) -> Self:
        """Exact, a block of images at a time. No image is its own neighbour."""

        def block(start: int, stop: int) -> tuple[Array, Array]:
            cosines = vectors[start:stop] @ vectors.T
            np.fill_diagonal(cosines[:, start:stop], -np.inf)
            return _largest(cosines, count)

        return cls(*by_blocks(block, len(vectors), "Linking neighbours", progress))

    @classmethod
    def of_outsider(cls, cosines: Array, count: int) -> Self:
        """One row, for a picture with these cosines to the collection's images."""
        return cls(*_largest(cosines[None], count))

    def row(self, image: int) -> Self:
        """One picture's links alone."""
        return type(self)(self.images[image : image + 1], self.cosines[image : image + 1])

    def chances(self, collection: "Links") -> Array:
        """The chance that a walker takes each link; a row adds up to 1.

        A link is strong when each end ranks the other high, and when it is not much longer than
        the picture's shortest: a picture with four close relatives keeps to them.
        """
        count = self.images.shape[1]
        closer = collection.cosines[self.images] > self.cosines[..., None] + _ROUNDING
        forward, back = 1 - np.arange(count) / max(count, 1), 1 - closer.sum(axis=2) / max(count, 1)
        by_rank = _ONE_WAY_SHARE * forward + (1 - _ONE_WAY_SHARE) * np.sqrt(forward * back)
        strengths = by_rank / (1 - self.cosines + _SOFTENING) ** 2
        return np.asarray(strengths / strengths.sum(axis=1, keepdims=True), np.float32)


def shortest_chain(collection: Links, first: Links, match: int, query: int | None) -> list[int]:
    """The images from a query, whose links are ``first``, to ``match``; empty if none is found.

    A link costs its squared distance, so several short steps beat one long one. The last step
    may follow a link of the match backwards, since an unusual picture is nobody's neighbour.
    """
    own = collection.row(match)
    last = dict(_steps(own))
    frontier = [(cost, [image]) for image, cost in _steps(first)]
    if query in last:
        frontier.append((last[query], [match]))
    heapq.heapify(frontier)
    seen = {query}
    while frontier and len(seen) < _MOST_EXPLORED:
        cost, chain = heapq.heappop(frontier)
        if (image := chain[-1]) == match:
            return chain
        if image not in seen:
            seen.add(image)
            onward = _steps(collection.row(image)) + (
                [(match, last[image])] if image in last else []
            )
            for other, step in onward:
                if other not in seen:
                    heapq.heappush(frontier, (cost + step, [*chain, other]))
    return []


def _steps(row: Links) -> list[tuple[int, float]]:
    return list(zip(row.images[0].tolist(), np.square(1 - row.cosines[0]).tolist(), strict=True))


@kernel()
def _largest(values: Array, count: int) -> tuple[Array, Array]:
    """Each row's ``count`` largest values, with their positions; the earlier wins a tie."""
    positions = np.zeros((len(values), count), np.int32)
    kept = np.full((len(values), count), -math.inf, np.float32)
    for row in range(len(values) if count else 0):
        least = kept[row, -1]
        for position in range(values.shape[1]):
            value = values[row, position]
            if value > least:
                slot = count - 1
                while slot > 0 and kept[row, slot - 1] < value:
                    kept[row, slot] = kept[row, slot - 1]
                    positions[row, slot] = positions[row, slot - 1]
                    slot -= 1
                kept[row, slot], positions[row, slot] = value, position
                least = kept[row, -1]
    return positions, kept
