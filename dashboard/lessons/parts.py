"""How primitives find a part in a whole."""

from dataclasses import replace

import numpy as np

from cbir.datasets.builtin.canvas import HEIGHT, WIDTH
from cbir.indexing.collection import Collection
from cbir.methods import registry
from cbir.methods.panels import Picture
from cbir.methods.planes import spotlight
from cbir.queries import cut_region

from .lesson import TOP, Case, Control, Lesson, Outcome, amounts
from .searching import classes_in, matched_primitives, rows, scene

_METHODS = ("primitives", "primitives:symmetric=true", "color_histogram")
_WHOLES = {"butterfly": "butterfly/butterfly-07.jpg", "sailboat": "sailboat/sailboat-01.jpg"}


def _experiment(collection: Collection, label: str, percent: str) -> Outcome:
    path = _WHOLES[label]
    whole = collection.query(path)
    (center, _, _), *_ = scene(path).placements()
    side = int(percent)
    left, top = (
        round(np.clip(100 * middle - side / 2, 0, 100 - side))
        for middle in (center.real / WIDTH, center.imag / HEIGHT)
    )
    region = f"{left},{top},{left + side},{top + side}"
    part = collection.query(cut_region(whole.pixels, region))
    inside = np.zeros((100, 100), bool)
    inside[top : top + side, left : left + side] = True
    cut = inside.repeat(HEIGHT // 100, axis=0).repeat(WIDTH // 100, axis=1)
    primitives = registry.method("primitives")
    features = part.feature(primitives), whole.feature(primitives)
    there, back = primitives.distance(*features), primitives.distance(*features[::-1])
    found = rows(part, _METHODS)
    found[:2] = (
        replace(row, label=f"Primitives ({way})")
        for row, way in zip(found, ("one way", "both ways"), strict=False)
    )
    one_way, both_ways, histogram = (classes_in(collection, row)[label] for row in found)
    return Outcome(
        finding=f"From part to whole the distance is {there:,.0f}; from whole to part, "
        f"{back:,.0f}. Matching one way finds {one_way} of {TOP}, both ways {both_ways}, and a "
        f"histogram {histogram}.",
        case=Case(path, "primitives", region=region, match=path),
        panels=[
            Picture(title="Where the part was cut", pixels=spotlight(whole.pixels, cut), span=5),
            matched_primitives(part, collection.numbers[path], "Point at a region for its partner"),
        ],
        query=part,
        rows=found,
        label=label,
    )


LESSON = Lesson(
    name="parts",
    title="Parts",
    question="How does a part find the whole?",
    setup="Primitives are groups of similar blocks. Each one of the query takes its nearest "
    "partner in the other picture.",
    controls=(
        Control("Cut from", {"butterfly": "Butterfly", "sailboat": "Sailboat"}, "butterfly"),
        amounts("Width of the part", (18, 25, 35, 50, 100), 25, "%"),
    ),
    moral="Whatever else the other picture holds costs nothing, so a small part lies closer "
    "to its whole than the whole to the part.",
    methods=_METHODS,
    experiment=_experiment,
)
