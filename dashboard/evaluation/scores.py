"""Which method is better: the table, and the two precision curves."""

import streamlit as st

from cbir.evaluation.comparison import Difference, Evaluation
from cbir.evaluation.metrics import RECALL_LEVELS, higher_is_better, metric_title
from cbir.evaluation.significance import p_words
from cbir.markup import Markup, tag
from cbir.methods.base import Ranker
from cbir.methods.registry import method_color

from ..charts import MUTED, show_chart
from ..text import markdown
from . import controls
from .bench import Bench
from .drawing import heading, method_curves, method_name, show_table, with_axes
from .exports import Offer

_COSTS = {
    "Extract": "Median time for one decoded picture",
    "Search": "Median time to rank the whole collection for one query",
    "Bytes": "Stored for each picture",
}


def draw(bench: Bench) -> Offer | None:
    """Draw the section."""
    evaluation = bench.evaluation()
    if not evaluation.scores:
        return None
    with controls.row():
        metric = controls.metric_of(bench)
        baseline = controls.method_of("Test against", "against", evaluation.scores)
        st.caption(
            markdown(evaluation.judgements.protocol), width="stretch", text_alignment="right"
        )
    draw_table(bench, evaluation, baseline, metric)
    _curves(evaluation)
    return Offer(evaluation, baseline, metric)


def draw_table(bench: Bench, evaluation: Evaluation, baseline: Ranker, metric: str) -> None:
    """Every metric with its interval, the paired test of one, and the costs."""
    key = ("tests", tuple(evaluation.scores), baseline, metric)
    tests = bench.remembered(key, lambda _: evaluation.against(baseline, metric))
    best = {name: evaluation[evaluation.leader(name)][name] for name in evaluation.metrics}
    ends = [end for bounds in evaluation.intervals.values() for end in bounds[metric]]
    title = metric_title(metric)
    head = tag(
        "tr",
        tag("th", "Method"),
        tag("th.plot", f"{title}, with its 95% interval"),
        tag("th", "Difference", title=f"In {title}: a paired randomisation test, Holm-corrected"),
        *(tag("th", metric_title(name), " ↓" * (not higher_is_better(name))) for name in best),
        *(tag("th", name, title=hint) for name, hint in _COSTS.items()),
    )
    rows = []
    for ranker, scores in evaluation.scores.items():
        intervals, costs = evaluation.intervals[ranker], evaluation.costs[ranker]
        low, high = intervals[metric]
        figures = (
            tag(
                "td.best" if scores[name] == best[name] else "td",
                f"{scores[name]:.3f}",
                tag("small", "–".join(f"{end:.3f}".lstrip("0") for end in intervals[name])),
            )
            for name in best
        )
        rows.append(
            tag(
                "tr",
                tag("th", method_name(ranker), scope="row"),
                _interval(ranker, (low, scores[metric], high), min(ends), max(ends)),
                _difference(tests.get(ranker), higher_is_better(metric)),
                *figures,
                tag("td.cost", f"{costs.extract_ms:.2f} ms"),
                tag("td.cost", f"{costs.search_ms:.2f} ms"),
                tag("td.cost", f"{costs.bytes_per_image:,.0f}"),
            )
        )
    show_table("scores", "Scores", [head], rows)


def _interval(ranker: Ranker, values: tuple[float, ...], start: float, stop: float) -> Markup:
    low, mean, high = ((value - start) / (stop - start or 1) for value in values)
    bar = tag("i.range", style=f"left:{low:.1%};right:{1 - high:.1%}")
    point = tag("i.mean", style=f"left:{mean:.1%}")
    return tag("td.plot", tag("div", bar, point, style=f"color:{method_color(ranker.name)}"))


def _difference(test: Difference | None, higher: bool) -> Markup:
    if test is None:
        return tag("td.level", "baseline")
    better = (test.mean > 0) == higher
    kind, sign = (
        ("level", "≈") if not test.significant else ("up", "▲") if better else ("down", "▼")
    )
    text = f"{sign} {test.mean:+.3f}".replace("-", "−")
    return tag(f"td.{kind}", text, tag("small", p_words(test.p)))


def _curves(evaluation: Evaluation) -> None:
    by_k = {r: scores.precision_by_k.tolist() for r, scores in evaluation.scores.items()}
    by_recall = {r: scores.precision_by_recall.tolist() for r, scores in evaluation.scores.items()}
    depths = range(1, max(map(len, by_k.values())) + 1)
    chance = evaluation.judgements.chance
    left, right = st.columns([5, 6], gap="medium")
    for column, x_title, note, figure in (
        (left, "k", "in the first k results", method_curves(list(depths), by_k)),
        (right, "recall", "interpolated", method_curves(RECALL_LEVELS.tolist(), by_recall)),
    ):
        figure.add_hline(chance, line={"color": MUTED, "width": 1, "dash": "dot"})
        figure.add_annotation(
            text="chance", xref="paper", x=0, y=chance, yshift=9, showarrow=False, font_color=MUTED
        )
        figure.update_layout(showlegend=column is right, yaxis_rangemode="tozero")
        with column:
            heading(f"Precision against {x_title}", note)
            show_chart(with_axes(figure, x_title, "precision"), key=f"by-{x_title}", height=310)
