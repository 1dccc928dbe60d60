"""Users' text (file, class and dataset names) made safe for each place that would read markup."""

import html
import re
from collections.abc import Mapping
from typing import TypeVar

from cbir.datasets import readable

Option = TypeVar("Option")

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit looks for these after it has read escapes: links, icons, arrows and dashes.
_READ_LATER = re.compile(r"(?<=[:@<>-])(?=\S)|(?<=www)(?=\.)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def markdown(text: object) -> str:
    """For labels, captions, options and alerts, which all render Markdown."""
    inert = _READ_LATER.sub(_WORD_JOINER, " ".join(readable(str(text)).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", inert)


def plotly(text: object) -> str:
    """For Plotly's titles, ticks and hover labels, which read HTML and ``%{templates}``."""
    return html.escape(readable(str(text)), quote=False).replace("%{", "%&#123;")


def counted(count: int, noun: str) -> str:
    """``1 picture``, ``1,200 pictures``."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def distinct(labels: Mapping[Option, str]) -> dict[Option, str]:
    """For a widget's options, which Streamlit tells apart by label: a repeat gets a number."""
    taken: dict[str, Option] = {}
    for option, label in labels.items():
        unique, number = readable(label), 1
        while unique in taken:
            number += 1
            unique = f"{readable(label)} ({number})"
        taken[unique] = option
    return {option: label for label, option in taken.items()}
