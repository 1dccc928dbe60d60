"""Rankings side by side, a row each, drawn by one component."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from cbir.datasets import readable
from cbir.errors import CbirError, CollectionChanged, MethodError
from cbir.feedback.marks import Marks
from cbir.indexing.collection import Collection
from cbir.indexing.query import Query
from cbir.indexing.ranking import Ranking
from cbir.methods import registry
from cbir.methods.base import Ranker
from cbir.progress import Progress, silent

from .. import state
from ..components import Component
from ..thumbnails import pixels_uri, thumbnail_uri

_FOLDER = Path(__file__).parent
TILE_FILES = (_FOLDER / "tiles.js", _FOLDER / "tiles.css")
_GRID = Component(
    "grid", *TILE_FILES, *map(_FOLDER.joinpath, ("viewer.js", "poster.js", "grid.js", "grid.css"))
)
_LARGE_SIDE = 1024

_has_searched: set[str] = set()


@dataclass(frozen=True)
class Row:
    """A ranking, or else the ``message`` that says why there is none. All text is plain."""

    label: str
    color: str
    ranking: Ranking | None = None
    spec: str | None = None
    """The method that explains these matches."""
    message: str = ""
    button: str = ""
    """An offer beside the message."""
    note: str = ""
    """A few words under the label."""
    shares: Sequence[tuple[str, str, float]] = ()
    """The name, colour and weight of each method that the ranking is made of."""

    def images(self, top: int) -> list[int]:
        """The first results."""
        return [] if self.ranking is None else self.ranking.top(top).tolist()


def method_row(query: Query, ranker: Ranker, progress: Progress = silent) -> Row:
    """A method's results; if it fails, its message."""
    color = registry.method_color(ranker.name)
    if ranker.name not in _has_searched:
        progress(f"Preparing the search by {ranker.title}", 0, 0)
    try:
        if failure := query.collection.failure(ranker):
            return Row(ranker.label, color, message=str(failure))
        return Row(ranker.label, color, query.ranking(ranker), ranker.spec)
    except MethodError as error:
        return Row(ranker.label, color, message=str(error))
    finally:
        _has_searched.add(ranker.name)


def check_rankable(query: Query) -> None:
    """Refuse a query that is all there is in its collection."""
    if query.member is not None and len(query.collection) == 1:
        raise CbirError("This dataset has only one picture. Add more, or upload a query.")


def pictures(
    collection: Collection, images: Iterable[int], label: str | None = None
) -> list[dict[str, Any]]:
    """What a tile needs of each image. With the query's ``label``, it is right or wrong."""
    return [
        {
            "path": collection.paths[image],
            "name": readable(collection.paths[image]),
            "label": readable(collection.labels[image] or ""),
            "right": None if label is None else collection.labels[image] == label,
            "uri": thumbnail_uri(collection, image),
        }
        for image in images
    ]


def result_grid(
    query: Query,
    rows: Sequence[Row],
    *,
    key: str,
    top: int = state.DEFAULT_TOP,
    label: str | None = None,
    marks: Marks | None = None,
    on_pick: Callable[[str], object] | None = None,
    on_why: Callable[[str, str], object] | None = None,
    on_row: Callable[[int], object] | None = None,
    on_button: Callable[[int], object] | None = None,
    chosen_row: int | None = None,
) -> None:
    """Draw the first ``top`` results of each row, marked right or wrong by the query's ``label``.

    ``on_pick(path)`` follows a click on a result, by default making it the query;
    ``on_why(spec, path)`` by default opens Inspect. ``on_row`` makes the rows' names buttons.
    With ``marks``, tiles show them and the hints say that a click marks.
    """
    collection = query.collection
    results = [row.images(top) for row in rows]
    shown = {image: number for number, image in enumerate(dict.fromkeys(chain(*results)))}

    def handle(event: dict[str, Any]) -> None:
        match event:
            case {"pick": path}:
                (on_pick or state.choose_query)(path)
            case {"why": path, "spec": spec}:
                (on_why or explain_match)(spec, path)
            case {"enlarge": path}:
                st.session_state[f"{key}-enlarged"] = path
            case {"row": position} if on_row:
                on_row(position)
            case {"button": position} if on_button:
                on_button(position)

    data = {
        "pictures": pictures(collection, shown, label),
        "rows": [_row_data(row, images, shown) for row, images in zip(rows, results, strict=True)],
        "marks": None if marks is None else [_mark_of(image, marks) for image in shown],
        "labelled": label is not None,
        "rowsAreButtons": on_row is not None,
        "chosenRow": chosen_row,
        "poster": st.session_state.pop(f"{key}-poster", None),
        "large": _large(query, st.session_state.pop(f"{key}-enlarged", None)),
    }
    _GRID(data, key=key, on_event=handle)


def save_as_png(key: str, query: Query, name: str, lines: Sequence[str]) -> None:
    """Have the grid under ``key`` download itself, with ``name`` and ``lines`` under the query."""
    st.session_state[f"{key}-poster"] = {
        "request": time.time(),
        "uri": pixels_uri(query.pixels),
        "name": name,
        "lines": list(lines),
    }


def explain_match(spec: str, path: str) -> None:
    """Open Inspect on why a method matches the view's query with this picture."""
    state.go("inspect", inspect=spec, match=path, view="why")


def _mark_of(image: int, marks: Marks) -> str:
    return "relevant" if image in marks.relevant else "irrelevant" * (image in marks.irrelevant)


def _row_data(row: Row, images: list[int], shown: dict[int, int]) -> dict[str, Any]:
    title, _, settings = row.label.partition(" (")
    data: dict[str, Any] = {
        "label": row.label,
        "title": title,
        "notes": list(filter(None, (settings.removesuffix(")"), row.note))),
        "color": row.color,
        "spec": row.spec,
        "message": readable(row.message),
        "button": row.button,
        "shares": row.shares,
        "results": [shown[image] for image in images],
    }
    if row.ranking is not None:
        chosen = np.fromiter(shown, np.int64)
        data["ranks"] = row.ranking.ranks[chosen].tolist()
        data["distances"] = [f"{value:.4g}" for value in row.ranking.distances[chosen].tolist()]
        data["ranked"] = len(row.ranking)
    return data


def _large(query: Query, path: str | None) -> dict[str, str] | None:
    if path is None or path not in query.collection.numbers:
        return None
    try:
        match = query.collection.pixels(query.collection.numbers[path], _LARGE_SIDE)
        asked = query.pixels
    except CollectionChanged:  # the thumbnail stays
        return None
    return {"path": path, "uri": pixels_uri(match, _LARGE_SIDE), "query": pixels_uri(asked)}
