"""Labels from a table of file and class, as a spreadsheet saves it."""

import contextlib
import csv
import io
import itertools
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from cbir.datasets.matching import NO_FILE, PICTURE_NAME, SEVERAL_FILES, FileFinder
from cbir.datasets.names import readable
from cbir.datasets.walk import MAX_FILES
from cbir.errors import CbirError
from cbir.spreadsheets import as_text, from_text

Row: TypeAlias = tuple[int, list[str]]
"""Its number as a spreadsheet shows it, and its cells."""

MAX_TABLE_BYTES = 100_000_000
MAX_ROWS = 2 * MAX_FILES
MAX_COLUMNS = 1_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 500
_CLASS_WORDS = "class|classes|labels?|category|classe|clase|klasse|kategorie|catégorie|categoría"
# The first pattern that any heading fits decides.
_CLASS_HEADINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (rf"({_CLASS_WORDS})[ _-]?name", _CLASS_WORDS, rf"({_CLASS_WORDS})[ _-]?id")
]
_NO_CLASS = ("", "n/a", "#n/a")


class NotALabelTable(CbirError):
    """No column names the dataset's pictures."""


@dataclass(frozen=True)
class UnmatchedRow:
    """A row that labels no picture, and why."""

    number: int
    file: str
    reason: str


@dataclass(frozen=True)
class Table:
    """The class of each path, or None where no row gives one."""

    labels: list[str | None]
    unmatched: list[UnmatchedRow]


def read_table(content: bytes, paths: Sequence[str]) -> Table:
    """Match a table's rows to pictures; where it is ambiguous, raise with the cause."""
    text, finder = _text(content), FileFinder(paths)
    separator, file_column = _file_column(text, finder)
    headings, first_row = _header(_rows(text, separator), file_column, finder)
    class_column = _class_column(headings, text, separator, file_column, first_row)
    given: list[tuple[int, str] | None] = [None] * len(paths)
    unmatched = []
    last_column = max(file_column, class_column)
    for number, cells in _rows(text, separator, first_row):
        if len(cells) <= last_column:
            cells += [""] * last_column
        file, label = cells[file_column], cells[class_column]
        if "\n" in file or ("\n" in label and separator in label):
            raise CbirError(f"Row {number} opens a quotation mark that it does not close.")
        position = finder.find(from_text(file))
        if position < 0:
            if cells[: len(headings)] != headings or not headings:
                several = position == SEVERAL_FILES
                reason = "several pictures have this name" if several else "no such picture"
                unmatched.append(UnmatchedRow(number, file.strip(), reason))
        elif (earlier := given[position]) is None or _folded(earlier[1]) in _NO_CLASS:
            given[position] = number, label
        elif _folded(label) not in (_folded(earlier[1]), *_NO_CLASS):
            raise CbirError(
                f"Rows {earlier[0]} and {number} give {readable(paths[position])} two classes, "
                f"“{earlier[1].strip()}” and “{label.strip()}”. Keep one."
            )
    labels = _spelled_alike([row[1] if row else "" for row in given])
    if not any(labels):
        raise NotALabelTable("No row gives a class to a picture of this dataset.")
    return Table(labels, unmatched)


def write_table(paths: Sequence[str], labels: Sequence[str | None]) -> bytes:
    """A table to fill in or correct, which a spreadsheet opens as text."""
    text = io.StringIO()
    rows = zip(paths, (label or "" for label in labels), strict=True)
    safe = ([as_text(readable(cell)) for cell in row] for row in sorted(rows))
    csv.writer(text).writerows([["file", "class"], *safe])
    return text.getvalue().encode("utf-8-sig")


def check_table_size(size: int) -> None:
    """Refuse a table of more than ``MAX_TABLE_BYTES``."""
    if size > MAX_TABLE_BYTES:
        raise CbirError(f"The table is larger than {MAX_TABLE_BYTES // 10**6} MB, the limit.")


def _text(content: bytes) -> str:
    import charset_normalizer

    check_table_size(len(content))
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise CbirError("This is a workbook. Save it from the spreadsheet as “CSV UTF-8”.")
    # Odd characters are no reason to doubt a reading, so next to nothing is sampled for them.
    best = charset_normalizer.from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if best is None:
        raise CbirError("The text's encoding is unclear. Save the table as “CSV UTF-8”.")
    text = str(best).replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_ROWS:
        raise CbirError(f"The table has more than {MAX_ROWS:,} rows, the limit.")
    return text


