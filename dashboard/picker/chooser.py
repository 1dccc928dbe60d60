"""The dialog that chooses a query: a tab for each source of one."""

import math
from collections.abc import Callable

import streamlit as st

from cbir.indexing.collection import Collection

from .. import state
from ..messages import guard
from ..text import counted, distinct
from .intake import use_file
from .strip import picture_strip

_COLUMNS, _LINES = 10, 4


def open_chooser(source: str) -> None:
    """Show the dialog on one of ``SOURCES``."""
    st.session_state["query_source"] = source


def close_chooser() -> None:
    """Put the dialog away and redraw the page. It does not return."""
    forget_chooser()
    st.rerun()


def show_chooser(collection: Collection) -> None:
    """Draw the dialog if it is open."""
    if "query_source" in st.session_state:
        _dialog(collection)


def forget_chooser() -> None:
    """Leave the dialog out of the next run."""
    st.session_state.pop("query_source", None)


@st.dialog("Choose a query", width="large", on_dismiss=forget_chooser)
def _dialog(collection: Collection) -> None:
    source = st.session_state.get("query_source", "Gallery")
    st.segmented_control(
        "Source",
        list(SOURCES),
        required=True,
        label_visibility="collapsed",
        **state.bound("chooser-source", source, open_chooser),
    )
    with guard():
        SOURCES[source](collection)


def _gallery(collection: Collection) -> None:
    def choose(path: str) -> None:
        state.choose_query(path)
        close_chooser()

    controls = st.container(horizontal=True, vertical_alignment="center")
    images, classes = collection.by_path, list(collection.classes)
    position = -1
    if classes:
        position = controls.selectbox(
            "Class",
            range(-1, len(classes)),
            format_func=distinct(dict(enumerate(["All classes", *classes], -1))).__getitem__,
            key=f"gallery-class-{collection.dataset.key}",
            label_visibility="collapsed",
            width=260,
            persist_state="session",
        )
    if position >= 0:
        images = images[collection.class_numbers[images] == position]
    controls.caption(counted(len(images), "picture"))
    size = _COLUMNS * _LINES
    page = controls.pagination(
        math.ceil(len(images) / size),
        key=f"gallery-page-{collection.dataset.key}-{position}",
        persist_state="session",
    )
    shown = images[(page - 1) * size : page * size].tolist()
    picture_strip(collection, shown, key="gallery", columns=_COLUMNS, on_pick=choose)


def _upload(collection: Collection) -> None:
    upload = st.file_uploader("A picture of your own. It stays on this machine.")
    st.caption("You can also drop or paste a picture anywhere on the page.")
    if upload is not None:
        use_file(upload.name, upload.getvalue())
        close_chooser()


SOURCES: dict[str, Callable[[Collection], None]] = {"Gallery": _gallery, "Upload": _upload}
"""Each draws its tab, and ends a choice with ``close_chooser``."""
