"""What the graph and each method make of the marks, before they are weighed against each other."""

from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array
from cbir.fusion.best import Best
from cbir.fusion.graph import Likeness
from cbir.indexing.query import Query
from cbir.methods.base import Method, Ranker
from cbir.methods.guards import blaming, checked_distances

RIDGE = 1.0

_IRRELEVANT_TARGET = -0.2
_REPULSION = 0.5
_MOST_RELEVANT, _MOST_IRRELEVANT = 14, 7
# Images are numbered by hash, so the first few hundred are a fair sample.
_SAMPLE = 300


@dataclass(frozen=True, eq=False)
class Judged:
    """The marked images, and which of them are relevant."""

    images: Array
    relevant: Array


class Voter:
    """Scores images in standard deviations above the collection's mean; higher is better."""

    scores: Array
    """For every image."""
    held_out: Array
    """For each marked image, the score that it would get if it had no mark."""

    def __init__(self, scores: Array, held_out: Array) -> None:
        scale = _Scale.of(scores)
        self.scores, self.held_out = scale(scores), scale(held_out)

    def refined(self, shortlist: Array) -> Array:
        """Scores for a few images, which may cost more than those for all."""
        return np.asarray(self.scores[shortlist])


class MethodVoter(Voter):
    """Near the query and the relevant images, and far from the irrelevant, by one method.

    That takes a scan for each mark, so the whole collection is scored by the query alone.
    """

    def __init__(self, method: Method, query: Query, judged: Judged) -> None:
        from_query = query.distances(method)
        self.scores = _Scale.of(-from_query)(-from_query)
        self._method, self._query = method, query
        self._gallery = query.collection.gallery(method)
        liked = np.flatnonzero(judged.relevant)[:_MOST_RELEVANT]
        disliked = np.flatnonzero(~judged.relevant)[:_MOST_IRRELEVANT]
        used = np.concatenate([liked, disliked])
        self._examples = judged.images[used]
        pulls = np.ones((len(used) + 1, len(judged.images) + 1))
        # A column of pulls for each mark, without that mark itself; the last is with them all.
        pulls[1 + np.arange(len(used)), used] = 0
        attracting, repelling = np.split(pulls, [len(liked) + 1])
        attracting /= attracting.sum(axis=0)
        repelling *= -_REPULSION / np.maximum(repelling.sum(axis=0), 1)
        self._pulls = pulls[:, -1]

        sample = np.arange(min(_SAMPLE, len(from_query)))
        on_sample, on_marks = np.split(
            self._closeness(np.append(sample, judged.images)), [len(sample)], 1
        )
        self._scale = _Scale.of(self._pulls @ on_sample)
        above_usual = on_marks - on_sample.mean(axis=1, keepdims=True)
        self.held_out = (pulls[:, :-1] * above_usual).sum(axis=0) / self._scale.deviation

    def refined(self, shortlist: Array) -> Array:
        return self._scale(self._pulls @ self._closeness(shortlist))

    def _closeness(self, images: Array) -> Array:
        """Minus the distances to ``images``: a row for the query, then one for each example."""
        rows, chosen = [self._query.distances(self._method)[images]], self._gallery.take(images)
        for example in self._examples.tolist():
            with blaming(self._method, self._query.collection.paths[example]):
                distances = np.asarray(self._method.distances(self._gallery[example], chosen))
                rows.append(checked_distances(distances, len(images)))
        return -np.array(rows, np.float64)


def voter_for(ranker: Ranker, query: Query, judged: Judged) -> Voter:
    """A fusion has no distance from one image to another, so it votes by the query alone."""
    if len(judged.images) and isinstance(ranker, Method):
        return MethodVoter(ranker, query, judged)
    if len(judged.images) and isinstance(ranker, Best):
        return _graph_voter(ranker, query, judged)
    scores = -query.distances(ranker)
    return Voter(scores, scores[judged.images])


def graph_kernel(likeness: Likeness) -> Array:
    """How much a mark on one picture says of another."""
    return np.asarray(1.5 * likeness.direct + likeness.overlap + 0.3 * likeness.surroundings)


def _graph_voter(best: Best, query: Query, judged: Judged) -> Voter:
    """Kernel ridge regression on the graph, with the query as one more relevant example."""
    graph = best.graph(query.collection)
    anchors = best.anchor(query) + graph.members(judged.images)
    targets = np.where(np.append(True, judged.relevant), 1, _IRRELEVANT_TARGET)
    inverse = np.linalg.inv(graph_kernel(anchors.among_themselves()) + RIDGE * np.eye(len(targets)))
    coefficients = inverse @ targets
    held_out = targets - coefficients / inverse.diagonal()
    return Voter(graph_kernel(graph.likeness(anchors, coefficients)), held_out[1:])


@dataclass(frozen=True)
class _Scale:
    mean: float
    deviation: float

    @classmethod
    def of(cls, scores: Array) -> "_Scale":
        mean, deviation = float(scores.mean(dtype=np.float64)), float(scores.std(dtype=np.float64))
        # Scores that differ only by rounding say nothing.
        return cls(mean, deviation if deviation > 1e-6 * abs(mean) else np.inf)

    def __call__(self, scores: Array) -> Array:
        return np.asarray((scores - self.mean) / self.deviation)
