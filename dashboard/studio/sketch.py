"""A picture painted on a small canvas."""

import base64
from typing import Any

import streamlit as st

from cbir.arrays import Pixels
from cbir.images import load_image
from cbir.queries import palette_picture

from .. import current, kept, state
from ..picker.intake import sent_bytes
from .tool import tool_component

_TOOL = tool_component("sketch")
_SKY_AND_GROUND = "8fbfe8:60,5d8f48:40"


def begin() -> None:
    """Make the last sketch the query again, or start one."""
    if (key := st.session_state.get("last_sketch")) and kept.recall(key, "png"):
        state.update(picture=key, change=None, region=None)
    else:
        _use(palette_picture(_SKY_AND_GROUND))


def draw(source: current.Origin) -> None:
    """The canvas and its paints."""

    def painted(sent: dict[str, Any]) -> None:
        _use(load_image(sent_bytes(sent["value"])))

    png = kept.recall(source.picture or "", "png") or b""
    uri = "data:image/png;base64," + base64.b64encode(png).decode()
    _TOOL({"uri": uri}, key="sketch-tool", on_event=painted)


def _use(pixels: Pixels) -> None:
    current.use_as_query(pixels)
    st.session_state["last_sketch"] = state.view().get("picture")
