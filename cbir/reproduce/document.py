"""The report as plain data. All text is plain; ``page`` escapes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

from cbir.arrays import Pixels


class Verdict(StrEnum):
    """What our figures say of a claim."""

    HOLDS = "holds"
    FAILS = "does not hold"
    NOT_COMPARABLE = "not comparable"

    @classmethod
    def of(cls, holds: bool | None) -> "Verdict":
        """None means that the data cannot decide."""
        return cls.NOT_COMPARABLE if holds is None else cls.HOLDS if holds else cls.FAILS


@dataclass(frozen=True)
class Claim:
    """What a paper says and where, what we measured, and the rule that gave the verdict."""

    key: str
    statement: str
    where: str
    ours: str
    rule: str
    verdict: Verdict


@dataclass(frozen=True)
class Column:
    """A column of numbers. Neighbours with the same ``group`` share a heading."""

    title: str
    group: str = ""
    style: str = ".3f"
    best: str = "high"
    """Which value is marked: "high", "low", or "" for none."""
    quoted: bool = False
    """Whether the figures are the paper's rather than ours."""


@dataclass(frozen=True)
class Line:
    """A row of a table, or a series of a chart."""

    label: str
    values: Sequence[float | None]
    color: str | None = None
    strong: bool = False
    dash: str = ""


@dataclass(frozen=True)
class Table:
    """With ``shaded``, values are shares, and each row marks its best instead of each column."""

    title: str
    corner: str
    columns: Sequence[Column]
    lines: Sequence[Line]
    shaded: bool = False


@dataclass(frozen=True)
class Chart:
    """Lines over ``x``; text along ``x`` is spaced evenly and drawn with dots."""

    title: str
    x_title: str
    y_title: str
    x: Sequence[float] | Sequence[str]
    lines: Sequence[Line]
    ringed: int | None = None
    """The position of the paper's own setting."""


@dataclass(frozen=True)
class Charts:
    """Charts side by side, above the legend that they share."""

    charts: Sequence[Chart]


@dataclass(frozen=True)
class Pictures:
    """Examples, by caption."""

    pictures: Mapping[str, Pixels]


Block: TypeAlias = str | Table | Charts | Pictures


@dataclass(frozen=True)
class Section:
    """One experiment, and the claims that it tests."""

    title: str
    blocks: Sequence[Block]
    claims: Sequence[Claim] = ()


@dataclass(frozen=True)
class Chapter:
    """One paper."""

    authors: str
    title: str
    differences: Sequence[str]
    """How our data and protocol differ from the paper's."""
    sections: Sequence[Section]

    @property
    def claims(self) -> list[Claim]:
        """Of every section."""
        return [claim for section in self.sections for claim in section.claims]


@dataclass(frozen=True)
class Report:
    """Made by ``reproduce``."""

    dataset: str
    data: str
    chapters: Sequence[Chapter]
    settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def claims(self) -> dict[str, Claim]:
        """Every claim, by key."""
        return {claim.key: claim for chapter in self.chapters for claim in chapter.claims}
