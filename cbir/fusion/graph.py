"""A collection's neighbour graph, and three ways in which a picture is like its images."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from cbir.arrays import Array
from cbir.fusion.blocks import by_blocks
from cbir.fusion.neighbors import Links
from cbir.fusion.walks import Neighborhoods
from cbir.progress import Progress


class Likeness(NamedTuple):
    """Three cosines, each for many images."""

    direct: Array
    """Between the pictures' own vectors."""
    overlap: Array
    """Between their neighbourhoods: the Bhattacharyya coefficient of the two walks."""
    surroundings: Array
    """Between their neighbourhoods' mean vectors; it orders what the walks do not reach."""


@dataclass(frozen=True, eq=False)
class Anchors:
    """A few pictures, members or not, placed in a graph."""

    vectors: Array
    neighborhoods: Neighborhoods
    surroundings: Array

    def __add__(self, other: "Anchors") -> "Anchors":
        ours, theirs = self.neighborhoods, other.neighborhoods
        return Anchors(
            np.vstack([self.vectors, other.vectors]),
            Neighborhoods(
                np.vstack([ours.places, theirs.places]), np.vstack([ours.levels, theirs.levels])
            ),
            np.vstack([self.surroundings, other.surroundings]),
        )

    def among_themselves(self) -> Likeness:
        """Square tables."""
        direct, surroundings = (rows @ rows.T for rows in (self.vectors, self.surroundings))
        return Likeness(direct, self.neighborhoods.overlaps(), surroundings)


@dataclass(frozen=True, eq=False)
class Graph:
    """Its size grows with the number of images, never with its square."""

    vectors: Array
    links: Links
    neighborhoods: Neighborhoods
    inverse_lengths: Array
    """Of each neighbourhood's mean vector; the means themselves are too large to keep."""

    @classmethod
    def build(cls, vectors: Array, neighbors: int, reach: int, progress: Progress) -> Self:
        """From a unit vector for each image. A small collection gets fewer neighbours."""
        count = len(vectors)
        links = Links.among(vectors, min(neighbors, math.isqrt(count), count - 1), progress)
        walked = Neighborhoods.walk(links.images, links.chances(links), min(reach, count), progress)

        def block(start: int, stop: int) -> tuple[Array]:
            return (_inverse_lengths(walked.take(np.arange(start, stop)).means(vectors)),)

        return cls(vectors, links, walked, *by_blocks(block, count, "Summing up", progress))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """The inverse of ``to_arrays``."""
        links = Links(arrays["neighbors"], arrays["cosines"])
        neighborhoods = Neighborhoods(arrays["places"], arrays["levels"])
        return cls(arrays["vectors"], links, neighborhoods, arrays["inverse_lengths"])

    def to_arrays(self) -> dict[str, Array]:
        """What the cache keeps."""
        return {
            "vectors": self.vectors,
            "neighbors": self.links.images,
            "cosines": self.links.cosines,
            "places": self.neighborhoods.places,
            "levels": self.neighborhoods.levels,
            "inverse_lengths": self.inverse_lengths,
        }

    def members(self, images: Array | list[int]) -> Anchors:
        """Images of the collection as anchors."""
        chosen = np.array(images, np.int64)
        return self._anchors(self.vectors[chosen], self.neighborhoods.take(chosen))

    def outsider(self, vector: Array) -> Anchors:
        """Any other picture as an anchor. The graph does not change."""
        links = self.links_of(vector)
        walked = self.neighborhoods.of_outsider(links.images[0], links.chances(self.links)[0])
        return self._anchors(vector[None], walked)

    def links_of(self, vector: Array) -> Links:
        """The links that an outsider would have."""
        return Links.of_outsider(self.vectors @ vector, self.links.images.shape[1])

    def likeness(self, anchors: Anchors, weights: Array) -> Likeness:
        """Of every image to the anchors, weighted and added: one pass, however many they are."""
        weights = weights.astype(np.float32)
        overlap, surroundings = self.neighborhoods.gathered(
            anchors.neighborhoods.summed(weights, len(self.vectors)),
            self.vectors @ (weights @ anchors.surroundings),
        )
        direct = self.vectors @ (weights @ anchors.vectors)
        return Likeness(direct, overlap, surroundings * self.inverse_lengths)

    def _anchors(self, vectors: Array, neighborhoods: Neighborhoods) -> Anchors:
        means = neighborhoods.means(self.vectors)
        return Anchors(vectors, neighborhoods, means * _inverse_lengths(means)[:, None])


def _inverse_lengths(vectors: Array) -> Array:
    return np.asarray(1 / (np.linalg.norm(vectors, axis=1) + np.float32(1e-6)))
