"""What is indexed, and the controls of background indexing."""

import contextlib
from collections.abc import Iterable

import streamlit as st

from cbir.errors import CbirError
from cbir.indexing.collection import Collection
from cbir.indexing.index import Index
from cbir.methods import registry
from cbir.methods.base import Ranker

from .. import current
from ..indexing_jobs import start_indexing
from ..jobs import Job
from ..messages import guarded_callback
from ..text import markdown
from ..watching import watch
from .blocks import block


def controls(
    index: Index,
    collection: Collection | None,
    jobs: dict[frozenset[Ranker], Job],
    busy: Job | None,
) -> None:
    """The progress of the ``busy`` job; else a button to start or resume, if work is left."""
    if busy:
        watch(busy, "indexing")
        return
    wanted = [ranker for ranker in current.methods() if not ranker.unavailable()]
    action, message = "Index now", "Not yet indexed for the chosen methods."
    for rankers, job in jobs.items():
        status = job.status
        if status.state != "done" and not _are_indexed(collection, rankers):
            wanted, action = list(rankers), "Try again" if status.error else "Resume"
            reached = f" at {status.done:,} of {status.total:,}" if status.total else ""
            message = status.error or f"Stopped{reached}. What is done is kept."
    if not _are_indexed(collection, wanted):
        with st.container(horizontal=True, vertical_alignment="center"):
            start = guarded_callback(lambda: start_indexing(index, wanted))
            st.button(action, icon=":material/play_arrow:", on_click=start)
            st.markdown(markdown(message))


def method_chips(index: Index, collection: Collection | None) -> None:
    """Every method that can run, ticked if it is indexed; a click indexes it."""
    rankers = {ranker.name: ranker for ranker in _usable_methods()}
    chips = [
        {
            "name": name,
            "title": ranker.title,
            "color": registry.method_color(name),
            "indexed": _are_indexed(collection, [ranker]),
        }
        for name, ranker in rankers.items()
    ]
    block("methods", "indexed", lambda name: start_indexing(index, [rankers[name]]), methods=chips)


def _usable_methods() -> list[Ranker]:
    rankers = []
    for name in registry.method_names():
        with contextlib.suppress(CbirError):
            rankers.append(registry.method(name))
    return [ranker for ranker in rankers if not ranker.unavailable()]


def _are_indexed(collection: Collection | None, rankers: Iterable[Ranker]) -> bool:
    return collection is not None and all(map(collection.is_indexed, rankers))
