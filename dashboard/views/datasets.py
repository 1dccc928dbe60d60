"""Datasets: how do I bring my own pictures, and what was skipped?"""

import streamlit as st

from .. import current
from ..library import adding, details, forgetting
from ..library.blocks import dataset_list, page_style
from ..messages import guard


def render() -> None:
    """The ways in and the list at the left; the chosen dataset at the right."""
    page_style()
    names = current.dataset_names()
    key = current.dataset_key(names)
    with st.container(key="library", horizontal=True, gap="medium"):
        with st.container(key="library_side", width=320):
            with guard():
                adding.draw()
            dataset_list(names, key)
            forgetting.draw()
        with st.container(key="library_main"):
            details.draw(key, names[key])
