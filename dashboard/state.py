"""The view. It lives in the URL, so that a reload, Back or a pasted link shows the same thing."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import streamlit as st

from cbir.methods.registry import SEVEN

from .messages import guarded_callback

Change: TypeAlias = str | int | float | Sequence[str] | None

DEFAULT_TOP = 10
MAX_TOP = 100
MAX_METHODS = 24
_MAX_VALUE_LENGTH = 4096

# What was said of one query means nothing for the next.
_OF_THE_QUERY = ("query", "picture", "palette", "region", "change", "match", "focus", "marks")
_STARTS_AFRESH = ("dataset", "query", "picture", "palette")


@dataclass(frozen=True)
class View:
    """The URL's parameters as they were written; ``current`` checks them against what exists.

    ``dataset`` is a key; ``query`` a path in it, or else ``picture`` the key of an upload, or
    ``palette`` some colours. ``region`` cuts that picture and ``change`` alters it. Any other
    name belongs to the page that sets it.
    """

    parameters: Mapping[str, str]

    def get(self, name: str) -> str | None:
        """The text under ``name``, if any."""
        return self.parameters.get(name)

    def number(self, name: str, default: int, low: int, high: int) -> int:
        """The whole number under ``name``, brought into range."""
        try:
            return min(max(int(self.parameters[name]), low), high)
        except (KeyError, ValueError):
            return default

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """The one of ``choices`` under ``name``; otherwise the first."""
        written = self.parameters.get(name, "")
        return written if written in choices else choices[0]

    @property
    def methods(self) -> tuple[str, ...]:
        """The specs of the chosen methods."""
        return tuple(self.parameters.get("methods", "").split()[:MAX_METHODS]) or SEVEN

    @property
    def top(self) -> int:
        """How many results each method shows."""
        return self.number("top", DEFAULT_TOP, 1, MAX_TOP)

    def changed(self, **changes: Change) -> "View":
        """A copy with other values; None removes one. A new dataset or query starts afresh."""
        parameters = dict(self.parameters)
        texts = {name: _text(value) for name, value in changes.items()}
        if any(texts.get(name) not in (None, "", self.get(name)) for name in _STARTS_AFRESH):
            for name in _OF_THE_QUERY:
                parameters.pop(name, None)
        defaults = {"methods": " ".join(SEVEN), "top": str(DEFAULT_TOP)}
        merged = (parameters | texts).items()
        return View({name: text for name, text in merged if text and text != defaults.get(name)})

    def for_url(self) -> dict[str, str]:
        """The parameters, with the bytes of a file name that is not Unicode spelled out."""
        return {
            name: text.encode(errors="backslashreplace").decode()
            for name, text in self.parameters.items()
        }


def view() -> View:
    """What the address bar says now."""
    written = st.query_params.to_dict().items()
    return View({name: _from_url(text[:_MAX_VALUE_LENGTH]) for name, text in written if text})


def update(**changes: Change) -> None:
    """Change the view. Call it from a callback, or follow it with ``st.rerun()``."""
    changed = _pinned().changed(**changes)
    st.session_state["shown_dataset"] = changed.get("dataset")
    st.query_params.from_dict(changed.for_url())


def go(page: str, **changes: Change) -> None:
    """Switch to a page, such as ``"inspect"``, with a changed view. It does not return."""
    st.session_state["destination"] = (page, _pinned().changed(**changes).for_url())
    st.rerun()


def choose_query(path: str, page: str | None = None) -> None:
    """Make a picture of the dataset the query, whole and unchanged: here, or on another page."""
    changes = {"query": path, "region": None, "change": None}
    if page is None:
        update(**changes)
    else:
        go(page, **changes)


def link(page: str, label: str, *, icon: str | None = None, **changes: Change) -> None:
    """Draw a link to a page with a changed view. ``label`` is Markdown."""
    parameters = _pinned().changed(**changes).for_url()
    st.page_link(st.session_state["pages"][page], label=label, icon=icon, query_params=parameters)


def bound(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords that make a widget show ``value`` and hand the user's choice to ``on_change``.

    ``st.slider("Results", 1, 100, **bound("top", view().top, lambda top: update(top=top)))``
    """
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": guarded_callback(lambda: on_change(st.session_state[key]))}


def _pinned() -> View:
    """The view, naming its dataset even where that is the default: a link outlives this launch."""
    shown = st.session_state.get("shown_dataset")
    return View({**view().parameters, "dataset": shown}) if shown else view()


def _text(value: Change) -> str:
    if value is None:
        return ""
    return str(value) if isinstance(value, str | int | float) else " ".join(value)


def _from_url(text: str) -> str:
    return re.sub(r"\\u(dc[89a-f][0-9a-f])", lambda found: chr(int(found[1], 16)), text)
