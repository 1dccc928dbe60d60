"""What a lesson is. Lessons compute plain data; the Learn page draws it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from cbir.arrays import Pixels
from cbir.indexing.collection import Collection
from cbir.indexing.query import Query
from cbir.methods.panels import Panel

from ..results.grid import Row

TOP = 8


@dataclass(frozen=True)
class Control:
    """A choice among a few options, each a word for the URL with its text."""

    label: str
    options: Mapping[str, str]
    default: str
    slider: bool = False


def amounts(label: str, values: Sequence[int], default: int, unit: str = "") -> Control:
    """A slider over whole numbers."""
    return Control(label, {str(value): f"{value}{unit}" for value in values}, str(default), True)


@dataclass(frozen=True, eq=False)
class Case:
    """A query as the other pages take it: a path or pixels, perhaps cut and changed."""

    source: str | Pixels
    inspect: str
    """The method that Inspect opens on."""
    change: str = ""
    region: str = ""
    match: str | None = None
    """With it, Inspect explains this match."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Outcome:
    """One run of an experiment. All text is plain."""

    finding: str
    """What happened, in figures computed from this run."""
    case: Case
    panels: Sequence[Panel]
    query: Query | None = None
    rows: Sequence[Row] = ()
    label: str | None = None
    """The class that counts as right."""
    top: int = TOP


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """A question and its experiment, which takes the collection and each control's option."""

    name: str
    title: str
    question: str
    setup: str
    controls: Sequence[Control]
    moral: str
    """The general point. A test holds it against the experiment."""
    methods: Sequence[str]
    experiment: Callable[..., Outcome]
    dataset: str = "teaching"

    def settings(self, written: str = "") -> list[str]:
        """Each control's option in ``written``; its default where that is missing or mangled."""
        words = written.split() + [""] * len(self.controls)
        return [
            word if word in control.options else control.default
            for control, word in zip(self.controls, words, strict=False)
        ]

    def run(self, collection: Collection, written: str = "") -> Outcome:
        """The experiment at these settings."""
        return self.experiment(collection, *self.settings(written))
