"""Feedback over several rounds, which can be undone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from cbir.errors import CbirError
from cbir.feedback.learners import Learner, Refinement
from cbir.feedback.marks import Marks
from cbir.indexing.query import Query
from cbir.methods.base import Ranker

MAX_ROUNDS = 200


@dataclass(frozen=True)
class Round:
    """Every mark made so far, and the weights, by spec, if this round set them by hand."""

    marks: Marks = field(default_factory=Marks)
    weights: tuple[tuple[str, float], ...] = ()

    def __post_init__(self) -> None:
        if not all(0 <= weight < math.inf for _, weight in self.weights):
            raise CbirError("A weight must be a finite number, and not negative.")


@dataclass(frozen=True)
class History:
    """The rounds so far. ``draft`` is the marks as they stand, used by a round or not."""

    rounds: tuple[Round, ...] = ()
    draft: Marks = field(default_factory=Marks)

    def __post_init__(self) -> None:
        if len(self.rounds) > MAX_ROUNDS:
            raise CbirError(f"Feedback keeps at most {MAX_ROUNDS} rounds. Undo one, or start over.")

    @property
    def last(self) -> Round:
        """The latest round; before any, one with no marks."""
        return self.rounds[-1] if self.rounds else Round()

    def refined(self, marks: Marks) -> "History":
        """With a new round that learns from ``marks``."""
        return History((*self.rounds, Round(marks)), marks)

    def weighted(self, weights: Mapping[str, float]) -> "History":
        """With weights set by hand; several adjustments in a row make one round."""
        earlier = self.rounds[:-1] if self.last.weights else self.rounds
        return replace(self, rounds=(*earlier, Round(self.last.marks, tuple(weights.items()))))

    def before(self) -> "History":
        """As it stood after the round before the last."""
        earlier = History(self.rounds[:-1])
        return replace(earlier, draft=earlier.last.marks)

    def undone(self) -> "History":
        """Without the marks that no round has used; if there are none, without the last round."""
        unused = self.draft != self.last.marks
        return replace(self, draft=self.last.marks) if unused else self.before()

    def refinement(self, learner: Learner, query: Query) -> Refinement:
        """The search after the last round."""
        by_hand = self._weights_by_hand(learner)
        if by_hand and self.last.weights:
            return learner.weighted(query, self.last.marks, by_hand)
        return learner.refine(query, self.last.marks, by_hand)

    def _weights_by_hand(self, learner: Learner) -> dict[Ranker, float] | None:
        latest = dict(next((r.weights for r in reversed(self.rounds) if r.weights), ()))
        weights = {ranker: latest.get(ranker.spec, 0.0) for ranker in learner.needs}
        return weights if any(weights.values()) else None
