"""Inspect: what does a method see in this picture, and why did it match that one?"""

import contextlib
from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from cbir.errors import MethodError
from cbir.indexing.query import Query
from cbir.inspection import panels_of
from cbir.methods.base import Method, Ranker
from cbir.methods.metrics import METRICS

from .. import current, inspection, state
from ..inspection.settings import just_applied, ranking_settings, settings_panel
from ..inspection.why import filmstrip, why_panels
from ..messages import guard, notify_once, progress_card
from ..panels import draw_panels
from ..picker.panel import page_columns, query_name, query_panel
from ..sharing import share_menu
from ..text import markdown

_VIEWS = {"sees": "What it sees", "why": "Why this match"}
_STYLE = Path(inspection.__file__).with_name("page.css").read_text("utf-8")
_HIGHEST_FOCUS = 10_000_000

_has_drawn: set[tuple[str, str]] = set()


def render() -> None:
    """Draw the page."""
    st.html(f"<style>{_STYLE}</style>")
    chosen = current.methods()
    collection = current.collection([*chosen, *just_applied()])
    source = current.origin(collection)
    query, name = current.query(collection, source), query_name(collection, source)
    ranker = current.method_or(state.view().get("inspect"), chosen[0].spec)
    view = state.view().choice("view", list(_VIEWS))
    ranked_by = ranking_settings(collection, ranker, chosen)
    match = _match(query, ranked_by) if view == "why" else None
    match_path = state.view().get("match") if match is None else collection.paths[match]

    side, main = page_columns()
    with side:
        query_panel(collection, source)
        settings_panel(collection, ranker, chosen, match_path)
    with main:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.segmented_control(
                "View",
                list(_VIEWS),
                format_func=_VIEWS.__getitem__,
                required=True,
                label_visibility="collapsed",
                **state.bound("inspect-view", view, lambda other: state.update(view=other)),
            )
            with st.container(), guard():
                if ranked_by is not None:
                    label = current.query_label(collection, source)
                    draw_panels(
                        [filmstrip(query, ranked_by, label, match, ranker)],
                        ranker,
                        key="results",
                        on_choice=lambda path: state.update(match=path, view="why"),
                    )
        with st.container(key="inspect-summary", horizontal=True, wrap=False):
            st.markdown(markdown(ranker.summary or ranker.title), width="stretch")
            share_menu(collection, source, "inspect")
        with st.container(gap="xsmall"), guard():
            _panels(query, name, ranker, chosen, view, match)
        _formula(ranker)


def _match(query: Query, ranked_by: Ranker | None) -> int | None:
    """The match that the view names, or else the first result."""
    collection = query.collection
    if (path := state.view().get("match")) is not None:
        image = collection.numbers.get(path)
        if image is None:
            notify_once(f"“{path[:200]}” is not in the dataset, so the first result is shown.")
        elif image != query.member:
            return image
    if ranked_by is not None:
        with contextlib.suppress(MethodError):
            return next(iter(query.ranking(ranked_by).top(1).tolist()), None)
    return next((image for image in range(len(collection)) if image != query.member), None)


def _panels(
    query: Query, name: str, ranker: Ranker, chosen: Sequence[Ranker], view: str, match: int | None
) -> None:
    if obstacle := ranker.unavailable():
        st.info(markdown(obstacle))
        return
    if view == "why" and match is None:
        st.info("There is no other picture in this dataset to match. Upload a query, or add more.")
        return
    with progress_card() as progress:
        if (ranker.name, view) not in _has_drawn:
            progress(f"Preparing {ranker.title}", 0, 0)
        if match is None:
            focus = state.view().number("focus", -1, -1, _HIGHEST_FOCUS)
            panels = panels_of(ranker, query.pixels, None if focus < 0 else focus, name)
        else:
            panels = why_panels(query, name, match, ranker, chosen)
        _has_drawn.add((ranker.name, view))
    if match is None:
        draw_panels(panels, ranker, key="panels", on_pick=lambda item: state.update(focus=item))
    else:
        path = query.collection.paths[match]
        draw_panels(
            panels,
            ranker,
            key="panels",
            on_choice=lambda spec: state.update(inspect=spec, match=path, focus=None),
        )
        if not isinstance(ranker, Method) and not query.collection.is_indexed(ranker):
            st.info(markdown(f"{ranker.title} needs the whole collection to explain a match."))
    if failure := query.collection.failure(ranker):
        st.error(markdown(failure), icon=":material/error:")


def _formula(ranker: Ranker) -> None:
    formula = ranker.formula
    if not formula and isinstance(ranker, Method) and type(ranker).distances is Method.distances:
        formula = METRICS[ranker.metric].formula
    if formula or ranker.source:
        with st.container(key="inspect-formula", border=True, gap="xsmall"):
            st.markdown("**Formula and source**")
            if formula:
                st.latex(formula)
            if ranker.source:
                st.caption(markdown(f"Source: {ranker.source}"))
