"""Map: how does a method arrange the whole collection?"""

import streamlit as st

from cbir.indexing.collection import Collection
from cbir.indexing.memo import Memo
from cbir.maps import CollectionMap, Layout
from cbir.methods import registry
from cbir.methods.base import Ranker

from .. import current, state
from ..maps import draw_maps
from ..maps.atlas import atlas_of
from ..messages import guard, progress_card
from ..method_choice import method_box
from ..picker.panel import query_buttons
from ..sharing import share_menu
from ..text import counted

_MARKERS = {"thumbnails": "Thumbnails", "dots": "Dots"}

_maps: Memo[CollectionMap] = Memo(1)


def render() -> None:
    """Draw the page."""
    view, chosen = state.view(), current.methods()
    others = [*chosen[1:], *map(registry.method, registry.SEVEN)]
    second = next(other for other in others if other != chosen[0])
    left = current.method_or(view.get("left"), chosen[0].spec)
    right = current.method_or(view.get("right"), second.spec)
    markers = view.choice("markers", list(_MARKERS))
    over_left, over_right = (
        column.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall")
        for column in st.columns(2, gap="xsmall")
    )
    # First, so that a method which takes too long to index can be put away again.
    with over_left:
        _method_box("left", left, chosen)
    with over_right:
        _method_box("right", right, chosen)
        st.segmented_control(
            "Markers",
            list(_MARKERS),
            format_func=_MARKERS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **state.bound("map-markers", markers, lambda other: state.update(markers=other)),
        )
    collection = current.collection([left, right])
    source = current.origin(collection)
    query, maps = current.query(collection, source), _maps_of(collection)
    with over_left:
        query_buttons(collection)
    with over_right:
        share_menu(collection, source, "map")

    layouts: list[tuple[Ranker, Layout]] = []
    body = st.container(gap=None)
    with body, st.container(), progress_card() as progress:
        for ranker in (left, right):
            with guard():
                if failure := collection.failure(ranker):
                    raise failure
                query.ranking(ranker)
                layout = maps.layout(ranker, progress)
                layouts.append((ranker, layout.facing(layouts[0][1]) if layouts else layout))
        atlas = atlas_of(maps, progress)
    if not layouts:
        return
    with body:
        draw_maps(
            maps,
            layouts,
            query,
            atlas=atlas,
            top=view.top,
            thumbnails=markers == "thumbnails",
            note=_note(maps),
            on_query=state.choose_query,
        )


def _method_box(side: str, ranker: Ranker, chosen: list[Ranker]) -> None:
    def choose(other: Ranker) -> None:
        state.update(**{side: other.spec})

    method_box(f"Method on the {side}", ranker, [*chosen, ranker], key=side, on_change=choose)


def _maps_of(collection: Collection) -> CollectionMap:
    # A map keeps its collection alive, so the id cannot be reused while the map is held.
    return _maps.get(id(collection)) or _maps.put(id(collection), CollectionMap(collection))


def _note(maps: CollectionMap) -> str:
    count = counted(len(maps.collection), "picture")
    if not maps.is_sample:
        return f"{count} by t-SNE"
    return (
        f"A random sample of {len(maps.images):,} of {count} (seed {maps.seed}) by t-SNE, "
        "with the query and its results added"
    )
