"""Change a picture, search with it, and see where the original comes. No labels are needed."""

import contextlib
import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cbir import alterations
from cbir.alterations import alter, format_alterations, parse_alterations
from cbir.arrays import Array
from cbir.errors import CbirError
from cbir.evaluation.defaults import ALTERED_PICTURES, MAX_CHANGES
from cbir.evaluation.judgements import sample
from cbir.evaluation.subjects import (
    Methods,
    Source,
    collection_of,
    noting_failure,
    rankers_of,
    ready,
)
from cbir.indexing.collection import Collection
from cbir.indexing.workers import Workers
from cbir.methods import registry
from cbir.methods.base import Ranker
from cbir.progress import Progress, silent

CHANGES = (
    *("rotate:45", "rotate:90", "translate:15", "translate:30", "scale:60", "scale:20"),
    *("crop:80", "crop:50", "mirror:1", "brightness:-30", "brightness:15", "hue:10", "hue:60"),
    *("blur:1", "blur:4", "jpeg:30", "jpeg:5"),
)


@dataclass(frozen=True, eq=False)
class Robustness:
    """Made by ``measure_robustness``."""

    collection: Collection
    images: Array
    changes: Sequence[str]
    seed: int
    ranks: Mapping[Ranker, Array]
    """The original's rank, from 1: images × changes."""
    failures: Mapping[Ranker, str]

    @property
    def protocol(self) -> str:
        """What was measured, in words."""
        return (
            f"{len(self.images):,} of {len(self.collection):,} pictures (seed {self.seed}) are "
            "changed and used as queries; the original should come first."
        )

    def figures(self, ranker: Ranker) -> dict[str, dict[str, float]]:
        """For each change, how often the original is first or in the top ten, and its rank."""
        return {
            change: {
                "first": float((ranks == 1).mean()),
                "top_10": float((ranks <= 10).mean()),
                "median_rank": float(np.median(ranks)),
                "mrr": float((1 / ranks).mean()),
            }
            for change, ranks in zip(self.changes, self.ranks[ranker].T, strict=True)
        }


def measure_robustness(
    dataset: Source,
    methods: Methods = registry.SEVEN,
    *,
    changes: Iterable[str] = CHANGES,
    pictures: int | None = ALTERED_PICTURES,
    seed: int = 0,
    progress: Progress = silent,
) -> Robustness:
    """The rank of the original for a seeded sample of pictures under each change.

    A change is written as for ``cbir.alterations.alter``: ``"rotate:45"``, ``"mirror,hue:20"``.
    """
    rankers, changes = rankers_of(methods), _checked_changes(changes)
    collection = collection_of(dataset, rankers, progress)
    images = sample(np.arange(len(collection)), pictures, seed)
    failures: dict[Ranker, str] = {}
    trial = f"{len(images)}/{seed}/{alterations.VERSION}/{';'.join(changes)}"
    names = {}
    for ranker in rankers:
        with noting_failure(failures, ranker, f"Method {ranker.name}"):
            ready(collection, ranker, progress)
            names[ranker] = f"robustness/{ranker.identity}/{trial}"
    # Several methods share each changed picture; what is cached already is left out.
    lacking = [ranker for ranker, name in names.items() if not collection.has_derived(name)]
    measured = _measure(collection, lacking, images, changes, failures, progress)

    def ranks_of(ranker: Ranker) -> dict[str, Array]:
        if ranker not in measured:  # the cache lost it in the meantime
            measured.update(_measure(collection, [ranker], images, changes, failures, progress))
        if ranker in failures:
            raise CbirError(failures[ranker])
        return {"ranks": measured[ranker]}

    ranks = {}
    for ranker, name in names.items():
        with noting_failure(failures, ranker, f"Method {ranker.name}"):
            ranks[ranker] = collection.derived(name, functools.partial(ranks_of, ranker))["ranks"]
    return Robustness(collection, images, changes, seed, ranks, failures)


def _checked_changes(changes: Iterable[str]) -> list[str]:
    listed = [changes] if isinstance(changes, str) else changes
    checked = list(dict.fromkeys(format_alterations(parse_alterations(text)) for text in listed))
    if not 0 < len(checked) <= MAX_CHANGES:
        raise CbirError(f"Give 1 to {MAX_CHANGES} changes, not {len(checked):,}.")
    return checked


def _measure(
    collection: Collection,
    rankers: Sequence[Ranker],
    images: Array,
    changes: Sequence[str],
    failures: dict[Ranker, str],
    progress: Progress,
) -> dict[Ranker, Array]:
    if not rankers:
        return {}

    def ranks_for(image: int) -> Array:
        pixels = collection.pixels(image)
        # A copy of the same file is the original too.
        originals = collection.with_digest(collection.digest(image))
        ranks = np.zeros((len(rankers), len(changes)), np.int32)
        for column, change in enumerate(changes):
            query = collection.query(alter(pixels, change))
            for row, ranker in enumerate(rankers):
                if ranker not in failures:
                    with noting_failure(failures, ranker, f"Method {ranker.name}"):
                        ranks[row, column] = query.ranking(ranker).ranks[originals].min()
        return ranks

    stage = "Searching with changed pictures"
    progress(stage, 0, len(images))
    tables = []
    with contextlib.closing(Workers().map(ranks_for, images.tolist())) as results:
        for table in results:
            tables.append(table)
            progress(stage, len(tables), len(images))
    return dict(zip(rankers, np.stack(tables, axis=1), strict=True))
