"""When a shared sky fools the primitives."""

from cbir.datasets.builtin.scenes import Scene
from cbir.indexing.collection import Collection
from cbir.methods import registry
from cbir.methods.panels import Swatches

from .lesson import TOP, Case, Lesson, Outcome, amounts
from .searching import classes_in, matched_primitives, rows, scene, subject_mask

_METHODS = ("primitives", "color_structure")
_SUBJECT, _BACKDROP = "butterfly", "sea"


def _experiment(collection: Collection, percent: str) -> Outcome:
    painted = Scene("lesson", _BACKDROP, _SUBJECT, int(percent) / 100, tilt=15)
    query = collection.query(painted.paint())
    found = rows(query, _METHODS)
    results = found[0].images(TOP)
    same_sky = sum(scene(collection.paths[image]).backdrop == _BACKDROP for image in results)
    shown = registry.method("primitives").show(query.pixels)
    swatches = next(panel for panel in shown if isinstance(panel, Swatches))
    return Outcome(
        finding=f"The butterfly covers {subject_mask(painted).mean():.0%} of the query. The "
        f"primitives get {classes_in(collection, found[0])[_SUBJECT]} of {TOP} right. Results "
        f"with the same sea and sky: {same_sky}.",
        case=Case(query.pixels, "primitives", match=collection.paths[results[0]]),
        panels=[
            matched_primitives(query, results[0], "The query, and the primitives' first result"),
            Swatches(
                title="Its primitives, sized by their weight",
                colors=swatches.colors,
                sizes=swatches.sizes,
                labels=swatches.labels,
            ),
        ],
        query=query,
        rows=found,
        label=_SUBJECT,
    )


LESSON = Lesson(
    name="sky",
    title="Shared sky",
    question="When does the background take over?",
    setup="You want butterflies, and this one is flying over the sea. Let it come closer.",
    controls=(amounts("Size of the butterfly", (20, 30, 45, 60, 75, 90), 30, "%"),),
    moral="A primitive weighs as much as the blocks that it covers. Nothing says which is the "
    "subject, so a small one is outvoted by its sky.",
    methods=_METHODS,
    experiment=_experiment,
)
