"""Section 3.2: a user marks 10 relevant pictures of the top 50, and searches again."""

from collections.abc import Callable, Mapping, Sequence

from cbir.arrays import Array
from cbir.errors import CbirError
from cbir.evaluation.scores import Scores
from cbir.evaluation.simulation import Simulation, simulate_feedback
from cbir.feedback.learners import Winner
from cbir.feedback.marks import Marks, papers_marks
from cbir.indexing.collection import Collection
from cbir.methods.base import Ranker
from cbir.reproduce.document import Claim, Column, Line, Section, Table, Verdict
from cbir.reproduce.rules import LEADS, Contest
from cbir.reproduce.shih_chen.methods import NAMES, PRIMITIVES, SEVEN
from cbir.reproduce.specimen import Specimen

FEEDBACK = "Combination with feedback"


def simulated(specimen: Specimen, ks: Sequence[int]) -> Simulation:
    """One round of the paper's user, for every query."""
    simulation = simulate_feedback(
        specimen.collection,
        SEVEN,
        learners=("winner", "proportional"),
        rounds=1,
        user="paper",
        ks=ks,
        queries=None,
        progress=specimen.progress,
    )
    for message in simulation.failures.values():
        raise CbirError(message)
    return simulation


def search_with_feedback(collection: Collection) -> Callable[[int], Array]:
    """A search that gives the paper's second list."""
    winner = Winner(SEVEN)

    def search(image: int) -> Array:
        query = collection.query(image)
        first = winner.refine(query, Marks()).ranking
        marks = papers_marks(collection, first, str(collection.labels[image]))
        return winner.refine(query, marks).ranking.order

    return search


def feedback(specimen: Specimen, scores: Mapping[Ranker, Scores], found: Simulation) -> Section:
    """Before and after, and the paper's rule beside the plain alternative."""
    metric, seed = f"p@{specimen.depth}", specimen.seed
    before, winner = found.of("winner", metric).T
    proportional = found.of("proportional", metric)[:, 1]
    improves = Contest.of("the second list", {"the second list": winner, "the first": before}, seed)
    alone = Contest.of(
        "the winner", {"the winner": winner, "proportional weights": proportional}, seed
    )
    claims = [
        Claim(
            "feedback_improves",
            "With the new weights, the user gets a better result.",
            "section 3.2",
            improves.words(metric.upper()),
            "Holds if the second list is ahead of the first in a paired test at 5%.",
            Verdict.of(improves.leads),
        ),
        Claim(
            "winner_takes_all",
            "Keeping only the best method usually beats combining the methods.",
            "section 3.2",
            alone.words(metric.upper()),
            LEADS,
            Verdict.of(alone.leads),
        ),
    ]
    shown = ["map", metric]

    def line(label: str, learner: str, number: int, strong: bool = False) -> Line:
        lists = ("full", "residual", "residual_unrefined") if number else ("full",)
        means = [found.means(learner, m, listed)[number] for listed in lists for m in shown]
        return Line(label, [*means, *[None] * (6 - len(means))], strong=strong)

    groups = ("Full list", "Without the marked pictures", "The first list, without them")
    columns = [Column(title, group) for group in groups for title in ("mAP", metric.upper())]
    lines = [
        Line(f"{NAMES[PRIMITIVES]} alone", [*(scores[PRIMITIVES][m] for m in shown), *[None] * 4]),
        line("Grade sum, before feedback", "winner", 0),
        line("Winner takes all (the paper)", "winner", 1, strong=True),
        line("Proportional weights", "proportional", 1),
    ]
    text = (
        "The user marks the first 10 relevant pictures among the top 50 of the grade sum. Putting "
        "marked pictures first is free, so the lists are also scored without them."
    )
    table = Table("One round of feedback", "Search", columns, lines)
    return Section("Relevance feedback", [text, table], claims)
