"""Which images are queries, and what is relevant to each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cbir.arrays import Array
from cbir.errors import CbirError
from cbir.indexing.collection import Collection

HOW_TO_LABEL = (
    "To add labels, put each class in a subfolder of its own, or label the pictures on the "
    "Datasets page."
)


@dataclass(frozen=True, eq=False)
class Judgements:
    """Relevant means of the same class. Unlabelled images, of class -1, are only distractors."""

    classes: Array
    """Each image's position in ``class_names``."""
    class_names: Sequence[str]
    queries: Array
    """Image numbers, ascending."""
    seed: int = 0
    copies: int = 0
    """How many files repeat another, which every method finds for free."""

    @classmethod
    def of(cls, collection: Collection, queries: int | None = None, seed: int = 0) -> Self:
        """Every image that has a classmate as a query, or a seeded sample of ``queries``."""
        classes = collection.class_numbers
        if reason := obstacle(collection):
            raise CbirError(reason)
        candidates = np.flatnonzero(_class_size_of_each(classes) > 1)
        chosen = sample(candidates, queries, seed)
        copies = sum(len(group) - 1 for group in collection.duplicates)
        return cls(classes, list(collection.classes), chosen, seed, copies)

    @cached_property
    def query_classes(self) -> Array:
        """The class of each query."""
        return np.asarray(self.classes[self.queries])

    @cached_property
    def class_sizes(self) -> Array:
        """For each image, the size of its class; 0 where it has none."""
        return _class_size_of_each(self.classes)

    @cached_property
    def most_relevant(self) -> int:
        """The most relevant images that any possible query has."""
        return int(self.class_sizes.max()) - 1

    @property
    def candidates(self) -> int:
        """How many images could be queries."""
        return int((self.class_sizes > 1).sum())

    @property
    def unscored(self) -> int:
        """How many images are alone in their class."""
        return int((self.class_sizes == 1).sum())

    @property
    def distractors(self) -> int:
        """How many images have no label."""
        return int((self.classes < 0).sum())

    @property
    def sampled(self) -> bool:
        """Whether some possible queries are left out."""
        return len(self.queries) < self.candidates

    @property
    def chance(self) -> float:
        """The precision of a random order."""
        return float((self.class_sizes[self.queries] - 1).mean() / (len(self.classes) - 1))

    @property
    def protocol(self) -> str:
        """All of this, in words."""
        count = f"{len(self.queries):,}"
        asked = (
            f"A sample of {count} of {self.candidates:,} possible queries (seed {self.seed})"
            if self.sampled
            else f"{count} queries"
        )
        sentences = [
            f"{asked} on {len(self.classes):,} pictures, each left out of its own results."
        ]
        if self.unscored:
            sentences.append(f"Not scored, being alone in their class: {self.unscored:,}.")
        if self.distractors:
            sentences.append(f"Unlabelled, so only distractors: {self.distractors:,}.")
        if self.copies:
            sentences.append(
                f"Exact copies of another file, scored like any other: {self.copies:,}."
            )
        return " ".join(sentences)


def obstacle(collection: Collection) -> str | None:
    """Why the collection cannot be scored by its labels, and what to do, if it cannot."""
    if max(collection.classes.values(), default=0) > 1:
        return None
    lack = "no class with two pictures" if collection.classes else "no labels"
    return f"{collection.dataset.name} has {lack}, so only robustness can be tested. {HOW_TO_LABEL}"


def sample(images: Array, count: int | None, seed: int) -> Array:
    """At most ``count`` of ``images``, ascending. Numbers follow content, so names play no part."""
    if count is not None and count < 1:
        raise CbirError(f"A sample needs at least one picture, not {count}.")
    if seed < 0:
        raise CbirError(f"The seed must not be negative, not {seed}.")
    if count is None or len(images) <= count:
        return images
    return np.sort(np.random.default_rng(seed).choice(images, count, replace=False))


def _class_size_of_each(classes: Array) -> Array:
    return np.where(classes < 0, 0, np.bincount(classes + 1)[classes + 1])
