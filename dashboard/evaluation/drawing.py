"""Tables and line charts in the page's one style."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from cbir.datasets import readable
from cbir.markup import Markup, tag
from cbir.methods.base import Ranker
from cbir.methods.registry import method_color

from ..text import plotly

_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def method_name(ranker: Ranker) -> Markup:
    """A method's label behind a dot of its colour."""
    return tag("span", tag("i.dot", style=f"background:{method_color(ranker.name)}"), ranker.label)


def shaded(text: str, share: float, hint: str = "", kind: str = "") -> Markup:
    """A cell of a heat map, darker as ``share`` nears 1."""
    kinds = f"td.heat.{kind}" + ".deep" * bool(share > 0.62)
    return tag(kinds, text, style=f"--share:{share:.3f}", title=hint)


def show_table(kind: str, label: str, head: Iterable[Markup], rows: Iterable[Markup]) -> None:
    """Draw rows of ``tag("tr", …)``. ``label`` names the table for a screen reader."""
    table = tag(f"table.{kind}", tag("thead", *head), tag("tbody", *rows), aria_label=label)
    st.html(readable(tag("div.cbir-table", table)))


def heading(title: str, note: str = "") -> None:
    """Above a chart or table. Text is plain."""
    st.html(readable(tag("div.cbir-heading", tag("b", title), tag("span", note))))


def method_curves(x: Sequence[float], curves: Mapping[Ranker, Sequence[float]]) -> Any:
    """A line for each method, in its colour; further settings of one method are dashed."""
    figure = go.Figure()
    seen: list[str] = []
    for ranker, y in curves.items():
        dash = _DASHES[seen.count(ranker.name) % len(_DASHES)]
        line = {"color": method_color(ranker.name), "width": 2.2, "dash": dash}
        figure.add_scatter(x=x, y=y, name=plotly(ranker.label), mode="lines", line=line)
        seen.append(ranker.name)
    return figure


def with_axes(figure: Any, x_title: str, y_title: str) -> Any:
    """Titles, and a hover that lists every line."""
    figure.update_xaxes(title=plotly(x_title), title_standoff=6)
    figure.update_yaxes(title=plotly(y_title), title_standoff=8, hoverformat=".3f")
    return figure.update_layout(hovermode="x unified")
