"""Rows as CSV in which names stay text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?)"
)
_NOT_READ_AS_TEXT = re.compile(
    rf"""[\t\r\n] | \s*[=+\-@'\#]          # a formula, an error, or the mark of text itself
    | \s*(true|false)\s*$
    | (?=.*\d)([\d\s.,:/%$€£()+\-e]|[ap]m|{_MONTH})*+$  # a number, a time or a date
    """,
    re.IGNORECASE | re.VERBOSE,
)


def as_text(name: str) -> str:
    """``name``, behind an apostrophe if a spreadsheet would compute or convert it."""
    return f"'{name}" if _NOT_READ_AS_TEXT.match(name) else name


def from_text(cell: str) -> str:
    """The inverse of ``as_text``; any other leading apostrophe is part of the name."""
    return cell[1:] if cell[:1] == "'" and _NOT_READ_AS_TEXT.match(cell[1:]) else cell


def csv_bytes(rows: Sequence[Mapping[str, object]]) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. Text is quoted, numbers are not."""
    header = list(dict.fromkeys(key for row in rows for key in row))
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in line]
        for line in (header, *(map(row.get, header) for row in rows))
    )
    return text.getvalue().encode("utf-8-sig", "backslashreplace")
