"""The yardstick of ``benchmarks.clicks``: 7 x 20 ``st.image`` and ``st.button``, with no search."""

import sys
from pathlib import Path

import streamlit as st

from cbir.images import encode_jpeg, load_image

ROWS, COLUMNS = 7, 20


@st.cache_resource
def thumbnails() -> list[bytes]:
    files = sorted(Path(sys.argv[1]).glob("*/*.jpg"))
    return [encode_jpeg(load_image(file)) for file in files]


st.set_page_config(layout="wide")
turn = st.session_state["turn"] = st.session_state.get("turn", -1) + 1
pictures = thumbnails()
for row in range(ROWS):
    for place, column in enumerate(st.columns(COLUMNS), row * COLUMNS):
        column.image(pictures[(turn * ROWS * COLUMNS + place) % len(pictures)])
        column.button("Use", key=str(place))
