"""A background job on the page."""

import streamlit as st

from .jobs import Job
from .text import markdown

_SECONDS_BETWEEN_LOOKS = 0.5


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def watch(job: Job, key: str) -> None:
    """Its progress and a button to cancel it. When it ends, the whole page is drawn again."""
    status = job.status
    if not status.active:
        st.rerun()
    with st.container(key=key, horizontal=True, vertical_alignment="center"):
        st.progress(status.fraction, markdown(status.text))
        stopping = status.state == "stopping"
        st.button("Cancel", key=f"{key}_cancel", on_click=job.cancel, disabled=stopping)
