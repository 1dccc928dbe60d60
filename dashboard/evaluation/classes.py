"""For which class is a method better, and which classes does it confuse?"""

import numpy as np
import streamlit as st

from cbir.evaluation.comparison import Evaluation
from cbir.evaluation.metrics import higher_is_better, metric_title
from cbir.evaluation.scores import Scores
from cbir.markup import tag

from . import controls
from .bench import Bench
from .drawing import heading, method_name, shaded, show_table
from .exports import Offer

_MOST_ROWS = 40
_MOST_IN_MATRIX = 16
_LISTED_CONFUSIONS = 3
_CONFUSION_DEPTH = 20
_NO_LABEL = "(no label)"


def draw(bench: Bench) -> Offer | None:
    """Draw the section."""
    evaluation = bench.evaluation()
    if not evaluation.scores:
        return None
    # Past a class's size every result is wrong, whatever the method.
    depth = min(_CONFUSION_DEPTH, evaluation.judgements.most_relevant)
    fitting = [f"p@{k}" for k in bench.ks if k <= evaluation.judgements.most_relevant] or ["map"]
    left, right = st.columns(2, gap="medium")
    with left:
        _by_class(evaluation, controls.metric_of(bench, "by", fitting[-1]))
    with right:
        ranker = controls.method_of("Method", "judged", evaluation.scores)
        _matrix(evaluation[ranker], depth)
    _largest_confusions(evaluation, depth)
    return Offer(evaluation)


def _by_class(evaluation: Evaluation, metric: str) -> None:
    means = [scores.by_class(metric) for scores in evaluation.scores.values()]
    values = {name: np.array([mean[name] for mean in means]) for name in means[0]}
    merit = values if higher_is_better(metric) else {name: 1 - row for name, row in values.items()}
    names, note = list(values), "the best of each class is ringed"
    if len(names) > _MOST_ROWS:
        names.sort(key=lambda name: -merit[name].mean())
        note = f"the easiest and hardest {_MOST_ROWS // 2} of {len(names):,}; the export has all"
        del names[_MOST_ROWS // 2 : -_MOST_ROWS // 2]
    head = tag("tr", tag("td"), *(tag("th.upright", method_name(r)) for r in evaluation.scores))
    rows = []
    for name in names:
        best = merit[name].max()
        cells = (
            shaded(f"{value:.2f}", share, f"{value:.4f}", "best" * bool(share == best))
            for value, share in zip(values[name], merit[name], strict=True)
        )
        rows.append(tag("tr", tag("th", name, scope="row", title=name), *cells))
    heading(f"{metric_title(metric)} by class", note)
    show_table("heats", "By class", [head], rows)


def _matrix(scores: Scores, depth: int) -> None:
    shares = {(c.asked, c.found): c.share for c in scores.confusions(depth)}
    asked, note = sorted({name for name, _ in shares}), "a row is a class of query; per cent"
    if len(asked) > _MOST_IN_MATRIX:
        note = f"the {_MOST_IN_MATRIX} most confused of {len(asked):,} classes; per cent"
        pairs = (pair for pair in shares if pair[0] != pair[1])
        confused = [name for pair in pairs for name in pair if name is not None]
        asked = sorted(list(dict.fromkeys([*confused, *asked]))[:_MOST_IN_MATRIX])
    found = [*asked, *([None] if scores.judgements.distractors else [])]
    titles = [name or _NO_LABEL for name in found]
    head = tag("tr", tag("td"), *(tag("th.upright", tag("span", t), title=t) for t in titles))
    rows = []
    for name in asked:
        cells = []
        for other, title in zip(found, titles, strict=True):
            share, right = shares.get((name, other), 0), name == other
            text = f"{100 * share:.0f}" if share > 0.005 else ""
            hint = f"{share:.1%} of the results for {name} are {title}"
            depth_of_color = share if right else min(1, 2.5 * share)
            cells.append(shaded(text, depth_of_color, hint, "best" if right else "wrong"))
        rows.append(tag("tr", tag("th", name, scope="row", title=name), *cells))
    heading(f"What the first {depth} results are", note)
    show_table("heats", "Confusions", [head], rows)


def _largest_confusions(evaluation: Evaluation, depth: int) -> None:
    rows = []
    for ranker, scores in evaluation.scores.items():
        wrong = [c for c in scores.confusions(depth) if c.asked != c.found][:_LISTED_CONFUSIONS]
        cells = (
            tag("td", tag("b", f"{c.share:.0%}"), f" {c.asked} → {c.found or _NO_LABEL}")
            for c in wrong
        )
        rows.append(tag("tr", tag("th", method_name(ranker), scope="row"), *cells))
    heading("Each method's largest confusions", "the class asked for → the class found")
    show_table("pairs", "Largest confusions", [], rows)
