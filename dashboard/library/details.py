"""One dataset: what it holds, what is indexed, and what can be done with it."""

from functools import partial

import streamlit as st

from cbir.datasets import Dataset, Entry, list_datasets, readable, remove_dataset
from cbir.datasets.builtin import DEFAULT_COLLECTION, credits
from cbir.indexing.index import Index

from .. import current, state
from ..indexing_jobs import indexing_jobs
from ..jobs import stop_jobs
from ..messages import guard, guarded_callback, notify
from ..text import counted, markdown
from . import indexing, labels, sheets
from .blocks import block, table
from .contents import Contents, contents_of


def draw(key: str, name: str) -> None:
    """The view's dataset. One that cannot be opened can still be removed."""
    entry = next((entry for entry in list_datasets() if entry.key == key), None)
    top = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    dataset = None
    with guard():
        dataset = current.dataset()
    with top:
        block("heading", "dataset_heading", name=name, about=_about(entry, dataset))
        _actions(entry, dataset)
    if dataset is not None:
        with st.container(key=f"library_body_{key}", gap=12), guard():
            _body(current.index(dataset), entry is not None and entry.kind == "built-in")


def _about(entry: Entry | None, dataset: Dataset | None) -> str:
    if entry is None:
        return f"{readable(str(dataset.root)) if dataset else ''} (open for this launch only)"
    return {
        "built-in": entry.description,
        "dropped": "A copy of what was dropped here",
        "download": "Downloaded from the catalogue",
    }.get(entry.kind, readable(str(entry.source)))


def _actions(entry: Entry | None, dataset: Dataset | None) -> None:
    if dataset is not None:
        st.button(
            "Clear cache",
            help="Forget its features and thumbnails. No picture is touched.",
            on_click=guarded_callback(partial(_clear, dataset)),
        )
    if entry is not None and entry.kind != "built-in":
        with st.popover("Remove", key=f"remove_{entry.key}"):
            is_copy = entry.kind in ("dropped", "download")
            st.markdown(
                f"This deletes {'the copy kept here, ' * is_copy}its cache and any attached "
                "labels.  \nYour own files stay as they are."
            )
            remove = guarded_callback(partial(_remove, entry, dataset))
            st.button("Remove from the list", type="primary", on_click=remove)
    if dataset is not None and st.button("Search it", type="primary", icon=":material/search:"):
        state.go("compare")


def _clear(dataset: Dataset) -> None:
    stop_jobs(dataset.root)
    current.index(dataset).clear_cache()


def _remove(entry: Entry, dataset: Dataset | None) -> None:
    if dataset is not None:
        _clear(dataset)
    remove_dataset(entry.key)
    state.update(dataset=DEFAULT_COLLECTION)
    notify(f"“{entry.name}” is removed.")


def _body(index: Index, is_built_in: bool) -> None:
    # Read first: a job that ends while the page is drawn must still cause one more drawing.
    jobs = indexing_jobs(index)
    busy = next((job for job in jobs.values() if job.status.active), None)
    cached = index.cache_size()
    contents = contents_of(index, cached > 0)
    collection = contents.collection
    duplicates = collection.duplicates if collection else []
    block("facts", "facts", facts=_facts(contents, cached))
    indexing.method_chips(index, collection)
    with st.container(key=f"library_{'busy' if busy else 'idle'}"):
        indexing.controls(index, collection, jobs, busy)
        for problem in filter(None, (contents.labelling.problem, index.store.problem)):
            st.warning(markdown(problem), icon=":material/warning:")
    pictures, labelled, skipped, copies = st.tabs(["Pictures", "Labels", "Skipped", "Duplicates"])
    with pictures:
        if contents.paths:
            sheets.contact_sheet(contents)
        else:
            st.markdown("There are no pictures here any more. Put some in, or remove the dataset.")
        for line in credits(index.dataset.name) if is_built_in else ():
            st.caption(markdown(line))
    with labelled:
        labels.draw(contents, is_built_in)
    with skipped:
        _skipped(contents)
    with copies:
        if duplicates:
            st.caption("These files are identical, byte for byte. Each stays in the collection.")
            sheets.duplicates_sheet(contents, duplicates)
        else:
            st.markdown("No two files are identical." if collection else "Indexing finds these.")


def _facts(contents: Contents, cached: int) -> list[tuple[str, str]]:
    counts = [counted(len(contents.paths), "picture"), counted(contents.class_count, "class")]
    if unmatched := contents.labelling.unmatched:
        counts.append(counted(len(unmatched), "unmatched label row"))
    if contents.class_count and (unlabelled := dict(contents.groups).get(None)):
        counts.append(f"{len(unlabelled):,} unlabelled")
    if contents.collection is not None:
        copies = sum(len(group) - 1 for group in contents.collection.duplicates)
        counts += [f"{len(contents.skipped):,} skipped", counted(copies, "duplicate")]
    facts = [(name, value) for value, _, name in (count.partition(" ") for count in counts)]
    size = f"{cached / 1e3:.0f} kB" if cached < 1e6 else f"{cached / 1e6:,.1f} MB"
    return [*facts, ("of cache", size)]


def _skipped(contents: Contents) -> None:
    if contents.skipped:
        files = sorted(contents.skipped, key=lambda file: file.path)
        table("skipped", ["File", "Why"], files, lambda f: [readable(f.path), readable(f.reason)])
    if contents.collection is None:
        st.markdown("Indexing finds the files that are damaged or too large.")
    elif not contents.skipped:
        st.markdown("No picture was skipped.")
