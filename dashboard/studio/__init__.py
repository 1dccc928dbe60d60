"""Other ways to ask, beside the results so that they answer at once."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import streamlit as st

from cbir.indexing.collection import Collection
from cbir.methods.base import Ranker

from .. import current, state
from ..picker.panel import query_buttons, query_card
from . import changes, palette, region, sketch

_TOOLS = ("region", "sketch", "palette", "change")


def query_studio(collection: Collection, source: current.Origin) -> bool:
    """The query's column with its tools. Returns whether one is open."""
    tool = _open_tool(source)

    def choose(chosen: str | None) -> None:
        if chosen == "sketch":
            sketch.begin()
        elif chosen == "palette" and source.palette is None:
            palette.begin(current.query(collection, source).pixels)
        state.update(ask=chosen)

    with st.container(key="stage", gap="xsmall"):
        if tool == "region":
            region.draw(collection, source)
        elif tool == "sketch":
            sketch.draw(source)
        else:
            query_card(collection, source)
    query_buttons(collection)
    st.segmented_control(
        "Ask in another way",
        _TOOLS,
        format_func=str.capitalize,
        label_visibility="collapsed",
        width="stretch",
        **state.bound("ask", tool, choose),
    )
    st.html(Path(__file__).with_name("switch.css"))
    if tool == "palette":
        palette.draw(source)
    elif tool == "change":
        changes.draw(source)
    return tool is not None


def kept_note(collection: Collection, source: current.Origin, ranker: Ranker, top: int) -> str:
    """How many of its results a method keeps now that the query is changed."""
    if source.change is None:
        return ""
    unchanged = current.query(collection, replace(source, change=None))
    before = unchanged.ranking(ranker).top(top)
    # A changed member finds its own original, which was not among the results before.
    after = replace(current.query(collection, source).ranking(ranker), left_out=unchanged.member)
    return f"keeps {np.isin(after.top(top), before).sum()} of {len(before)}"


def _open_tool(source: current.Origin) -> str | None:
    """Sketch and Palette close when something else becomes the query."""
    asked = state.view().get("ask")
    as_drawn = source.change is None and source.region is None
    fits = {"sketch": source.picture and as_drawn, "palette": source.palette}
    return asked if asked in _TOOLS and fits.get(asked, True) else None
