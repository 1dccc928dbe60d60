"""One look for every Plotly figure, in light and in dark."""

from typing import Any

import streamlit as st

GRID = "rgba(128, 132, 145, 0.18)"
MUTED = "#8a8f98"
ACCENT = "#5558e8"


def show_chart(figure: Any, *, key: str, height: int = 340, **options: Any) -> Any:
    """Draw ``figure``; text follows the page's theme. ``options`` go to ``st.plotly_chart``."""
    defaults = {
        "margin": {"l": 8, "r": 8, "t": 36 if figure.layout.title.text else 8, "b": 8},
        "legend": {"title": {"text": ""}},
        "hoverlabel": {"namelength": -1},
    }
    own = {name: figure.layout[name].to_plotly_json() for name in defaults}
    clear = "rgba(0, 0, 0, 0)"
    figure.update_layout(defaults, height=height, paper_bgcolor=clear, plot_bgcolor=clear)
    figure.update_layout(own)
    figure.update_xaxes(gridcolor=GRID, zerolinecolor=GRID, automargin=True)
    figure.update_yaxes(gridcolor=GRID, zerolinecolor=GRID, automargin=True)
    return st.plotly_chart(figure, key=key, config={"displayModeBar": False}, **options)
