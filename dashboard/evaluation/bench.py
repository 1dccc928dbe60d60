"""What the page evaluates, and the results that it has already."""

import functools
import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from cbir.evaluation import metrics
from cbir.evaluation.comparison import Evaluation, evaluate
from cbir.evaluation.defaults import KS, MAX_K, QUERIES
from cbir.evaluation.subjects import collection_of
from cbir.indexing.collection import Collection
from cbir.indexing.memo import Memo
from cbir.methods.base import Ranker
from cbir.progress import Progress

from .. import state
from ..text import markdown

Result = TypeVar("Result")

MOST_QUERIES = 100_000
MOST_SEED = 1_000_000
# Past this a search takes long enough that the usual sample would keep the user waiting.
LARGE_COLLECTION = 10_000
_QUERIES_OF_A_LARGE_COLLECTION = 200
_MOST_DEPTHS = 4

_collections: Memo[Memo[Any]] = Memo(2)


@dataclass(frozen=True)
class Bench:
    """The view's collection and methods, with the page's settings."""

    collection: Collection
    rankers: Sequence[Ranker]
    view: state.View
    progress: Progress

    @property
    def ks(self) -> tuple[int, ...]:
        """The depths."""
        return depths_in(self.view.get("k") or "") or KS

    @property
    def queries(self) -> int:
        """The size of the sample."""
        large = len(self.collection) > LARGE_COLLECTION
        usual = _QUERIES_OF_A_LARGE_COLLECTION if large else QUERIES
        return self.view.number("sample", usual, 1, MOST_QUERIES)

    @property
    def seed(self) -> int:
        """Of samples, intervals and tests."""
        return self.view.number("seed", 0, 0, MOST_SEED)

    def metric(self, name: str = "metric", default: str = "map") -> str:
        """The metric that the view holds under ``name``."""
        return self.view.choice(name, [default, *metrics.metric_names(self.ks)])

    def remembered(self, key: Hashable, make: Callable[[Progress], Result]) -> Result:
        """``make``'s result, made once for these pictures and settings."""
        results = _collections.get(self.collection) or _collections.put(self.collection, Memo(128))
        full = (self.ks, self.queries, self.seed, key)
        result: Result | None = results.get(full)
        if result is None:
            result = make(self.progress)
            results.put(full, result)
        return result

    def evaluation(self, rankers: Sequence[Ranker] | None = None) -> Evaluation:
        """Of the page's methods or of others. Each is scored once, so adding one is quick."""

        def alone(ranker: Ranker, progress: Progress) -> Evaluation:
            return evaluate(
                self.collection,
                ranker,
                ks=self.ks,
                queries=self.queries,
                seed=self.seed,
                progress=progress,
            )

        chosen = tuple(rankers or self.rankers)
        # A method that waits for its model may be able to run by the next click.
        keys = tuple((ranker, ranker.unavailable()) for ranker in chosen)
        collection_of(self.collection, chosen, self.progress)  # together: a file is decoded once
        parts = [self.remembered(key, functools.partial(alone, key[0])) for key in keys]
        joined: Evaluation = self.remembered(keys, lambda _: functools.reduce(operator.or_, parts))
        show_failures(joined.failures)
        return joined


def depths_in(text: str) -> tuple[int, ...]:
    """The usable values of k among numbers that are typed or linked."""
    words = text.replace(",", " ").split()
    numbers = {int(word) for word in words if word.isdecimal() and len(word) < 10}
    return tuple(sorted(k for k in numbers if 1 <= k <= MAX_K)[:_MOST_DEPTHS])


def show_failures(failures: Mapping[Any, str]) -> None:
    """Each failure's own message; the rest of the page goes on."""
    for message in dict.fromkeys(failures.values()):
        st.warning(markdown(message), icon=":material/warning:")
