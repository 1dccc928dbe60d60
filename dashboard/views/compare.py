"""Compare: what does each method return for this query?"""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from cbir.indexing.collection import Collection
from cbir.methods import registry
from cbir.methods.base import Ranker

from .. import current, state
from ..examples import built_in_examples
from ..messages import guard, guarded_callback, progress_card
from ..picker.methods import (
    choose_best,
    choose_methods,
    count_menu,
    method_card,
    methods_menu,
    replace_method,
)
from ..picker.panel import example_queries, page_columns, query_details, query_name, query_panel
from ..results.grid import Row, check_rankable, result_grid, save_as_png
from ..results.readiness import background_slot, slot_of, start_unasked
from ..sharing import share_menu
from ..studio import kept_note, query_studio
from ..text import counted, markdown

_BASELINE = "color_histogram"
_TOPS = (5, 10, 15, 20, 30, 50, 100)


def render() -> None:
    """Draw the page."""
    view, rankers = state.view(), current.methods()
    side, main = page_columns()
    best = current.best()
    listed = [*rankers, best] if best else rankers
    toolbar = main.container(key="toolbar", horizontal=True, vertical_alignment="center")
    # First, so that a method which takes too long to index can be put away again.
    with toolbar:
        _settings(view, rankers, best)
    index = current.index()
    collection = current.collection(rankers, index.dataset)
    source = current.origin(collection)
    query = current.query(collection, source)
    with progress_card() as progress:
        slots = [slot_of(query, ranker, progress) for ranker in rankers]
        if best:
            slots.append(background_slot(index, query, best, progress))

    def noted(row: Row, ranker: Ranker) -> Row:
        if row.ranking is None:
            return row
        return replace(row, note=kept_note(collection, source, ranker, view.top))

    def press(position: int) -> None:
        if start := slots[position].start:
            start()

    tuned = st.session_state.get("tuned_row")
    tuned = tuned if tuned in range(len(listed)) else None
    with main, guard():
        check_rankable(query)
        result_grid(
            query,
            [noted(slot.row, ranker) for slot, ranker in zip(slots, listed, strict=True)],
            key="comparison",
            top=view.top,
            label=current.query_label(collection, source),
            on_row=lambda position: _tune(None if position == tuned else position),
            on_button=press,
            chosen_row=tuned,
        )
    with side, guard():
        if tuned is not None:
            query_panel(collection, source)
            with st.container(key="method-card", border=True, gap="xsmall"):
                _method_card(rankers, best, tuned)
        elif not query_studio(collection, source):
            example_queries(collection, source)
            _remarks(collection, source)
    with toolbar:
        with st.container(key="background-work"):
            start_unasked(slots)
        _exports(collection, source)


def _settings(view: state.View, rankers: Sequence[Ranker], best: Ranker | None) -> None:
    def set_baseline(wanted: bool) -> None:
        others = [ranker for ranker in rankers if ranker.name != _BASELINE]
        choose_methods([*others, registry.method(_BASELINE)] if wanted else others)

    def set_best(wanted: bool) -> None:
        choose_best(None if wanted else "off")

    methods_menu(rankers, "Click a row's name to set its parameters, or to show it twice.")
    count_menu("top", view.top, _TOPS)
    has_baseline = any(ranker.name == _BASELINE for ranker in rankers)
    st.toggle("Histogram baseline", **state.bound("baseline", has_baseline, set_baseline))
    st.toggle("Best", **state.bound("best", best is not None, set_best))


def _exports(collection: Collection, source: current.Origin) -> None:
    def save() -> None:
        about = f"{collection.dataset.name}, {counted(len(collection), 'picture')}"
        lines = [*query_details(collection, source), about]
        query = current.query(collection, source)
        save_as_png("comparison", query, query_name(collection, source), lines)

    st.button("Save as PNG", key="save-png", on_click=guarded_callback(save))
    share_menu(collection, source, "compare")


def _method_card(rankers: Sequence[Ranker], best: Ranker | None, position: int) -> None:
    def put(*replacements: Ranker) -> None:
        replace_method(rankers, position, replacements)
        _tune(position + len(replacements) - 1 if replacements else None)

    def put_best(*replacements: Ranker) -> None:
        choose_best(replacements[0].spec if replacements else "off")
        if len(replacements) > 1:
            choose_methods([*rankers, replacements[1]])

    if best and position == len(rankers):
        method_card(best, "best", put_best, lambda: _tune(None))
    else:
        method_card(rankers[position], str(position), put, lambda: _tune(None))


def _tune(position: int | None) -> None:
    st.session_state["tuned_row"] = position


def _remarks(collection: Collection, source: current.Origin) -> None:
    for example in built_in_examples(collection):
        if source == current.Origin(example.image):
            st.caption(markdown(example.caption))
    if collection.skipped:
        label = f"{counted(len(collection.skipped), 'file')} skipped"
        state.link("datasets", label, icon=":material/warning:")
    if problem := collection.shelf.store.problem:
        st.warning(markdown(problem))
