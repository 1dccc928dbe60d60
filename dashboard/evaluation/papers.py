"""The reproduction report. It takes minutes, so it is made in the background."""

import streamlit as st

from cbir.reproduce import reproduce, saved_html
from cbir.reproduce.specimen import obstacle

from ..jobs import find_job, start_job
from ..text import markdown
from ..watching import watch
from . import controls
from .bench import Bench

_INVITATION = (
    "**Do the papers' claims hold on this dataset?** This reruns the experiments of Shih and Chen "
    "and of Xie, Setia and Burkhardt, and sets each claim beside our figure. A thousand pictures "
    "take a few minutes; you can use the other pages meanwhile."
)


def draw(bench: Bench) -> None:
    """Draw the section."""
    collection, seed = bench.collection, bench.seed
    if reason := obstacle(collection):
        st.info(markdown(reason), icon=":material/label:")
        return
    key = (collection.dataset.root, "report", collection.shelf.fingerprint, seed)
    job = find_job(key)
    if job is not None and job.status.active:
        with st.container(width=720):
            watch(job, "reproducing")
    elif html := saved_html(collection, seed):
        with controls.row():
            st.download_button(
                "Save the report",
                html,
                "cbir-report.html",
                "text/html",
                on_click="ignore",
                icon=":material/download:",
            )
            st.caption("One file, which opens and prints anywhere.")
        # The report runs no script and escapes every name, so its frame need not be distrusted.
        with st.container(key="report", height=600, border=False):
            st.iframe(html, height="stretch", alt="The reproduction report")
    else:
        if job is not None and job.status.error:
            st.error(markdown(job.status.error), icon=":material/error:")
        with st.container(width=720):
            st.markdown(_INVITATION)
        if st.button("Rerun both papers", type="primary"):
            start_job(key, lambda progress: reproduce(collection, seed=seed, progress=progress))
            st.rerun()
