"""The page's lists, sheets and tables. They show every name as plain text."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from cbir.datasets import list_datasets

from .. import state
from ..components import Component

Item = TypeVar("Item")

_KINDS = {
    "built-in": "Built in",
    "folder": "Folder",
    "archive": "Archive",
    "dropped": "Dropped",
    "download": "Downloaded",
}
_ROWS_PER_PAGE = 50
_BLOCK = Component("library", Path(__file__).with_suffix(".js"), Path(__file__).with_suffix(".css"))


def block(
    kind: str, key: str, on_event: Callable[[Any], object] | None = None, **data: object
) -> Any:
    """Draw one of the kinds in blocks.js, and return the event that caused this run, if any."""
    return _BLOCK({"kind": kind, **data}, key=key, on_event=on_event)


def page_style() -> None:
    """Style the Streamlit elements around the blocks."""
    st.html(Path(__file__).with_name("page.css"))


def dataset_list(names: Mapping[str, str], chosen: str) -> None:
    """Every dataset; a click chooses one."""
    kinds = {entry.key: _KINDS.get(entry.kind, "") for entry in list_datasets()}
    items = [
        {"key": key, "name": name, "note": kinds.get(key, "This launch")}
        for key, name in names.items()
    ]
    block("list", "dataset_list", lambda key: state.update(dataset=key), items=items, chosen=chosen)


def table(
    key: str, headings: Sequence[str], items: Sequence[Item], cells: Callable[[Item], list[str]]
) -> None:
    """A page of rows."""
    place = st.container()
    rows = list(map(cells, paged(key, items, _ROWS_PER_PAGE)))
    with place:
        block("table", key, headings=list(headings), rows=rows)


def paged(key: str, items: Sequence[Item], size: int) -> Sequence[Item]:
    """Draw page buttons if ``items`` need them, and return those of the chosen page."""
    pages = -(-len(items) // size)
    page = st.pagination(pages, key=f"{key}_page_of_{pages}") if pages > 1 else 1
    return items[(page - 1) * size : page * size]
