"""How to read a precision–recall curve."""

import numpy as np

from cbir.evaluation.metrics import average_precision, hit_ranks
from cbir.indexing.collection import Collection
from cbir.methods import registry
from cbir.methods.panels import Curves, Picture

from .lesson import Case, Control, Lesson, Outcome, amounts
from .searching import rows

_PATH, _LABEL = "butterfly/butterfly-02.jpg", "butterfly"
_METHODS = {"color_structure": "Structure", "primitives": "Primitives", "color_layout": "Layout"}
_GREY = (176, 180, 190)


def _experiment(collection: Collection, name: str, written: str) -> Outcome:
    query, depth, classes = collection.query(_PATH), int(written), collection.class_numbers
    order = query.ranking(registry.method(name)).order
    hits = hit_ranks(order, classes, classes[collection.numbers[_PATH]])
    ranks = np.arange(1, len(order) + 1)
    right = hits.searchsorted(ranks, "right")
    precision, recall = right / ranks, right / len(hits)
    last = depth - 1
    return Outcome(
        finding=f"Right so far: {right[last]}. Precision is {right[last]} / {depth} = "
        f"{precision[last]:.2f}, and recall {right[last]} / {len(hits)} = {recall[last]:.2f}. "
        f"Over the whole list, average precision is {average_precision(hits):.2f}.",
        case=Case(_PATH, name),
        panels=[
            Picture(title=f"The query; {len(hits)} others are right", pixels=query.pixels),
            Curves(
                title="Precision (up) against recall (across)",
                x=recall,
                values=np.array([precision, np.where(ranks <= depth, precision, np.nan)]),
                colors=np.array([_GREY, registry.method_rgb(name)], np.uint8),
                labels=("the whole list", f"the first {depth}"),
                x_title="recall",
                y_title="precision",
                focus=1,
                span=8,
            ),
        ],
        query=query,
        rows=rows(query, [name]),
        label=_LABEL,
        top=depth,
    )


LESSON = Lesson(
    name="curve",
    title="Precision and recall",
    question="How do you read a precision–recall curve?",
    setup="Precision is the share of your results that are right. Recall is the share of the "
    "right pictures that you have found.",
    controls=(
        Control("Method", _METHODS, "primitives"),
        amounts("Results read", range(2, 31), 16),
    ),
    moral="A right result moves the curve to the right; a wrong one drops it straight down. The "
    "longer it stays high, the better the method.",
    methods=tuple(_METHODS),
    experiment=_experiment,
)
