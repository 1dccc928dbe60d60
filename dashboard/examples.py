"""Queries on which the seven methods disagree: the most instructive ones to start from."""

from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array
from cbir.datasets import builtin
from cbir.indexing.collection import Collection
from cbir.indexing.keys import content_digest
from cbir.indexing.memo import Memo
from cbir.methods import registry
from cbir.methods.base import Ranker
from cbir.progress import Progress

from .messages import progress_card

_COUNT = 6
_TOP = 10
# Images are numbered by hash, so the first of them are a fair sample that always repeats.
_CANDIDATES = 48
_SEARCHED = 2000

_opened_on: Memo[str] = Memo(256)


@dataclass(frozen=True)
class Example:
    """An image, and what to notice in its results."""

    image: int
    caption: str = ""


def opening_query(collection: Collection) -> int:
    """The image shown when the view names none. It stays, whatever is indexed later."""
    path = _opened_on.get(collection.dataset)
    if path is None or path not in collection.numbers:
        found = examples(collection) if seven_are_indexed(collection) else []
        found = found or built_in_examples(collection) or [Example(0)]
        path = _opened_on.put(collection.dataset, collection.paths[found[0].image])
    return collection.numbers[path]


def seven_are_indexed(collection: Collection) -> bool:
    """Whether examples can be searched for without indexing methods that nobody chose."""
    return all(collection.is_indexed(registry.method(name)) for name in registry.SEVEN)


def built_in_examples(collection: Collection) -> list[Example]:
    """The examples that come with a built-in collection."""
    return [
        Example(collection.numbers[example.path], example.caption)
        for example in builtin.examples(collection.dataset.key or "")
        if example.path in collection.numbers
    ]


def examples(collection: Collection) -> list[Example]:
    """A built-in collection's own examples; for any other, some found by searching."""
    if chosen := built_in_examples(collection):
        return chosen
    classes = content_digest(collection.class_numbers[:_SEARCHED].tobytes()).hex()
    with progress_card() as progress:
        found = collection.derived(
            f"examples/1/{classes}", lambda: _search(collection, progress), progress
        )
    return [Example(image) for image in found["images"].tolist()]


def _search(collection: Collection, progress: Progress) -> dict[str, Array]:
    seven = list(map(registry.method, registry.SEVEN))
    sample = collection if len(collection) <= _SEARCHED else collection.subset(range(_SEARCHED))
    sample.load(seven, progress)
    working = [method for method in seven if not sample.failure(method)]
    candidates = range(min(_CANDIDATES, len(sample)))
    scores = []
    for image in candidates:
        progress("Finding queries on which the methods disagree", image, len(candidates))
        scores.append(_disagreement(sample, image, working))
    ordered = sorted(candidates, key=scores.__getitem__, reverse=True)
    # One of each class before a second of any.
    firsts = {sample.labels[image]: image for image in reversed(ordered)}.values()
    ordered.sort(key=lambda image: image not in firsts)
    return {"images": np.array(ordered[:_COUNT])}


def _disagreement(collection: Collection, image: int, methods: list[Ranker]) -> tuple[float, int]:
    """The spread of the methods' precisions, then how many different pictures they return."""
    query = collection.query(image)
    tops = np.array([query.ranking(method).order[:_TOP] for method in methods], np.int64)
    classes = collection.class_numbers
    spread = (classes[tops] == classes[image]).sum(axis=-1).std() if classes[image] >= 0 else 0
    return float(spread), len(np.unique(tops))
