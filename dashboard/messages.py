"""What the user is told: progress, notices, and failures as messages instead of tracebacks."""

import contextlib
import html
import logging
import time
from collections.abc import Callable, Iterator

import streamlit as st

from cbir.datasets import readable
from cbir.errors import CbirError
from cbir.progress import Progress

from .text import markdown

_SECONDS_BETWEEN_REDRAWS = 0.15
_log = logging.getLogger("cbir")


@contextlib.contextmanager
def guard() -> Iterator[None]:
    """Show a failure inside the block as a message, and go on with the rest of the page."""
    try:
        yield
    except Exception as error:
        st.error(markdown(_explained(error)), icon=":material/error:")


def guarded_callback(callback: Callable[[], object]) -> Callable[[], None]:
    """A widget's callback whose failure becomes a notice; callbacks run outside every guard."""

    def run() -> None:
        try:
            callback()
        except Exception as error:
            notify(_explained(error))

    return run


def notify(text: str) -> None:
    """Tell the user something in passing, once the page is drawn. ``text`` is plain."""
    st.session_state.setdefault("notices", {})[text] = None


def notify_once(text: str) -> None:
    """``notify``, for something that every run would find again."""
    if text not in (told := st.session_state.setdefault("told", set())):
        told.add(text)
        notify(text)


def show_notices() -> None:
    """Draw what ``notify`` has gathered."""
    for text in st.session_state.pop("notices", ()):
        st.toast(markdown(text), icon=":material/info:", duration="long")


@contextlib.contextmanager
def progress_card() -> Iterator[Progress]:
    """A progress callback that draws a floating card from its first call to the block's end."""
    slot = st.empty()
    drawn = ("", 0.0)

    def report(stage: str, done: int, total: int) -> None:
        nonlocal drawn
        if stage != drawn[0] or time.monotonic() - drawn[1] > _SECONDS_BETWEEN_REDRAWS:
            drawn = (stage, time.monotonic())
            slot.html(_card(stage, done, total))

    try:
        yield report
    finally:
        if drawn[0]:
            slot.empty()


def _card(stage: str, done: int, total: int) -> str:
    if done and total:
        count, bar = f"{done:,} of {total:,}", f'<i style="width:{done / total:.1%}"></i>'
    else:
        count = "the very first run also compiles" if stage == "Indexing" else ""
        bar = '<i class="waiting"></i>'
    return (
        f'<div class="cbir-progress" role="status"><b>{html.escape(readable(stage))}</b>'
        f"<span>{count}</span><div>{bar}</div></div>"
    )


def _explained(error: Exception) -> str:
    if isinstance(error, CbirError):
        return str(error)
    _log.error("The dashboard met an unexpected error.", exc_info=error)
    return (
        f"Something went wrong ({type(error).__name__}: {error}). Reload the page, or choose "
        "another query or dataset. The terminal that runs cbir has the details."
    )
