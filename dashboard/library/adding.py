"""The ways in: a path, a drop, and the catalogue."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cbir.datasets import Entry, add_dataset, list_datasets, open_listed
from cbir.datasets.catalogue import Offer, offers
from cbir.datasets.copies import add_download, add_files, download_key
from cbir.errors import CbirError
from cbir.methods.base import Ranker
from cbir.progress import Progress

from .. import current, state
from ..indexing_jobs import start_indexing
from ..jobs import find_job, start_job
from ..messages import guard, progress_card
from ..text import markdown
from ..watching import watch
from .drop import drop_zone, finish_drop, unbundled


def draw() -> None:
    """Every way to add a dataset. One that is added becomes the view's, and is indexed."""
    own, public = st.tabs(["Add your own", "Public sets"])
    with own:
        _own()
    with public, guard():
        listed = {entry.key for entry in list_datasets()}
        for offer in offers():
            with st.container(border=True, key=f"offer_{download_key(offer)}"):
                _offer(offer, download_key(offer) in listed)


def _own() -> None:
    if st.session_state.pop("path_was_added", False):
        st.session_state["typed_path"] = ""
    with st.form("add_path", border=False), st.container(horizontal=True, gap="xsmall"):
        typed = st.text_input(
            "Path of a folder or archive",
            placeholder="Path of a folder or archive",
            label_visibility="collapsed",
            key="typed_path",
        )
        submitted = st.form_submit_button("Add")
    parts = drop_zone()
    if refusal := st.session_state.pop("refusal", None):
        st.error(markdown(refusal), icon=":material/error:")
    st.caption("Subfolders become classes. Your files are only read, and stay on this computer.")
    if submitted and typed.strip():
        st.session_state["path_was_added"] = _add(partial(add_dataset, typed))
        st.rerun()
    if parts:
        _add(lambda progress: add_files(unbundled(parts), progress=progress))
        finish_drop(parts)
        st.rerun()


def _add(work: Callable[[Progress], Entry]) -> bool:
    try:
        with progress_card() as progress:
            entry = work(progress)
        _index(entry, current.methods())
    except CbirError as error:
        st.session_state["refusal"] = str(error)
        return False
    state.update(dataset=entry.key)
    return True


def _index(entry: Entry, rankers: list[Ranker]) -> None:
    usable = [ranker for ranker in rankers if not ranker.unavailable()]
    start_indexing(current.index(open_listed(entry.key)), usable)


def _offer(offer: Offer, is_listed: bool) -> None:
    key = download_key(offer)
    st.markdown(f"**{markdown(offer.name)}**")
    st.caption(f"{markdown(offer.description)}  \nLicence: {markdown(offer.licence)}.")
    choose = partial(state.update, dataset=key)
    job = find_job(key)
    if job and job.status.active:
        watch(job, f"download_{key}")
    elif is_listed:
        if st.session_state.pop(f"awaits_{key}", False):
            choose()
            st.rerun()
        st.button("Show", key=f"show_{key}", icon=":material/check:", on_click=choose)
    elif offer.can_be_fetched:
        if job and job.status.error:
            st.error(markdown(job.status.error))
        size = f"{max(1, round(offer.size / 1e6)):,} MB"
        if st.button(f"Download {size}", key=f"get_{key}", icon=":material/download:"):
            rankers = current.methods()
            start_job(key, lambda progress: _index(add_download(offer, progress), rankers))
            st.session_state[f"awaits_{key}"] = True
            st.rerun()
    else:
        st.link_button("Get it from its authors", offer.url, icon=":material/open_in_new:")
        st.caption("It has no published checksum. Drop the archive under “Add your own”.")
