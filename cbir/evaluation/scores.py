"""One method's figures for each query. Rankings are scored one at a time and not kept."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array
from cbir.evaluation import metrics
from cbir.evaluation.judgements import Judgements
from cbir.progress import Progress, silent

KEPT_RESULTS = 100
_QUERIES_BETWEEN_REPORTS = 20


@dataclass(frozen=True)
class Confusion:
    """The share of the results for queries of class ``asked`` that are of class ``found``."""

    asked: str
    found: str | None
    share: float


@dataclass(frozen=True, eq=False)
class Scores:
    """``scores["map"]`` is a mean; ``scores.of("map")`` has one value for each query."""

    judgements: Judgements
    names: Sequence[str]
    values: Array
    """Queries × metrics."""
    top: Array
    """Each query's first results, at most ``KEPT_RESULTS``."""
    precision_by_recall: Array
    """Mean interpolated precision at ``metrics.RECALL_LEVELS``."""
    seconds: Array
    """What each search took."""

    def __getitem__(self, metric: str) -> float:
        return float(self.of(metric).mean())

    def of(self, metric: str) -> Array:
        """Each query's value."""
        return self.values[:, metrics.position(self.names, metric)]

    @property
    def precision_by_k(self) -> Array:
        """Mean precision at k = 1, 2, … as far as results are kept."""
        right = self.judgements.classes[self.top] == self.judgements.query_classes[:, None]
        return np.asarray(right.mean(axis=0).cumsum() / np.arange(1, right.shape[1] + 1))

    def by_class(self, metric: str) -> dict[str, float]:
        """The mean over each class's queries."""
        return class_means(self.judgements, self.of(metric))

    def confusions(self, k: int = 20) -> list[Confusion]:
        """What the first ``k`` results are, for each class of query; largest share first.

        Only pairs that occur are listed, so thousands of classes cost no more than ten.
        """
        names, asked = self.judgements.class_names, self.judgements.query_classes.astype(np.int64)
        found = self.judgements.classes[self.top[:, :k]] + 1
        pairs, counts = np.unique(asked[:, None] * (len(names) + 1) + found, return_counts=True)
        rows, columns = np.divmod(pairs, len(names) + 1)
        shares = counts / (np.bincount(asked)[rows] * found.shape[1])
        return [
            Confusion(names[rows[i]], names[columns[i] - 1] if columns[i] else None, share)
            for i, share in sorted(enumerate(shares.tolist()), key=lambda item: -item[1])
        ]

    def worst_to_best(self) -> Array:
        """Positions among the queries, by average precision."""
        return np.argsort(self.of("map"), kind="stable")

    def lead_over(self, other: "Scores") -> Array:
        """Positions among the queries, from the largest lead in average precision to the least."""
        return np.argsort(other.of("map") - self.of("map"), kind="stable")


def class_means(judgements: Judgements, values: Array) -> dict[str, float]:
    """One value for each query, averaged by class."""
    counts = np.bincount(judgements.query_classes)
    sums = np.bincount(judgements.query_classes, values)
    asked = np.flatnonzero(counts).tolist()
    return {judgements.class_names[c]: float(sums[c] / counts[c]) for c in asked}


def score(
    search: Callable[[int], Array],
    judgements: Judgements,
    ks: Sequence[int],
    stage: str = "Scoring",
    progress: Progress = silent,
    clock: Callable[[], float] = time.perf_counter,
) -> Scores:
    """Score ``search``, which gives a query's whole ranking as image numbers."""
    queries, classes = judgements.queries.tolist(), judgements.classes
    names = metrics.metric_names(ks)
    values, seconds = np.empty((len(queries), len(names))), np.empty(len(queries))
    curve, top = np.zeros(len(metrics.RECALL_LEVELS)), []
    for position, query in enumerate(queries):
        if position % _QUERIES_BETWEEN_REPORTS == 0:
            progress(stage, position, len(queries))
        start = clock()
        order = search(query)
        seconds[position] = clock() - start
        hits = metrics.hit_ranks(order, classes, classes[query])
        values[position] = metrics.measure(hits, ks, max(judgements.most_relevant, len(hits)))
        curve += metrics.interpolated_precision(hits)
        top.append(order[:KEPT_RESULTS].astype(np.int32))
    progress(stage, len(queries), len(queries))
    return Scores(judgements, names, values, np.stack(top), curve / len(queries), seconds)
