"""Feedback that spreads marks over the graph, and weighs methods by how well they predict them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from cbir.arrays import Array
from cbir.feedback.learners import Learner, Refinement
from cbir.feedback.marks import Marks
from cbir.feedback.voters import RIDGE, Judged, Voter, graph_kernel, voter_for
from cbir.fusion.best import Best
from cbir.fusion.grade_sum import GRADED, checked_weights
from cbir.indexing.query import Query
from cbir.indexing.ranking import Ranking
from cbir.methods import registry
from cbir.methods.base import Ranker

SHORTLIST = 1000

_SHARPNESS = 3.0
_METHOD_PRIOR = 0.15
# So that one or two marks move the weights less than twenty do.
_UNSEEN_MARKS = 2
_CANDIDATES = 200


class Learned(Learner):
    """The weights have a key for each chosen method and one for ``best``, whose graph it uses.

    With no marks, the list is that of ``best``. Relevant marks come first and irrelevant last.
    """

    name = "learned"
    title = "Learned"
    summary = (
        "Relevant and irrelevant marks spread to their neighbours in the graph of Best, and each "
        "method gains weight as far as it predicts every mark from the others."
    )
    evidence_title = "evidence"

    def __init__(self, methods: Iterable[str | Ranker] = registry.SEVEN, g: int = GRADED) -> None:
        super().__init__(methods, g)
        self.best = next((method for method in self.methods if isinstance(method, Best)), Best())

    @property
    def needs(self) -> Sequence[Ranker]:
        return tuple(dict.fromkeys((*self.methods, self.best)))

    def refine(
        self, query: Query, marks: Marks, weights: Mapping[Ranker, float] | None = None
    ) -> Refinement:
        judged = _judged(query, marks)
        if not len(judged.images):
            return self.weighted(query, marks, weights or {self.best: 1.0})
        voters = {ranker: voter_for(ranker, query, judged) for ranker in self.needs}
        totals = np.array([_evidence(voter, judged).sum() for voter in voters.values()])
        priors = np.array([1.0 if ranker == self.best else _METHOD_PRIOR for ranker in voters])
        learned = priors * np.exp(_SHARPNESS * (totals - totals.max()))
        return self._refinement(query, judged, voters, dict(zip(voters, learned, strict=True)))

    def weighted(self, query: Query, marks: Marks, weights: Mapping[Ranker, float]) -> Refinement:
        judged = _judged(query, marks)
        wanted = dict.fromkeys(self.needs, 0.0) | dict(weights)
        voting = [ranker for ranker, weight in wanted.items() if weight or len(judged.images)]
        voters = {ranker: voter_for(ranker, query, judged) for ranker in voting}
        return self._refinement(query, judged, voters, wanted)

    def suggest(self, query: Query, marks: Marks, count: int) -> list[int]:
        """The unmarked images whose marks would say most about the head of the list."""
        judged = _judged(query, marks)
        scores = voter_for(self.best, query, judged).scores
        order = Ranking(-scores, query.member).order[: max(_CANDIDATES, count) + len(judged.images)]
        candidates = order[~np.isin(order, judged.images)]
        members = self.best.graph(query.collection).members(np.append(judged.images, candidates))
        kernel = graph_kernel((self.best.anchor(query) + members).among_themselves())
        # Nearly equal for all that score above the mean, and small for the rest.
        stakes = np.maximum(scores[candidates], 0.01) ** 0.25
        return [int(candidates[pick]) for pick in _most_telling(kernel, stakes, count)]

    def _refinement(
        self,
        query: Query,
        judged: Judged,
        voters: Mapping[Ranker, Voter],
        weights: Mapping[Ranker, float],
    ) -> Refinement:
        values = checked_weights(weights)
        shares = dict(zip(weights, (values / values.sum()).tolist(), strict=True))
        votes = [(share, voters[ranker]) for ranker, share in shares.items() if share > 0]
        evidence: dict[Ranker, dict[int, float]] = {ranker: {} for ranker in shares}
        for ranker, voter in voters.items():
            evidence[ranker].update(
                zip(judged.images.tolist(), _evidence(voter, judged).tolist(), strict=True)
            )
        return Refinement(Ranking(_distances(votes, judged), query.member), shares, evidence)


def _judged(query: Query, marks: Marks) -> Judged:
    images = np.array(sorted(marks.marked - {query.member}), np.int64)
    return Judged(images, np.isin(images, list(marks.relevant)))


def _evidence(voter: Voter, judged: Judged) -> Array:
    """Its sum is the mean held-out score of the relevant marks minus that of the irrelevant."""
    liked, disliked = judged.relevant.sum(), (~judged.relevant).sum()
    parts = np.where(judged.relevant, 1 / (liked + _UNSEEN_MARKS), -1 / (disliked + _UNSEEN_MARKS))
    return np.asarray(voter.held_out * parts)


def _distances(votes: Sequence[tuple[float, Voter]], judged: Judged) -> Array:
    """Four tiers: relevant marks, the shortlist, the rest, irrelevant marks."""
    scores = np.zeros(len(votes[0][1].scores))
    for share, voter in votes:
        scores += share * voter.scores
    size = min(SHORTLIST, len(scores))
    shortlist = np.argpartition(-scores, size - 1)[:size]
    tiers = np.full(len(scores), 2)
    tiers[shortlist] = 1
    tiers[judged.images] = np.where(judged.relevant, 0, 3)
    scores[shortlist] = sum(share * voter.refined(shortlist) for share, voter in votes)
    return np.asarray(tiers + (scores.max() - scores) / (np.ptp(scores) + 1))


def _most_telling(kernel: Array, stakes: Array, count: int) -> list[int]:
    """Greedily, the candidates (the kernel's last rows) that most cut the others' variance."""
    known = len(kernel) - len(stakes)
    across = kernel[:known, known:].astype(np.float64)
    explained = np.linalg.solve(kernel[:known, :known] + RIDGE * np.eye(known), across)
    covariance = kernel[known:, known:] - across.T @ explained
    picks: list[int] = []
    for _ in range(min(count, len(stakes))):
        gains = stakes * (stakes @ covariance**2) / (covariance.diagonal() + RIDGE)
        gains[picks] = -1
        picks.append(pick := int(gains.argmax()))
        covariance -= np.outer(covariance[pick], covariance[pick]) / (
            covariance[pick, pick] + RIDGE
        )
    return picks
