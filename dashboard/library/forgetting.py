"""Deleting the uploads, sketches and marks that views have kept."""

import streamlit as st

from .. import kept, state
from ..messages import guarded_callback, notify


def draw() -> None:
    """A quiet button that asks before it deletes."""
    label = "Forget uploads, sketches and marks"
    with st.popover(label, type="tertiary", key="forget-menu", on_change="rerun"):
        st.markdown(
            "This deletes every uploaded query, sketch and feedback mark kept here,  \n"
            "for all datasets. Links to them stop working.  \n"
            "Datasets and the files that you saved stay as they are."
        )
        st.button("Forget them", type="primary", on_click=guarded_callback(_forget))


def _forget() -> None:
    kept.forget_all()
    st.session_state["forget-menu"] = False
    if state.view().get("picture") is not None:
        state.update(region=None, change=None)
    state.update(picture=None, marks=None)
    notify("The uploads, sketches and marks are deleted.")
