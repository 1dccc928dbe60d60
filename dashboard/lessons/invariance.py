"""What survives rotation and scale."""

import numpy as np

from cbir.alterations import format_alterations
from cbir.indexing.collection import Collection
from cbir.methods.panels import Bars, Picture
from cbir.methods.registry import SEVEN

from .lesson import TOP, Case, Lesson, Outcome, amounts
from .searching import changed, method_colors, rows

_PATH = "fish/fish-01.jpg"
_SHOWN = ("primitives", "color_layout", "color_structure")


def _experiment(collection: Collection, degrees: str, percent: str) -> Outcome:
    change = format_alterations([("rotate", int(degrees)), ("scale", int(percent))])
    query = changed(collection, _PATH, change)
    before, after = rows(collection.query(_PATH), SEVEN), rows(query, SEVEN, without=_PATH)
    held = {
        old.label: len(set(old.images(TOP)) & set(new.images(TOP)))
        for old, new in zip(before, after, strict=True)
    }
    weakest = min(held, key=held.__getitem__)
    unmoved = sum(count == TOP for count in held.values())
    height, width, _ = query.pixels.shape
    return Outcome(
        finding=f"All seven methods keep their {TOP} results."
        if unmoved == len(held)
        else f"{weakest} keeps the fewest of its {TOP} results: {held[weakest]}. Methods that "
        f"keep them all: {unmoved} of {len(held)}.",
        case=Case(_PATH, SEVEN[list(held).index(weakest)], change),
        panels=[
            Picture(title=f"The query, {width} × {height} pixels", pixels=query.pixels),
            Bars(
                title=f"How many of its first {TOP} results each method keeps",
                values=np.array(list(held.values())),
                labels=list(held),
                colors=method_colors(SEVEN),
                span=8,
            ),
        ],
        query=query,
        rows=[row for row in after if row.spec in _SHOWN],
        label="fish",
    )


LESSON = Lesson(
    name="invariance",
    title="Turn and shrink",
    question="What survives rotation and scale?",
    setup="It stays the same fish, so the results should stay too. At 45° the corners are cut off.",
    controls=(
        amounts("Rotation", (0, 45, 90, 180), 0, "°"),
        amounts("Scale", (20, 35, 50, 100), 20, "%"),
    ),
    moral="A method breaks on what it measures. Colour layout records places, so turning upsets "
    "it; colour structure looks through a window of so many pixels, so shrinking does.",
    methods=SEVEN,
    experiment=_experiment,
)
