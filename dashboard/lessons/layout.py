"""Why a histogram cannot see layout."""

import numpy as np
from PIL import Image

from cbir.indexing.collection import Collection
from cbir.methods import registry
from cbir.methods.panels import Bars, Picture

from .lesson import TOP, Case, Control, Lesson, Outcome
from .searching import changed, classes_in, rows

_METHODS = ("color_histogram", "color_layout")
_PATHS = {
    "dunes": "dunes/dunes-08.jpg",
    "sunset": "sunset/sunset-05.jpg",
    "hills": "hills/hills-09.jpg",
}
_CHANGES = {"upright": "", "upside-down": "rotate:180", "shuffled": "shuffle:4"}


def _experiment(collection: Collection, label: str, arrangement: str) -> Outcome:
    path, change = _PATHS[label], _CHANGES[arrangement]
    query, histogram = changed(collection, path, change), registry.method(_METHODS[0])
    before, after = collection.query(path).feature(histogram), query.feature(histogram)
    _, colors = histogram.components(len(before))
    used = np.flatnonzero(before > 0.002)
    found = rows(query, _METHODS, without=path)
    by_histogram, by_layout = (classes_in(collection, row) for row in found)
    commonest, count = by_layout.most_common(1)[0]
    instead = "" if commonest == label else f"; {count} are of the class “{commonest}”"
    moved = np.abs(after - before).sum() / 2
    cells = np.array(Image.fromarray(query.pixels).resize((8, 8), Image.Resampling.BOX))
    return Outcome(
        finding=f"The histogram has changed by {moved:.0%}, and gets {by_histogram[label]} of "
        f"{TOP} right. Colour layout gets {by_layout[label]} right{instead}.",
        case=Case(path, "color_layout", change),
        panels=[
            Picture(title="The query", pixels=query.pixels),
            Bars(
                title="What the histogram keeps",
                caption="The share of each colour.",
                values=after[used],
                opposite=before[used],
                names=("the query", "upright"),
                colors=colors[used],
            ),
            Picture(
                title="What colour layout starts from",
                caption="The mean colour of 8 × 8 cells.",
                pixels=cells.repeat(3, axis=0).repeat(4, axis=1),
            ),
        ],
        query=query,
        rows=found,
        label=label,
    )


LESSON = Lesson(
    name="layout",
    title="Layout",
    question="Why can a histogram not see layout?",
    setup="A histogram counts the pixels of each colour. Move the pixels about, and watch "
    "which method notices.",
    controls=(
        Control("Scene", {label: label.capitalize() for label in _PATHS}, "dunes"),
        Control(
            "Its pixels",
            {"upright": "Upright", "upside-down": "Upside down", "shuffled": "Shuffled"},
            "upside-down",
        ),
    ),
    moral="Counting throws position away. That makes a histogram robust, and blind: to it, every "
    "arrangement is the same picture.",
    methods=_METHODS,
    experiment=_experiment,
)
