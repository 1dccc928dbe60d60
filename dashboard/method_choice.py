"""Choosing one method, for a page that shows one or two."""

from collections.abc import Callable, Sequence

import streamlit as st

from cbir.methods import registry
from cbir.methods.base import Ranker

from . import state
from .text import distinct


def method_box(
    label: str,
    ranker: Ranker,
    chosen: Sequence[Ranker],
    *,
    key: str,
    on_change: Callable[[Ranker], object],
) -> None:
    """A list of the ``chosen`` methods at their settings, then every other at its defaults."""
    names = {other.name for other in chosen}
    others = [registry.method(name) for name in registry.method_names() if name not in names]
    options = {other.spec: other for other in (*chosen, *others)}
    # A draft stands under its method's entry, so that the list holds still while a slider moves.
    kin = (spec for spec, other in options.items() if other.name == ranker.name)
    shown = ranker.spec if ranker.spec in options else next(kin)
    st.selectbox(
        label,
        list(options),
        format_func=distinct({spec: other.label for spec, other in options.items()}).__getitem__,
        label_visibility="collapsed",
        **state.bound(f"{key}-method", shown, lambda spec: on_change(options[spec])),
    )
