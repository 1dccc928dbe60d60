"""Feedback from a simulated user, who marks by class."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array
from cbir.errors import CbirError
from cbir.evaluation import metrics
from cbir.evaluation.comparison import checked_depths
from cbir.evaluation.defaults import FEEDBACK_QUERIES, FEEDBACK_ROUNDS, KS, MAX_ROUNDS
from cbir.evaluation.judgements import Judgements
from cbir.evaluation.subjects import (
    Methods,
    Source,
    collection_of,
    noting_failure,
    rankers_of,
    ready,
)
from cbir.feedback.learners import LEARNERS, Learner, learner
from cbir.feedback.marks import Marks, papers_marks, top_marks
from cbir.indexing.collection import Collection
from cbir.indexing.ranking import Ranking
from cbir.methods import registry
from cbir.methods.base import Ranker
from cbir.progress import Progress, silent


@dataclass(frozen=True)
class User:
    """A way of marking results."""

    habit: str
    mark: Callable[[Collection, Ranking, str, Marks], Marks]


USERS = {
    "top": User("marks the first 20 unmarked results as relevant or not", top_marks),
    "paper": User("marks up to 10 more relevant pictures of the top 50", papers_marks),
}
LISTS = ("full", "residual", "residual_unrefined")
"""With the marked pictures; without them; and the first search's list without the same ones."""


@dataclass(frozen=True, eq=False)
class Simulation:
    """Made by ``simulate_feedback``. Round 0 is each learner's search before any mark."""

    collection: Collection
    judgements: Judgements
    methods: Sequence[Ranker]
    user: str
    rounds: int
    ks: Sequence[int]
    values: Mapping[str, Array]
    """By learner: queries × rounds × ``LISTS`` × metrics; NaN where nothing was left to find."""
    failures: Mapping[str, str]

    @property
    def metrics(self) -> list[str]:
        """The name of every metric."""
        return metrics.metric_names(self.ks)

    @property
    def protocol(self) -> str:
        """What was measured, in words."""
        return f"{self.judgements.protocol} In each round the user {USERS[self.user].habit}."

    def of(self, name: str, metric: str, listed: str = "full") -> Array:
        """A learner's values: queries × rounds."""
        return self.values[name][:, :, LISTS.index(listed), metrics.position(self.metrics, metric)]

    def means(self, name: str, metric: str, listed: str = "full") -> list[float | None]:
        """For each round, the mean over the queries that have something left to find."""
        columns = (column[~np.isnan(column)] for column in self.of(name, metric, listed).T)
        return [float(column.mean()) if len(column) else None for column in columns]

    def scored(self, name: str, listed: str) -> list[int]:
        """For each round, how many queries have something left to find."""
        return [int(count) for count in (~np.isnan(self.of(name, "map", listed))).sum(axis=0)]


def simulate_feedback(
    dataset: Source,
    methods: Methods = registry.SEVEN,
    *,
    learners: Iterable[str] = tuple(LEARNERS),
    rounds: int = FEEDBACK_ROUNDS,
    user: str = "top",
    ks: Iterable[int] = KS,
    queries: int | None = FEEDBACK_QUERIES,
    seed: int = 0,
    progress: Progress = silent,
) -> Simulation:
    """Score each learner, which reweights ``methods``, after each round of marks.

    A method that fails is left out, and a learner that fails is skipped; see ``failures``.
    """
    if user not in USERS:
        raise CbirError(f"There is no user {user!r}; there are {', '.join(USERS)}.")
    if not 1 <= rounds <= MAX_ROUNDS:
        raise CbirError(f"rounds must be from 1 to {MAX_ROUNDS}, not {rounds}.")
    rankers, depths = rankers_of(methods), checked_depths(ks)
    names = [learner(name, rankers).name for name in dict.fromkeys(learners)]
    collection = collection_of(dataset, rankers, progress)
    judgements = Judgements.of(collection, queries, seed)
    failures: dict[str, str] = {}
    for ranker in rankers:
        with noting_failure(failures, ranker.spec, f"Method {ranker.name}"):
            ready(collection, ranker, progress)
            collection.query(int(judgements.queries[0])).ranking(ranker)
    usable = [ranker for ranker in rankers if ranker.spec not in failures]
    values = {}
    for name in names:
        with noting_failure(failures, name, f"Learner {name}"):
            chosen = learner(name, usable)
            collection.load(chosen.needs, progress)
            sessions = []
            for done, query in enumerate(judgements.queries.tolist()):
                progress(f"Simulating feedback: {name}", done, len(judgements.queries))
                lists = _session(collection, chosen, USERS[user], query, rounds)
                sessions.append([_measured(orders, judgements, query, depths) for orders in lists])
            values[name] = np.array(sessions)
    return Simulation(collection, judgements, usable, user, rounds, depths, values, failures)


def _session(
    collection: Collection, chosen: Learner, user: User, image: int, rounds: int
) -> Iterable[tuple[Array, Array, Array]]:
    """Each round's ``LISTS``."""
    query, label, marks = collection.query(image), str(collection.labels[image]), Marks()
    refinement = chosen.refine(query, marks)
    first = refinement.ranking.order
    yield first, first, first
    unmarked = np.ones(len(collection), bool)
    for _ in range(rounds):
        marks |= user.mark(collection, refinement.ranking, label, marks)
        refinement = chosen.refine(query, marks, refinement.weights)
        unmarked[list(marks.marked)] = False
        order = refinement.ranking.order
        yield order, order[unmarked[order]], first[unmarked[first]]


def _measured(
    orders: Iterable[Array], judgements: Judgements, query: int, ks: Sequence[int]
) -> list[list[float]]:
    classes, nothing = judgements.classes, [np.nan] * len(metrics.metric_names(ks))
    found = (metrics.hit_ranks(order, classes, classes[query]) for order in orders)
    return [
        metrics.measure(hits, ks, judgements.most_relevant) if len(hits) else nothing
        for hits in found
    ]
