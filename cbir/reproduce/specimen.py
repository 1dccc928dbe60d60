"""The pictures on which the papers are rerun."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cbir.arrays import Array
from cbir.errors import CbirError
from cbir.evaluation.comparison import score_ranker
from cbir.evaluation.judgements import HOW_TO_LABEL, Judgements, sample
from cbir.evaluation.scores import Scores
from cbir.indexing.collection import Collection
from cbir.methods.base import Ranker
from cbir.progress import Progress

MOST_LABELLED = 2_000
MOST_DISTRACTORS = 17_195
"""As many as Shih and Chen's large database has."""
PAPERS_CLASS_SIZE = 100
PAPERS_DEPTH = 50


@dataclass(frozen=True, eq=False)
class Specimen:
    """A dataset's labelled pictures or, since the experiments are many, a seeded part of them."""

    whole: Collection
    collection: Collection
    seed: int
    progress: Progress

    @classmethod
    def of(
        cls, whole: Collection, seed: int, progress: Progress, distractors: bool = False
    ) -> Self:
        """``CbirError`` unless there are two classes to tell apart."""
        if reason := obstacle(whole):
            raise CbirError(reason)
        images = chosen_images(whole.class_numbers, seed)
        if distractors:
            unlabelled = np.flatnonzero(whole.class_numbers < 0)
            images = np.union1d(images, sample(unlabelled, MOST_DISTRACTORS, seed))
        if len(images) == len(whole):
            return cls(whole, whole, seed, progress)
        return cls(whole, whole.subset(images), seed, progress)

    def among_distractors(self) -> "Specimen":
        """With the dataset's unlabelled pictures too; itself if there are none."""
        if (self.whole.class_numbers >= 0).all():
            return self
        return Specimen.of(self.whole, self.seed, self.progress, distractors=True)

    @cached_property
    def judgements(self) -> Judgements:
        """Every picture that has a classmate is a query."""
        return Judgements.of(self.collection, None, self.seed)

    @cached_property
    def class_size(self) -> int:
        """Of the class of a typical query."""
        return int(np.median(self.judgements.class_sizes[self.judgements.queries]))

    @property
    def depth(self) -> int:
        """The papers' 50 results are half a class; smaller classes keep that proportion."""
        return min(PAPERS_DEPTH, max(1, round(self.class_size / 2)))

    @property
    def description(self) -> str:
        """Its size, in words."""
        sizes = sorted(self.collection.classes.values())
        each = f"{sizes[0]:,}" if sizes[0] == sizes[-1] else f"{sizes[0]:,} to {sizes[-1]:,}"
        text = f"{sum(sizes):,} pictures in {len(sizes):,} classes of {each}"
        if self.judgements.distractors:
            text += f", among {self.judgements.distractors:,} unlabelled ones"
        labelled = sum(self.whole.classes.values())
        if sum(sizes) < labelled or 0 < self.judgements.distractors < len(self.whole) - labelled:
            text += f" (a sample of {len(self.whole):,} pictures, seed {self.seed})"
        return text

    def scores(self, rankers: Sequence[Ranker], ks: Sequence[int]) -> dict[Ranker, Scores]:
        """Each ranker on every query."""
        self.collection.load(rankers, self.progress)
        return {
            ranker: score_ranker(self.collection, ranker, self.judgements, ks, self.progress)
            for ranker in rankers
        }

    def derived(self, name: str, make: Callable[[], Mapping[str, Array]]) -> Mapping[str, Array]:
        """Arrays computed from these pictures, kept in the cache."""
        fingerprint = (
            "" if self.collection is self.whole else self.collection.shelf.fingerprint.hex()
        )
        return self.whole.derived(f"reproduce/{fingerprint}/{name}", make, self.progress)


def obstacle(collection: Collection) -> str | None:
    """Why the papers cannot be rerun on a collection, and what to do, if they cannot."""
    if sum(size > 1 for size in collection.classes.values()) > 1:
        return None
    return (
        "The papers' experiments need at least two classes of two pictures or more, which "
        f"{collection.dataset.name} lacks. {HOW_TO_LABEL}"
    )


def chosen_images(classes: Array, seed: int) -> Array:
    """Whole classes where they are small, since thinning them would leave nothing to find."""
    labelled = np.flatnonzero(classes >= 0)
    if len(labelled) > MOST_LABELLED:
        sizes = np.bincount(classes[labelled])
        usable = np.random.default_rng(seed).permutation(np.flatnonzero(sizes > 1))
        most = max(PAPERS_CLASS_SIZE, MOST_LABELLED // len(usable))
        kept = usable[np.minimum(sizes[usable], most).cumsum() <= MOST_LABELLED]
        labelled = np.concatenate([sample(np.flatnonzero(classes == c), most, seed) for c in kept])
    return np.sort(labelled)
