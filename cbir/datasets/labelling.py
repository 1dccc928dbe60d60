"""Which source a dataset's labels come from, and how well it fits."""

import functools
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cbir.datasets.layouts import layout_labels, wang_labels
from cbir.datasets.matching import shared_folder
from cbir.datasets.names import is_hidden, readable
from cbir.datasets.tables import NotALabelTable, UnmatchedRow, check_table_size, read_table
from cbir.errors import CbirError

_TABLE_ENDINGS = (".csv", ".tsv")
_LABEL_FILES = ("labels.csv", "labels.tsv")
_OTHER_TABLES_TRIED = 4

_log = logging.getLogger("cbir")


@dataclass(frozen=True)
class Labelling:
    """The class of each path, with what a user should know about it."""

    labels: list[str | None]
    table: Path | None = None
    """The table that the labels come from; None when they come from the layout."""
    unmatched: list[UnmatchedRow] = field(default_factory=list)
    problem: str | None = None
    """Why a table is not used."""
    is_wang: bool = False
    """Whether the classes follow from the files being numbered as in the Wang set."""


def labelling(root: Path, paths: Sequence[str], attached: Path | None) -> Labelling:
    """From the attached table, ``labels.csv``, the layout, another table or Wang's numbers."""
    tables = [attached] if attached else _tables_beside(root, paths)
    named = [table for table in tables if table == attached or table.name.lower() in _LABEL_FILES]
    if named:
        return _from_table(named[0], paths, True)
    labels = layout_labels(paths)
    if any(labels):
        return Labelling(labels)
    few_tables = tables if len(tables) <= _OTHER_TABLES_TRIED else []
    tried = [_from_table(table, paths, False) for table in few_tables]
    # A column of captions or sizes gives every picture a class of its own.
    fitting = [t for t in tried if len(set(given := list(filter(None, t.labels)))) < len(given)]
    if len(fitting) > 1:
        names = " and ".join(readable(t.table.name) for t in fitting if t.table)
        return Labelling(labels, problem=f"{names} could each give the classes. Attach one.")
    if fitting:
        return fitting[0]
    if wang := wang_labels(paths):
        return Labelling(wang, is_wang=True)
    return Labelling(labels, problem=next(filter(None, (t.problem for t in tried)), None))


def _tables_beside(root: Path, paths: Sequence[str]) -> list[Path]:
    wrappers = shared_folder(paths).split("/")
    tables = []
    for depth in range(len(wrappers)):
        folder = root.joinpath(*wrappers[:depth])
        try:
            names = os.listdir(folder)  # noqa: PTH208 (a Path each is slow for 100,000 files)
        except OSError:
            continue
        found = (n for n in names if n[-1] in "vV" and n.lower().endswith(_TABLE_ENDINGS))
        tables += [folder / name for name in sorted(found) if not is_hidden(name)]
    return list(filter(os.path.isfile, tables))


def _from_table(table: Path, paths: Sequence[str], is_meant: bool) -> Labelling:
    try:
        check_table_size(table.stat().st_size)
        found = _parsed(table, table.read_bytes(), tuple(paths), is_meant)
    except (OSError, CbirError) as error:
        found = _unusable(table, [None] * len(paths), error, is_meant)
    return replace(found, labels=list(found.labels))


# Labels are asked for at every search of a small dataset.
@functools.lru_cache(maxsize=_OTHER_TABLES_TRIED)
def _parsed(table: Path, content: bytes, paths: tuple[str, ...], is_meant: bool) -> Labelling:
    try:
        read = read_table(content, paths)
    except NotALabelTable as error:
        labels = layout_labels(paths)
        return _unusable(table, labels, error, True) if is_meant else Labelling(labels)
    except CbirError as error:
        return _unusable(table, [None] * len(paths), error, is_meant)
    if (unlabelled := read.labels.count(None)) or read.unmatched:
        _log.warning(
            "%s: %s row(s) match no picture, and %s picture(s) have no class.",
            *(readable(table.name), f"{len(read.unmatched):,}", f"{unlabelled:,}"),
        )
    return Labelling(read.labels, table, read.unmatched)


def _unusable(table: Path, labels: list[str | None], cause: Exception, warn: bool) -> Labelling:
    problem = readable(f"{table.name} is not used for labels. {cause}")
    if warn:
        _log.warning("%s", problem)
    return Labelling(labels, problem=problem)
