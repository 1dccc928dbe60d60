"""How feedback picks a method."""

import numpy as np

from cbir.feedback.learners import learner
from cbir.feedback.marks import Marks, papers_marks
from cbir.indexing.collection import Collection
from cbir.methods.panels import Bars, Picture
from cbir.methods.registry import SEVEN, method_color

from ..results.grid import Row
from .lesson import TOP, Case, Control, Lesson, Outcome
from .searching import classes_in, method_colors

_QUERIES = {
    "butterfly": "butterfly/butterfly-03.jpg",
    "mountains": "mountains/mountains-12.jpg",
    "hills": "hills/hills-09.jpg",
}


def _experiment(collection: Collection, label: str, rule: str) -> Outcome:
    query, learning = collection.query(_QUERIES[label]), learner(rule)
    first = learning.refine(query, Marks())
    marks = papers_marks(collection, first.ranking, label)
    second = learning.refine(query, marks)
    favourite = max(second.weights, key=second.weights.__getitem__)
    found = [
        Row("Before (equal weights)", method_color("grade_sum"), first.ranking),
        Row("After (learnt weights)", method_color(favourite.name), second.ranking),
    ]
    before, after = (classes_in(collection, row)[label] for row in found)
    return Outcome(
        finding=f"{favourite.title} grades the {len(marks)} marked pictures highest, and gets "
        f"{second.weights[favourite]:.0%} of the weight. Right results: {before} of {TOP} before, "
        f"{after} after, marked ones included.",
        case=Case(_QUERIES[label], favourite.spec),
        panels=[
            Picture(title="The query", pixels=query.pixels),
            Bars(
                title="The grades that each method gave to the marked pictures, summed",
                caption=f"Rank 1 earns {learning.g}, rank 2 earns {learning.g - 1}, and so on.",
                values=np.array([sum(grades.values()) for grades in second.evidence.values()]),
                labels=[method.title for method in second.evidence],
                colors=method_colors(method.name for method in second.evidence),
                span=8,
            ),
        ],
        query=query,
        rows=found,
        label=label,
    )


LESSON = Lesson(
    name="feedback",
    title="Feedback",
    question="How does feedback pick a method?",
    setup="Seven methods vote. A user marks up to ten right pictures among the first fifty, and "
    "the votes are weighed again.",
    controls=(
        Control("Query", {label: label.capitalize() for label in _QUERIES}, "butterfly"),
        Control("Rule", {"winner": "Winner takes all", "proportional": "Proportional"}, "winner"),
    ),
    moral="Each query has its own best method, and marks reveal it. Where the sums are close, "
    "proportional weights change less than the paper's winner does.",
    methods=SEVEN,
    experiment=_experiment,
)
