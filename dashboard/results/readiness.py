"""Rows that are not ready yet: ``best`` while it is prepared, a method that awaits its model."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable
from weakref import WeakSet

import streamlit as st

from cbir.indexing.index import Index
from cbir.indexing.query import Query
from cbir.methods import registry
from cbir.methods.base import Ranker
from cbir.progress import Progress

from ..indexing_jobs import indexing_job, start_indexing
from ..jobs import Job, find_job, start_job
from ..text import markdown
from .grid import Row, method_row

# Past this, preparing takes many minutes and slows every click meanwhile, so it waits to be asked.
MOST_IMAGES_PREPARED_UNASKED = 10_000
_SECONDS_BETWEEN_LOOKS = 1

_unasked: WeakSet[Job] = WeakSet()


@runtime_checkable
class _Downloads(Protocol):
    def can_download(self) -> bool: ...
    def download(self, progress: Progress) -> object: ...


@dataclass(frozen=True)
class Slot:
    """A row, with the work that would fill it."""

    row: Row
    start: Callable[[], Job] | None = None
    unasked: bool = False
    """Whether to start without waiting for the row's button."""


def slot_of(query: Query, ranker: Ranker, progress: Progress) -> Slot:
    """A method's results; for one whose model is missing, the offer to download it."""
    row = method_row(query, ranker, progress)
    if row.ranking is not None or not (isinstance(ranker, _Downloads) and ranker.can_download()):
        return Slot(row)
    key = ("download", ranker.name)
    start = functools.partial(start_job, key, ranker.download)
    job = find_job(key)
    if job is not None and job.status.active:
        return Slot(replace(row, message="Downloading the model…"), lambda: job, unasked=True)
    message = (job and job.status.error) or row.message
    return Slot(replace(row, message=message, button="Download the model"), start)


def background_slot(index: Index, query: Query, ranker: Ranker, progress: Progress) -> Slot:
    """A method's results if it is indexed; until then a row that says so."""
    collection = query.collection
    if collection.is_indexed(ranker) or collection.failure(ranker):
        return Slot(method_row(query, ranker, progress))
    row = Row(ranker.label, registry.method_color(ranker.name))
    start = functools.partial(start_indexing, index, [ranker])
    status = job.status if (job := indexing_job(index, [ranker])) else None
    if status and status.state in ("failed", "cancelled"):
        message = status.error or "Preparing it was stopped."
        return Slot(replace(row, message=message, button="Try again"), start)
    if (status and status.active) or len(collection) <= MOST_IMAGES_PREPARED_UNASKED:
        message = f"{ranker.title} is being prepared in the background, and will appear here."
        begin = start if status and status.active else functools.partial(_begin_unasked, start)
        return Slot(replace(row, message=message), begin, unasked=True)
    message = f"{ranker.title} needs more features of all {len(collection):,} pictures."
    return Slot(replace(row, message=message, button="Prepare it in the background"), start)


def start_unasked(slots: list[Slot]) -> None:
    """Start the work that needs no asking, show its progress, and redraw when some of it ends."""
    if jobs := {slot.row.label: slot.start() for slot in slots if slot.start and slot.unasked}:
        _watch(jobs)


def withdraw_unasked() -> None:
    """Stop the indexing that nobody asked for. A tab that still shows its row resumes it."""
    while _unasked:
        _unasked.pop().withdraw()


def _begin_unasked(start: Callable[[], Job]) -> Job:
    _unasked.add(job := start())
    return job


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def _watch(jobs: dict[str, Job]) -> None:
    if not all(job.status.active for job in jobs.values()):
        st.rerun()
    st.caption(markdown(" · ".join(f"{label} · {job.status.text}" for label, job in jobs.items())))
