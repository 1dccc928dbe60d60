"""Shih and Chen's combination of methods by grades (section 3.2)."""

import functools
from collections.abc import Mapping

import numpy as np

from cbir.arrays import Array
from cbir.errors import CbirError
from cbir.indexing.fusion import Fusion
from cbir.indexing.query import Query
from cbir.methods import registry
from cbir.methods.base import Method, Ranker
from cbir.methods.panels import Bars, Explanation, Term
from cbir.methods.parameters import param

GRADED = 100


class GradeSum(Fusion):
    """The seven methods with all weights 1.

    The paper leaves images of equal grade unordered; here their mean rank orders them, so that
    the whole collection is ranked. The distance is the mean number of grades lost.
    """

    name = "grade_sum"
    title = "Grade sum"
    summary = (
        "Each of the seven methods grades its best g results g, g − 1, … 1, and the grades are "
        "added. A picture that many methods like beats one that a single method loves."
    )
    formula = r"\mathrm{Grade}_s = \sum_m \omega_m \max(0,\ g + 1 - \mathrm{rank}_m(s))"
    source = "Shih and Chen (2002), section 3.2"

    g: int = param(GRADED, "How many results each method grades", low=1, high=1000, matching=True)

    @property
    def parts(self) -> tuple[Method, ...]:
        return _seven()

    def distances(self, query: Query) -> Array:
        return graded_distances(query, dict.fromkeys(self.parts, 1.0), self.g)

    def explain(self, query: Query, match: int) -> Explanation:
        ranks = np.array([query.ranking(part).ranks[match] for part in self.parts])
        colors = np.array([registry.method_rgb(part.name) for part in self.parts], np.uint8)
        tie_breaks = ranks / (len(ranks) * (len(query.collection) + 1))
        costs = (_grades_lost(ranks, self.g) + tie_breaks) / len(ranks)
        terms = [
            Term(f"{part.label}: rank {rank}", cost, tuple(color))
            for part, rank, cost, color in zip(
                self.parts, ranks.tolist(), costs.tolist(), colors.tolist(), strict=True
            )
        ]
        bars = Bars(
            title="The match's grade under each method",
            caption=f"Rank 1 earns {self.g}; a rank past {self.g} earns nothing.",
            values=grades(ranks, self.g),
            colors=colors,
            labels=[part.label for part in self.parts],
            y_title="grade",
            span=12,
        )
        return Explanation(distance=float(query.distances(self)[match]), terms=terms, panels=[bars])


def grades(ranks: Array, g: int = GRADED) -> Array:
    """g for rank 1, down to 1 for rank g; nothing below that, nor for the query itself."""
    return np.where(ranks > 0, np.maximum(g + 1 - ranks, 0), 0)


def checked_weights(weights: Mapping[Ranker, float]) -> Array:
    """The weights in order, unless they cannot be made into shares."""
    values = np.array(list(weights.values()), np.float64)
    if not (np.isfinite(values).all() and (values >= 0).all() and values.sum() > 0):
        raise CbirError("Weights must not be negative, and at least one must be above zero.")
    return values


def graded_distances(query: Query, weights: Mapping[Ranker, float], g: int = GRADED) -> Array:
    """Ordered by weighted total grade, then by weighted mean rank."""
    count = len(query.collection)
    lost, ranked = np.zeros(count), np.zeros(count)
    whole = _whole_numbers(checked_weights(weights))
    for ranker, weight in zip(weights, whole, strict=True):
        if weight > 0:
            ranks = query.ranking(ranker).ranks
            lost += weight * _grades_lost(ranks, g)
            ranked += weight * ranks
    total = whole.sum()
    return np.asarray((lost + ranked / (total * (count + 1))) / total)


def _whole_numbers(weights: Array) -> Array:
    """Weights as integers in proportion: equal totals then tie exactly, and others differ by 1."""
    scaled = weights * (1000 / weights.max()) if (weights % 1).any() else weights
    return np.asarray(np.rint(scaled))


def _grades_lost(ranks: Array, g: int) -> Array:
    return np.asarray(np.clip(ranks - 1, 0, g))


@functools.cache
def _seven() -> tuple[Method, ...]:
    return tuple(map(registry.method, registry.SEVEN))
