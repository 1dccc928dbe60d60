"""Methods scored on the same queries."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cbir.arrays import Array
from cbir.errors import CbirError
from cbir.evaluation import metrics, significance
from cbir.evaluation.costs import Costs, measure_costs, timed_pictures
from cbir.evaluation.defaults import KS, MAX_K, MAX_KS, QUERIES
from cbir.evaluation.judgements import Judgements
from cbir.evaluation.scores import Scores, score
from cbir.evaluation.subjects import (
    Methods,
    Source,
    collection_of,
    noting_failure,
    rankers_of,
    ready,
)
from cbir.indexing.collection import Collection
from cbir.methods import registry
from cbir.methods.base import Ranker
from cbir.progress import Progress, silent


@dataclass(frozen=True)
class Difference:
    """A method's mean less the baseline's. ``p`` is corrected for the number of methods."""

    mean: float
    p: float

    @property
    def significant(self) -> bool:
        """Whether the test passes at 5%."""
        return self.p < significance.LEVEL


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Made by ``evaluate``. ``evaluation["primitives"]["map"]`` is one figure."""

    collection: Collection
    judgements: Judgements
    ks: Sequence[int]
    scores: Mapping[Ranker, Scores]
    costs: Mapping[Ranker, Costs]
    failures: Mapping[Ranker, str]

    def __getitem__(self, method: str | Ranker) -> Scores:
        ranker = registry.method(method)
        if ranker not in self.scores:
            raise CbirError(self.failures.get(ranker, f"{ranker.spec} was not evaluated."))
        return self.scores[ranker]

    def __or__(self, other: "Evaluation") -> "Evaluation":
        """The methods of two evaluations of the same queries, together."""
        same_queries = np.array_equal(self.judgements.queries, other.judgements.queries)
        if not (self.collection is other.collection and self.ks == other.ks and same_queries):
            raise CbirError("Only evaluations of the same queries and depths can be joined.")
        return dataclasses.replace(
            self,
            scores={**self.scores, **other.scores},
            costs={**self.costs, **other.costs},
            failures={**self.failures, **other.failures},
        )

    def __repr__(self) -> str:
        means = ", ".join(f"{r.spec} {scores['map']:.3f}" for r, scores in self.scores.items())
        return f"<Evaluation on {self.collection.dataset.name}: mAP {means}>"

    @property
    def metrics(self) -> list[str]:
        """The name of every metric."""
        return metrics.metric_names(self.ks)

    @functools.cached_property
    def intervals(self) -> Mapping[Ranker, Mapping[str, Sequence[float]]]:
        """The 95% bootstrap interval, (low, high), of each method's each metric."""
        if not self.scores:
            return {}
        values = np.hstack([scores.values for scores in self.scores.values()])
        bounds = significance.bootstrap_intervals(values, self.judgements.seed)
        by_method = bounds.reshape(len(self.scores), -1, 2).tolist()
        return {
            ranker: dict(zip(self.metrics, rows, strict=True))
            for ranker, rows in zip(self.scores, by_method, strict=True)
        }

    def leader(self, metric: str = "map") -> Ranker:
        """The method with the best mean."""
        sign = 1 if metrics.higher_is_better(metric) else -1
        return max(self.scores, key=lambda ranker: sign * self.scores[ranker][metric])

    def against(self, baseline: str | Ranker, metric: str = "map") -> dict[Ranker, Difference]:
        """A paired test of every other method against ``baseline``."""
        base = self[baseline]
        others = {r: scores.of(metric) for r, scores in self.scores.items() if scores is not base}
        found = differences(list(others.values()), base.of(metric), self.judgements.seed)
        return dict(zip(others, found, strict=True))

    def summary(
        self, baseline: str | Ranker | None = None, metric: str = "map"
    ) -> dict[str, dict[str, Any]]:
        """Plain figures by method spec; a method that failed has only ``error``.

        The paired test is of ``metric``, against ``baseline`` or else the first method.
        """
        tested_against = registry.method(baseline) if baseline else next(iter(self.scores), None)
        tests = self.against(tested_against, metric) if tested_against else {}
        summary: dict[str, dict[str, Any]] = {}
        for ranker, scores in self.scores.items():
            row = summary[ranker.spec] = {name: scores[name] for name in self.metrics}
            for name, (low, high) in self.intervals[ranker].items():
                row |= {f"{name}_low": low, f"{name}_high": high}
            if tested_against and (test := tests.get(ranker)):
                summary[ranker.spec] |= {
                    "against": tested_against.spec,
                    f"{metric}_difference": test.mean,
                    "p_value": test.p,
                }
            row |= dataclasses.asdict(self.costs[ranker])
            row |= {"queries": len(self.judgements.queries), "unscored": self.judgements.unscored}
        return summary | {ranker.spec: {"error": why} for ranker, why in self.failures.items()}


def evaluate(
    dataset: Source,
    methods: Methods = registry.SEVEN,
    *,
    ks: Iterable[int] = KS,
    queries: int | None = QUERIES,
    seed: int = 0,
    progress: Progress = silent,
) -> Evaluation:
    """Score methods on a labelled dataset, an ``Index`` or a ``Collection``.

    Every labelled picture is a query, left out of its own results; past ``queries`` of them a
    sample is drawn with ``seed``. A method that fails is listed in ``failures``.
    """
    rankers, depths = rankers_of(methods), checked_depths(ks)
    collection = collection_of(dataset, rankers, progress)
    judgements = Judgements.of(collection, queries, seed)
    pictures = timed_pictures(collection)
    scores: dict[Ranker, Scores] = {}
    costs: dict[Ranker, Costs] = {}
    failures: dict[Ranker, str] = {}
    for ranker in rankers:
        with noting_failure(failures, ranker, f"Method {ranker.name}"):
            scored = score_ranker(collection, ranker, judgements, depths, progress)
            costs[ranker] = measure_costs(collection, ranker, pictures, scored.seconds)
            scores[ranker] = scored
    return Evaluation(collection, judgements, depths, scores, costs, failures)


def score_ranker(
    collection: Collection,
    ranker: Ranker,
    judgements: Judgements,
    ks: Sequence[int],
    progress: Progress = silent,
) -> Scores:
    """The scores of one ranker; ``MethodError`` if it cannot be used."""
    ready(collection, ranker, progress)

    def search(query: int) -> Array:
        return collection.query(query).ranking(ranker).order

    return score(search, judgements, ks, f"Scoring {ranker.label}", progress)


def differences(rivals: Sequence[Array], baseline: Array, seed: int = 0) -> list[Difference]:
    """Each rival's values for the queries, tested against the baseline's."""
    if not rivals:
        return []
    paired = np.stack(rivals, axis=1) - baseline[:, None]
    p_values = significance.holm(significance.paired_p_values(paired, seed))
    return list(map(Difference, paired.mean(axis=0).tolist(), p_values.tolist()))


def checked_depths(ks: Iterable[int]) -> tuple[int, ...]:
    """The values of k, ascending."""
    depths = tuple(sorted(set(ks)))
    if not (0 < len(depths) <= MAX_KS and depths[0] >= 1 and depths[-1] <= MAX_K):
        raise CbirError(f"Give 1 to {MAX_KS} values of k, each from 1 to {MAX_K:,}.")
    return depths
