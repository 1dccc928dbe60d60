"""What rounds of marks from a simulated user do for each learner."""

import dataclasses
import functools

import plotly.graph_objects as go
import streamlit as st

from cbir.evaluation.defaults import FEEDBACK_QUERIES, FEEDBACK_ROUNDS
from cbir.evaluation.metrics import metric_title
from cbir.evaluation.simulation import Simulation, simulate_feedback
from cbir.feedback.learners import LEARNERS, learner
from cbir.markup import Markup, tag
from cbir.progress import Progress

from .. import state
from ..charts import ACCENT, show_chart
from ..text import markdown
from . import controls
from .bench import LARGE_COLLECTION, Bench, show_failures
from .drawing import heading, show_table, with_axes
from .exports import Offer

_USERS = {"top": "Marks the top 20, right or wrong", "paper": "Marks 10 relevant of the top 50"}
_ROUNDS = ("1", "2", "3", "5", "10")
_COLORS = {"learned": ACCENT, "proportional": "#12a5a5", "winner": "#d99a00"}
_LISTS = {
    "full": ("The full list", "marked pictures stay in it"),
    "residual": (
        "The residual list",
        "without marked pictures; dotted: the first search, likewise",
    ),
}


def draw(bench: Bench) -> Offer | None:
    """Draw the section."""
    methods = [ranker for ranker in bench.rankers if ranker.name != "best"] or bench.rankers
    titles = {name: learner(name, methods).title for name in LEARNERS}
    # `learned` needs `best`, which takes many minutes to prepare for a large collection.
    usual = [n for n in LEARNERS if n != "learned" or len(bench.collection) <= LARGE_COLLECTION]
    names = [
        name for name in LEARNERS if name in (bench.view.get("learners") or "").split()
    ] or usual
    with controls.row():
        st.pills(
            "Learners",
            list(titles),
            selection_mode="multi",
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            **state.bound("evaluate-learners", names, lambda chosen: state.update(learners=chosen)),
        )
        user = controls.box("User", "user", _USERS, width=280)
        chosen = bench.view.choice("rounds", [str(FEEDBACK_ROUNDS), *_ROUNDS])
        rounds = int(controls.box("Rounds", "rounds", {n: n for n in _ROUNDS}, chosen, 80))
        metric = controls.metric_of(bench)

    def simulate(name: str, progress: Progress) -> Simulation:
        return simulate_feedback(
            bench.collection,
            methods,
            learners=[name],
            rounds=rounds,
            user=user,
            ks=bench.ks,
            queries=bench.queries if bench.view.get("sample") else FEEDBACK_QUERIES,
            seed=bench.seed,
            progress=progress,
        )

    settings = (user, rounds, bench.view.get("sample"), *((r, r.unavailable()) for r in methods))
    parts = [bench.remembered((n, settings), functools.partial(simulate, n)) for n in names]
    result = dataclasses.replace(
        parts[0],
        values={name: values for part in parts for name, values in part.values.items()},
        failures={name: why for part in parts for name, why in part.failures.items()},
    )
    show_failures(result.failures)
    if not result.values:
        return None
    for column, (listed, words) in zip(st.columns(2, gap="medium"), _LISTS.items(), strict=True):
        with column:
            heading(*words)
            _chart(result, titles, metric, listed)
            _table(result, titles, metric, listed)
    st.caption(
        markdown(
            f"{result.protocol} Round 0 is each learner's own search before any mark; the small "
            "figure is the gain over that search."
        )
    )
    return Offer(result)


def _chart(result: Simulation, titles: dict[str, str], metric: str, listed: str) -> None:
    figure = go.Figure()
    for name in result.values:
        line = {"color": _COLORS[name], "width": 2.4}
        y = result.means(name, metric, listed)
        figure.add_scatter(y=y, name=titles[name], mode="lines+markers", line=line)
        if listed == "residual":
            figure.add_scatter(
                y=result.means(name, metric, "residual_unrefined"),
                name=f"{titles[name]}, first search",
                mode="lines",
                line=line | {"dash": "dot", "width": 1.5},
            )
    with_axes(figure, "round", metric_title(metric)).update_layout(showlegend=False, xaxis_dtick=1)
    show_chart(figure, key=f"feedback-{listed}", height=330)


def _table(result: Simulation, titles: dict[str, str], metric: str, listed: str) -> None:
    head = tag("tr", tag("th", "Round"), *(tag("th", str(n)) for n in range(result.rounds + 1)))
    rows = []
    for name in result.values:
        dot = tag("i.dot", style=f"background:{_COLORS[name]}")
        means = result.means(name, metric, listed)
        unrefined = means[:1] * len(means)
        if listed == "residual":
            unrefined = result.means(name, metric, "residual_unrefined")
        cells = map(_cell, means, unrefined, result.scored(name, listed))
        rows.append(tag("tr", tag("th", dot, titles[name], scope="row"), *cells))
    show_table("scores", _LISTS[listed][0], [head], rows)


def _cell(mean: float | None, unrefined: float | None, queries: int) -> Markup:
    if mean is None or unrefined is None:
        return tag("td", "–", title="Nothing is left to find")
    gain = f"{mean - unrefined:+.3f}".replace("-", "−") if mean != unrefined else "±0"
    return tag("td", f"{mean:.3f}", tag("small", gain), title=f"Over {queries:,} queries")
