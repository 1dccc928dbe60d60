"""The menus that choose what is evaluated."""

from collections.abc import Sequence

import streamlit as st

from cbir.methods.base import Ranker

from .. import state
from ..parameters import parameter_widgets
from ..picker.methods import duplicate_and_remove, replace_method
from ..text import distinct, markdown
from .bench import MOST_QUERIES, MOST_SEED, Bench, depths_in


def parameters_menu(rankers: Sequence[Ranker]) -> None:
    """One method's parameters; a changed copy can join the original."""
    menu = st.popover("Parameters", key="parameters-menu", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=340, gap="xsmall"):
        places = range(len(rankers))
        place = min(st.session_state.get("evaluate-tuned", 0), places[-1])
        st.selectbox(
            "Method",
            places,
            format_func=distinct({other: rankers[other].label for other in places}).__getitem__,
            **state.bound("evaluate-tuning", place, _tune),
        )
        ranker = rankers[place]

        def put(*replacements: Ranker) -> None:
            replace_method(rankers, place, replacements)
            _tune(max(0, place + len(replacements) - 1))

        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            duplicate_and_remove(ranker, put)
            if rankers.count(ranker) > 1:
                st.caption("Now change this copy.")
        parameter_widgets(ranker, "evaluate", put)
        if not ranker.parameters():
            st.caption(markdown(f"{ranker.title} has no parameters."))


def protocol_menu(bench: Bench) -> None:
    """The depths, the sample and its seed."""

    def set_depths(text: str) -> None:
        state.update(k=list(map(str, depths_in(text))))

    with st.popover("Protocol"), st.container(width=300):
        depths = ", ".join(map(str, bench.ks))
        st.text_input("Values of k, up to four", **state.bound("evaluate-k", depths, set_depths))
        st.number_input(
            "Queries at most",
            1,
            MOST_QUERIES,
            step=100,
            help="With more labelled pictures than this, a seeded sample is scored.",
            **state.bound("evaluate-sample", bench.queries, lambda n: state.update(sample=n)),
        )
        st.number_input(
            "Seed",
            0,
            MOST_SEED,
            **state.bound("evaluate-seed", bench.seed, lambda seed: state.update(seed=seed)),
        )


def _tune(place: int) -> None:
    st.session_state["evaluate-tuned"] = place
