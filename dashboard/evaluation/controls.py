"""Widgets whose value lives in the URL."""

from collections.abc import Iterable, Mapping
from typing import Any

import streamlit as st

from cbir.evaluation.metrics import metric_names, metric_title
from cbir.methods.base import Ranker

from .. import state
from ..text import distinct, markdown
from .bench import Bench


def row(**options: Any) -> Any:
    """A container for controls side by side."""
    return st.container(horizontal=True, vertical_alignment="center", **options)


def box(
    label: str, name: str, titles: Mapping[str, str], chosen: str | None = None, width: int = 240
) -> str:
    """One of ``titles``, kept under ``name``; by default the first."""
    chosen = chosen or state.view().choice(name, list(titles))
    with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
        st.caption(label, width="content")
        st.selectbox(
            label,
            list(titles),
            format_func=distinct(titles).__getitem__,
            label_visibility="collapsed",
            filter_mode=None,
            width=width,
            **_bound(name, chosen),
        )
    return chosen


def segments(label: str, name: str, titles: Mapping[str, str]) -> str:
    """One of a few ``titles``, all in sight."""
    chosen = state.view().choice(name, list(titles))
    st.segmented_control(
        label,
        list(titles),
        format_func=lambda option: markdown(titles[option]),
        required=True,
        label_visibility="collapsed",
        **_bound(name, chosen),
    )
    return chosen


def method_of(label: str, name: str, rankers: Iterable[Ranker]) -> Ranker:
    """One of ``rankers``."""
    by_spec = {ranker.spec: ranker for ranker in rankers}
    return by_spec[box(label, name, {spec: ranker.label for spec, ranker in by_spec.items()})]


def metric_of(bench: Bench, name: str = "metric", default: str = "map") -> str:
    """One of the metrics."""
    titles = {metric: metric_title(metric) for metric in metric_names(bench.ks)}
    return box("Measure", name, titles, bench.metric(name, default), 130)


def _bound(name: str, value: str) -> dict[str, Any]:
    return state.bound(f"evaluate-{name}", value, lambda other: state.update(**{name: other}))
