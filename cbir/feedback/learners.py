"""Learners turn marks into weights and a new ranking."""

import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from cbir.arrays import Array
from cbir.errors import CbirError
from cbir.feedback.marks import Marks
from cbir.fusion.grade_sum import GRADED, graded_distances, grades
from cbir.indexing.query import Query
from cbir.indexing.ranking import Ranking
from cbir.methods import registry
from cbir.methods.base import Ranker

LEARNERS = {
    "learned": "cbir.feedback.learned:Learned",
    "proportional": "cbir.feedback.learners:Proportional",
    "winner": "cbir.feedback.learners:Winner",
}


@dataclass(frozen=True, eq=False)
class Refinement:
    """A search after feedback."""

    ranking: Ranking
    weights: Mapping[Ranker, float]
    """Shares that add up to 1."""
    evidence: Mapping[Ranker, Mapping[int, float]] = field(default_factory=dict)
    """What each marked image contributed to each weight; for the paper's learners, its grade."""


class Learner:
    """Learns from all marks so far, for a choice of methods (by default the seven)."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    evidence_title: ClassVar[str] = "grade"

    def __init__(self, methods: Iterable[str | Ranker] = registry.SEVEN, g: int = GRADED) -> None:
        self.methods: tuple[Ranker, ...] = tuple(dict.fromkeys(map(registry.method, methods)))
        self.g = g
        if not self.methods:
            raise CbirError("Feedback needs at least one method.")

    @property
    def needs(self) -> Sequence[Ranker]:
        """What to pass to ``Index.build`` first."""
        return self.methods

    def refine(
        self, query: Query, marks: Marks, weights: Mapping[Ranker, float] | None = None
    ) -> Refinement:
        """The search given ``marks``. With none that count, ``weights`` stay as they were."""
        raise NotImplementedError

    def weighted(self, query: Query, marks: Marks, weights: Mapping[Ranker, float]) -> Refinement:
        """The search with weights set by hand."""
        raise NotImplementedError


class Proportional(Learner):
    """Shih and Chen's sums of grades, used as they are."""

    name = "proportional"
    title = "Proportional"
    summary = "Each method weighs as much as the grades that it gave to the relevant pictures."

    def refine(
        self, query: Query, marks: Marks, weights: Mapping[Ranker, float] | None = None
    ) -> Refinement:
        evidence = self._evidence(query, marks)
        sums = np.array([sum(evidence[method].values()) for method in self.methods])
        if sums.any():
            weights = dict(zip(self.methods, self._weights(sums).tolist(), strict=True))
        return self.weighted(query, marks, weights or dict.fromkeys(self.methods, 1.0))

    def weighted(self, query: Query, marks: Marks, weights: Mapping[Ranker, float]) -> Refinement:
        ranking = Ranking(graded_distances(query, weights, self.g), query.member)
        total = sum(weights.values())
        shares = {method: weight / total for method, weight in weights.items()}
        return Refinement(ranking, shares, self._evidence(query, marks))

    def _weights(self, sums: Array) -> Array:
        return sums

    def _evidence(self, query: Query, marks: Marks) -> dict[Ranker, dict[int, float]]:
        relevant = sorted(marks.relevant)
        evidence = {}
        for method in self.methods:
            given = grades(query.ranking(method).ranks[relevant], self.g)
            evidence[method] = dict(zip(relevant, given.tolist(), strict=True))
        return evidence


class Winner(Proportional):
    """Shih and Chen, section 3.2: the method with the largest sum takes all; ties share."""

    name = "winner"
    title = "Winner takes all"
    summary = "The paper's rule: only the method that graded the relevant pictures best is kept."

    def _weights(self, sums: Array) -> Array:
        return np.asarray(sums == sums.max(), np.float64)


def learner(
    name: str, methods: Iterable[str | Ranker] = registry.SEVEN, g: int = GRADED
) -> Learner:
    """A learner by name: ``learned``, ``proportional`` or ``winner``."""
    if name not in LEARNERS:
        raise CbirError(f"There is no learner named {name!r}; there are {', '.join(LEARNERS)}.")
    learner_class: type[Learner] = pkgutil.resolve_name(LEARNERS[name])
    return learner_class(methods, g)
