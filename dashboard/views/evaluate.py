"""Evaluate: which method is better here, for which class, and do the papers' claims hold?"""

import importlib
from pathlib import Path

import streamlit as st

from cbir.evaluation.judgements import obstacle
from cbir.indexing.collection import Collection
from cbir.methods.base import Ranker

from .. import current, evaluation, state
from ..evaluation import controls
from ..evaluation.bench import Bench
from ..evaluation.exports import export_menu
from ..evaluation.settings import parameters_menu, protocol_menu
from ..messages import guard, progress_card
from ..picker.methods import choose_best, methods_menu
from ..text import markdown

# Each is a module of `evaluation` whose `draw(bench)` returns what can be exported, if anything.
_SECTIONS = ("scores", "classes", "queries", "sweep", "robustness", "feedback", "papers")
_STYLE = Path(evaluation.__file__).with_name("page.css")


def render() -> None:
    """Draw the page."""
    st.html(_STYLE)
    view, rankers = state.view(), current.methods()
    with controls.row():
        sections, menus = st.container(), controls.row(width="content")
    # First, so that a method which takes too long to index can be put away again.
    with menus:
        best_place = st.container(width="content")
        methods_menu(rankers, "The next menu sets its parameters.")
        parameters_menu(rankers)
    collection = current.collection(rankers)
    with best_place:
        best = _best(collection, view)
    # One card for all that follows: a card for each piece of work would shift what is below it.
    with progress_card() as progress:
        bench = Bench(collection, list(dict.fromkeys([*rankers, *best])), view, progress)
        with menus:
            protocol_menu(bench)
        with sections:
            section = _section(collection)
        offer = None
        with st.container(key=f"section-{section}"), guard():
            offer = importlib.import_module(f".{section}", evaluation.__name__).draw(bench)
    with menus:
        export_menu(offer)


def _section(collection: Collection) -> str:
    if reason := obstacle(collection):
        st.markdown(f":material/label_off: {markdown(reason)}")
        return "robustness"
    return controls.segments("Section", "section", {name: name.capitalize() for name in _SECTIONS})


def _best(collection: Collection, view: state.View) -> list[Ranker]:
    """``best`` joins once it is prepared, or when it is asked for; ``best=off`` keeps it out."""
    best = current.best()
    joins = best is not None and (view.get("best") is not None or collection.is_indexed(best))

    def switch(on: bool) -> None:
        choose_best("best" if on else "off")

    st.toggle("Best", **state.bound("evaluate-best", joins, switch))
    return [best] if best and joins else []