def _rows(text: str, separator: str, first: int = 1) -> Iterator[Row]:
    number = 0
    reader = csv.reader(_lines(text, separator), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            if number >= first and "".join(cells).strip():
                yield number, cells
    except csv.Error as error:
        raise CbirError(f"Row {number + 1} cannot be read ({error}).") from error


def _lines(text: str, separator: str) -> Iterator[str]:
    for line in io.StringIO(text):
        if len(line) > MAX_COLUMNS and line.count(separator) >= MAX_COLUMNS:
            raise CbirError(f"The table has more than {MAX_COLUMNS:,} columns, the limit.")
        yield line


def _file_column(text: str, finder: FileFinder) -> tuple[str, int]:
    lines = text.split("\n")
    sample = lines[:_SAMPLE_ROWS] + lines[_SAMPLE_ROWS :: 1 + len(lines) // _SAMPLE_ROWS]
    columns: dict[tuple[str, int], list[str]] = {}
    for separator in _SEPARATORS:
        for line in (line for line in sample if separator in line):
            for _, cells in _rows(line, separator):
                for column, cell in enumerate(cells if len(cells) > 1 else ()):
                    columns.setdefault((separator, column), []).append(cell)
    named = [key for key, cells in columns.items() if any(map(PICTURE_NAME.search, cells))]
    if len(named) == 1:
        return named[0]
    found = {
        key: len({finder.find(cell) for cell in columns[key]} - {NO_FILE, SEVERAL_FILES})
        for key in named or columns
    }
    if not any(found.values()):
        raise NotALabelTable(
            "No column names the pictures of this dataset. The table needs a column of file "
            "names and a column of classes, separated by commas, semicolons or tabs."
        )
    return max(found, key=found.__getitem__)


def _header(rows: Iterator[Row], file_column: int, finder: FileFinder) -> tuple[list[str], int]:
    """The headings, if any, and the number of the row where the data begins."""
    header: Row | None = None
    for number, cells in rows:
        file = cells[file_column] if file_column < len(cells) else ""
        is_headed = bool(_headed_columns(cells))
        if PICTURE_NAME.search(file) or (file and not is_headed and finder.find(file) != NO_FILE):
            return (header[1], header[0] + 1) if header else ([], number)
        # A title fills one cell, and a row that heads a column of classes outranks any above it.
        if is_headed or (header is None and sum(map(bool, cells)) > 1):
            header = number, cells
    return [], 1


def _headed_columns(headings: Sequence[str]) -> list[int]:
    for pattern in _CLASS_HEADINGS:
        if columns := [n for n, text in enumerate(headings) if pattern.fullmatch(text.strip())]:
            return columns
    return []


def _class_column(
    headings: list[str], text: str, separator: str, file_column: int, first_row: int
) -> int:
    columns = [column for column in _headed_columns(headings) if column != file_column]
    if not columns:
        values: dict[int, list[str]] = {}
        for _, cells in itertools.islice(_rows(text, separator, first_row), _SAMPLE_ROWS):
            for column, cell in enumerate(cells):
                if column != file_column and cell.strip():
                    values.setdefault(column, []).append(cell)
        columns = [column for column in values if not _counts_rows(values[column])] or list(values)
    if not columns:
        raise NotALabelTable("No row gives a class to a picture of this dataset.")
    if len(columns) > 1:
        names = [f"“{headings[c]}”" if c < len(headings) else str(c + 1) for c in sorted(columns)]
        raise CbirError(
            f"The classes could be in any of the columns {', '.join(names[:8])}. "
            "Head the right one “class”, and rename or delete the others."
        )
    return columns[0]


def _counts_rows(cells: Sequence[str]) -> bool:
    with contextlib.suppress(ValueError):
        numbers = list(map(int, cells))
        return numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return False


def _tidy(label: str) -> str:
    return readable(" ".join(from_text(label.replace("\0", "").strip()).split()))


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", _tidy(label)).casefold()


def _spelled_alike(labels: Sequence[str]) -> list[str | None]:
    """``Cat`` and ``cat`` are one class, under the commoner spelling."""
    usual: dict[str, str | None] = dict.fromkeys(_NO_CLASS)
    spelling = {
        label: usual.setdefault(_folded(label), _tidy(label))
        for label, _ in Counter(labels).most_common()
    }
    return list(map(spelling.__getitem__, labels))
