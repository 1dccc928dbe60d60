"""The contact sheet, and the sheet of duplicates. A click on a picture searches with it."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from cbir.datasets import readable

from .. import state
from ..text import counted, markdown
from .blocks import block, paged
from .contents import Contents

_COLUMNS = 9
_ROWS = 10
_COPIES_SHOWN = 12
_NO_CLASS = "No class"


@st.fragment
def contact_sheet(contents: Contents) -> None:
    """A row for each class, which opens to all of its pictures."""
    groups = contents.groups
    opened_key = f"opened_class_{contents.dataset.key}"
    opened = [group for group in groups if [group[0]] == st.session_state.get(opened_key)]
    if opened:
        label, images = opened[0]
        with st.container(horizontal=True, vertical_alignment="center"):
            back = partial(st.session_state.pop, opened_key, None)
            st.button("All classes", icon=":material/arrow_back:", on_click=back)
            st.markdown(f"**{markdown(label or _NO_CLASS)}**: {counted(len(images), 'picture')}")
    place = st.container()
    rows: list[dict[str, Any]]
    if opened or len(groups) == 1:
        images = (opened or groups)[0][1]
        rows = [{"pictures": paged(f"{opened_key}_pictures", images, 6 * _COLUMNS)}]
    else:
        largest = max(len(images) for _, images in groups)
        rows = [
            {
                "title": label or _NO_CLASS,
                "note": counted(len(images), "picture"),
                "share": len(images) / largest,
                "group": [label],
                "pictures": images[:: max(1, len(images) // _COLUMNS)][:_COLUMNS],
            }
            for label, images in paged(opened_key, groups, _ROWS)
        ]

    def open_class(event: dict[str, Any]) -> None:
        if "group" in event:
            st.session_state[opened_key] = event["group"]

    with place:
        _sheet(contents, rows, "contact_sheet", _COLUMNS, False, open_class)


@st.fragment
def duplicates_sheet(contents: Contents, groups: Sequence[Sequence[int]]) -> None:
    """A row for each set of identical files."""
    place = st.container()
    labels = contents.labelling.labels
    rows = [
        {
            "title": f"{len(images):,} copies",
            "note": "in different classes" if len({labels[i] for i in images}) > 1 else "",
            "pictures": images[:_COPIES_SHOWN],
        }
        for images in paged("duplicates", groups, _ROWS)
    ]
    with place:
        _sheet(contents, rows, "duplicates_sheet", 6, True, None)


def _sheet(
    contents: Contents,
    rows: list[dict[str, Any]],
    key: str,
    columns: int,
    captions: bool,
    on_event: Callable[[Any], object] | None,
) -> None:
    # Column by column, so that every class shows something if time runs out.
    by_column = itertools.zip_longest(*(row["pictures"] for row in rows))
    images = [image for column in by_column for image in column if image is not None]
    uris = dict(zip(images, contents.thumbnails(images), strict=True))
    for row in rows:
        row["pictures"] = [
            {"uri": uris[image], "name": readable(contents.paths[image]), "id": image}
            for image in row["pictures"]
        ]
    event = block("sheet", key, on_event, rows=rows, columns=columns, captions=captions)
    if event and event.get("picture") in uris:
        state.choose_query(contents.paths[event["picture"]], "compare")
