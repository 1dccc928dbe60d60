"""What colour structure and correlograms add to a histogram."""

import functools
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cbir.arrays import Array
from cbir.datasets.builtin.scenes import Scene
from cbir.indexing.collection import Collection
from cbir.methods.panels import Curves, Picture

from .lesson import TOP, Case, Control, Lesson, Outcome, amounts
from .searching import classes_in, method_colors, rows, scene, subject_mask

_METHODS = ("color_histogram", "color_structure", "correlogram")
_COPIES = (1, 4, 36, 54, 72)
_SCATTERED = {"poppy": "poppy-field", "fish": "shoal"}
_WINDOW, _REACH = 8, 7


def _experiment(collection: Collection, subject: str, written: str) -> Outcome:
    copies = int(written)
    query = collection.query(_scene(subject, copies).paint())
    label = subject if copies <= _COPIES[1] else _SCATTERED[subject]
    found = rows(query, _METHODS)
    histogram, structure, correlogram = (classes_in(collection, row)[label] for row in found)
    shares = np.array([_shares(subject, count) for count in _COPIES])
    pixels, windows, _ = shares[_COPIES.index(copies)]
    return Outcome(
        finding=f"The subject covers {pixels:.0f}% of the pixels and touches {windows:.0f}% of the "
        f"windows. Looking for “{label}”, the histogram gets {histogram} of {TOP} right, "
        f"structure {structure} and the correlogram {correlogram}.",
        case=Case(query.pixels, "color_structure"),
        panels=[
            Picture(title="The query", pixels=query.pixels),
            Curves(
                title="Three ways to count the subject's colours, by number of copies",
                x=np.array(_COPIES),
                values=shares.T,
                colors=method_colors(_METHODS),
                labels=(
                    "pixels that hold them",
                    f"{_WINDOW} × {_WINDOW} windows that do",
                    f"their neighbours at {_REACH} px that do",
                ),
                y_title="%",
                span=8,
            ),
        ],
        query=query,
        rows=found,
        label=label,
    )


def _scene(subject: str, copies: int) -> Scene:
    return replace(scene(f"{subject}/{subject}-01.jpg"), seed="lesson", copies=copies)


@functools.cache
def _shares(subject: str, copies: int) -> Array:
    """What each of the three methods measures, if the subject were one colour; in percent."""
    mask = subject_mask(_scene(subject, copies))
    windows = mask
    for axis in (0, 1):
        windows = np.asarray(sliding_window_view(windows, _WINDOW, axis).any(axis=-1))
    pairs = (mask[:, _REACH:] & mask[:, :-_REACH]).sum() + (mask[_REACH:] & mask[:-_REACH]).sum()
    return np.array([100 * mask.mean(), 100 * windows.mean(), 50 * pairs / mask.sum()])


LESSON = Lesson(
    name="structure",
    title="Structure",
    question="One big poppy, or a field of them?",
    setup="The copies shrink as they multiply, so the amount of each colour stays about the same.",
    controls=(
        Control("Subject", {"poppy": "Poppies", "fish": "Fish"}, "poppy"),
        amounts("Copies", _COPIES, 54),
    ),
    moral="Colour structure counts windows, and a correlogram neighbours, instead of pixels. Both "
    "tell scattered from clumped better than a histogram.",
    methods=_METHODS,
    experiment=_experiment,
)
