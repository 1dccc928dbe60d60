"""One parameter of one method, varied."""

import plotly.graph_objects as go
import streamlit as st

from cbir.evaluation.comparison import Evaluation
from cbir.evaluation.metrics import metric_title
from cbir.evaluation.sweeps import variants
from cbir.methods.base import Ranker
from cbir.methods.registry import method_color

from .. import state
from ..charts import MUTED, show_chart
from ..text import markdown, plotly
from . import controls
from .bench import Bench
from .drawing import heading, with_axes
from .exports import Offer
from .scores import draw_table


def draw(bench: Bench) -> Offer | None:
    """Draw the section. The view's ``sweep`` is ``spec/parameter/values`` once it has been run."""
    tunable = [ranker for ranker in bench.rankers if ranker.parameters()]
    if not tunable:
        st.info("None of these methods has a parameter. Add one that has under Methods.")
        return None
    with controls.row():
        ranker = controls.method_of("Method", "judged", tunable)
        declared = {parameter.name: parameter for parameter in ranker.parameters()}
        titles = {name: name.replace("_", " ").capitalize() for name in declared}
        name = controls.box("Parameter", "swept", titles, width=170)
        subject, ran = f"{ranker.spec}/{name}/", bench.view.get("sweep") or ""
        values = ran.removeprefix(subject) if ran.startswith(subject) else None
        suggested = ", ".join(_value(variant, name) for variant in variants(ranker, name))
        with st.form(f"sweep-{subject}", border=False, width="content"), controls.row():
            typed = st.text_input(
                "Values", values or suggested, label_visibility="collapsed", width=290
            )
            if st.form_submit_button("Run the sweep", type="primary"):
                state.update(sweep=subject + (typed.strip() or suggested))
                st.rerun()
        metric = controls.metric_of(bench)
    if values is None:
        cost = "changes only the distance" if declared[name].matching else "is indexed once"
        text = f"{declared[name].help.rstrip('.') or titles[name]}. Each value {cost}, then scored."
        st.info(markdown(f"{text} Edit the values if you like, and run the sweep."))
        return None
    evaluation = bench.evaluation(variants(ranker, name, values.replace(",", " ").split()))
    if not evaluation.scores:
        return None
    baseline = ranker if ranker in evaluation.scores else next(iter(evaluation.scores))
    note = "with 95% intervals" + "; the present setting is ringed" * (baseline == ranker)
    heading(f"{ranker.title}: {metric_title(metric)} against {titles[name].lower()}", note)
    _chart(evaluation, ranker, name, metric)
    draw_table(bench, evaluation, baseline, metric)
    return Offer(evaluation, baseline, metric)


def _chart(evaluation: Evaluation, present: Ranker, name: str, metric: str) -> None:
    swept = list(evaluation.scores)
    numeric = type(present.settings[name]) in (int, float)
    x = [ranker.settings[name] if numeric else n for n, ranker in enumerate(swept)]
    y = [evaluation[ranker][metric] for ranker in swept]
    bounds = [evaluation.intervals[ranker][metric] for ranker in swept]
    figure = go.Figure()
    figure.add_scatter(
        x=x,
        y=y,
        name=metric_title(metric),
        mode="lines+markers" if numeric else "markers",
        marker={"size": 9, "color": method_color(present.name)},
        error_y={
            "array": [high - mean for mean, (_, high) in zip(y, bounds, strict=True)],
            "arrayminus": [mean - low for mean, (low, _) in zip(y, bounds, strict=True)],
            "thickness": 1.2,
        },
    )
    if present in swept:
        ring = {"size": 21, "symbol": "circle-open", "color": MUTED, "line_width": 2}
        at = swept.index(present)
        figure.add_scatter(x=[x[at]], y=[y[at]], mode="markers", marker=ring, hoverinfo="skip")
    figure.update_xaxes(tickvals=x, ticktext=[plotly(_value(ranker, name)) for ranker in swept])
    with_axes(figure, name.replace("_", " "), metric_title(metric)).update_layout(showlegend=False)
    show_chart(figure, key="sweep-chart", height=300)


def _value(ranker: Ranker, name: str) -> str:
    value = ranker.settings[name]
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")
