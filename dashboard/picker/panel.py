"""The query's column: the picture, and the ways to choose another."""

import html
import random

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cbir.alterations import describe_alterations
from cbir.datasets import readable
from cbir.errors import CollectionChanged
from cbir.indexing.collection import Collection

from .. import current, state
from ..examples import examples, seven_are_indexed
from ..thumbnails import pixels_uri, thumbnail_uri
from .chooser import forget_chooser, open_chooser, show_chooser
from .intake import accept_pictures
from .strip import picture_strip


def page_columns() -> tuple[DeltaGenerator, DeltaGenerator]:
    """The narrow column for the query, and the rest of the page."""
    with st.container(key="columns", horizontal=True, wrap=False):
        return st.container(key="side", gap="xsmall"), st.container(key="main", gap="xsmall")


def query_panel(collection: Collection, source: current.Origin | None = None) -> None:
    """The query with its name, and the buttons that choose another."""
    query_card(collection, source or current.origin(collection))
    query_buttons(collection)


def query_buttons(collection: Collection) -> None:
    """Browse, Random and Upload."""

    def pick_at_random() -> None:
        state.choose_query(random.choice(collection.paths))

    with st.container(key="query-buttons", horizontal=True, wrap=False, gap="xxsmall"):
        st.button("Browse", width="stretch", on_click=open_chooser, args=("Gallery",))
        st.button("Random", width="stretch", on_click=pick_at_random)
        st.button("Upload", width="stretch", on_click=open_chooser, args=("Upload",))
    with st.container(key="chooser"):
        accept_pictures(forget_chooser)
        show_chooser(collection)


def example_queries(collection: Collection, source: current.Origin) -> None:
    """Queries on which the seven disagree, one click away."""
    if not seven_are_indexed(collection):
        return
    found = examples(collection)
    picture_strip(
        collection,
        [example.image for example in found],
        key="examples",
        columns=3,
        title="Where the methods disagree",
        hints=[example.caption for example in found],
        chosen=source.image,
        on_pick=state.choose_query,
    )


def query_name(collection: Collection, source: current.Origin) -> str:
    """What to call the query."""
    if source.palette:
        return "Your palette"
    return "Your picture" if source.image is None else readable(collection.paths[source.image])


def query_details(collection: Collection, source: current.Origin) -> list[str]:
    """The query's class and change, in words."""
    details = []
    if (label := current.query_label(collection, source)) is not None:
        details.append(f"{readable(label)}, a class of {collection.classes[label]:,}")
    if source.region:
        details.append("a region of it")
    if source.change:
        details.append(describe_alterations(source.change))
    return details


def query_card(collection: Collection, source: current.Origin) -> None:
    """The query as the methods get it."""
    try:
        uri = pixels_uri(current.query(collection, source).pixels)
    except CollectionChanged:
        uri = "" if source.image is None else thumbnail_uri(collection, source.image)
    name = html.escape(query_name(collection, source))
    details = html.escape(" · ".join(query_details(collection, source)))
    st.html(
        f'<figure class="cbir-query"><img src="{uri}" alt="The query">'
        f'<figcaption><b title="{name}">{name}</b>'
        f"<span>{details}</span></figcaption></figure>"
    )
