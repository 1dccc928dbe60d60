"""What ``show`` and ``explain`` return: plain data, so that no page knows any one method.

Colours are uint8 sRGB arrays of shape (n, 3). A *pickable* panel lets the user choose one of its
items; the page then calls ``show`` again with that item's number as ``focus``.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cbir.arrays import Array, Pixels


@dataclass(frozen=True, kw_only=True, eq=False)
class Panel:
    """Panels flow in a row of twelve columns; a new ``section`` starts under its own heading."""

    title: str
    caption: str = ""
    section: str = ""
    span: int = 4
    feature: Array | None = None
    """The feature as this panel draws it. One panel of each ``show`` sets it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Picture(Panel):
    """An image; a tiny one is enlarged with crisp pixels."""

    pixels: Pixels


@dataclass(frozen=True, kw_only=True, eq=False)
class Overlay(Panel):
    """Numbered regions over a picture. ``regions`` is stretched to cover it; -1 is no region."""

    pixels: Pixels
    regions: Array
    colors: Array | None = None
    """A tint for each region; None draws outlines only."""
    labels: Sequence[str] = ()
    pickable: bool = False
    focus: int | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Bars(Panel):
    """One bar a value, drawn in ``colors`` or else in the method's own colour."""

    values: Array
    colors: Array | None = None
    labels: Sequence[str] = ()
    opposite: Array | None = None
    """A second set of values, hung below the axis; ``names`` names the two."""
    names: tuple[str, str] = ("", "")
    marks: Mapping[str, float] = field(default_factory=dict)
    """Named vertical lines, positioned in bar numbers."""
    x_title: str = ""
    y_title: str = ""
    pickable: bool = False
    focus: int | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Curves(Panel):
    """One line for each row of ``values``, over ``x``."""

    x: Array
    values: Array
    colors: Array | None = None
    labels: Sequence[str] = ()
    x_title: str = ""
    y_title: str = ""
    focus: int | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Swatches(Panel):
    """Patches of colour with areas in proportion to ``sizes``."""

    colors: Array
    sizes: Array
    labels: Sequence[str] = ()
    details: Sequence[str] = ()
    """A few lines of plain text for each swatch."""
    pickable: bool = False
    focus: int | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class HeatMap(Panel):
    """A table of numbers, on a diverging scale if any is negative. NaN cells stay blank."""

    values: Array
    row_labels: Sequence[str] = ()
    column_labels: Sequence[str] = ()
    annotated: bool = False
    pickable: bool = False
    focus: int | None = None
    """Cells are numbered row by row."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Points3D(Panel):
    """Coloured points of shape (n, 3); those whose group is ``focus`` stand out."""

    points: Array
    colors: Array
    axes: tuple[str, str, str]
    groups: Array | None = None
    focus: int | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Tiles(Panel):
    """Small labelled pictures in order; ``chained`` draws arrows between them."""

    pictures: Sequence[Pixels]
    labels: Sequence[str] = ()
    chained: bool = False
    pickable: bool = False
    focus: int | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Matches(Panel):
    """Region ``pairs[i, 0]`` of the query matched region ``pairs[i, 1]``, worth ``costs[i]``."""

    query: Overlay
    match: Overlay
    pairs: Array
    costs: Array
    cost_title: str = "cost"
    span: int = 12


@dataclass(frozen=True)
class Term:
    """One summand of a distance."""

    label: str
    value: float
    color: tuple[int, int, int] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Explanation:
    """A distance broken into terms, largest first, that add up to it (or to its square)."""

    distance: float
    terms: Sequence[Term]
    squared: bool = False
    panels: Sequence[Panel] = ()
    facts: Mapping[str, float] = field(default_factory=dict)
    """Other named figures, such as the distance in the other direction."""

    def __post_init__(self) -> None:
        largest_first = sorted(self.terms, key=lambda term: -abs(term.value))
        object.__setattr__(self, "terms", tuple(largest_first))
