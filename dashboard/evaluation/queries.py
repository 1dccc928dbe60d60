"""The queries on which a method does best and worst, and on which two disagree."""

from collections.abc import Callable

import streamlit as st

from cbir.arrays import Array
from cbir.evaluation.comparison import Evaluation

from .. import state
from ..picker.strip import picture_strip
from . import controls
from .bench import Bench
from .drawing import heading
from .exports import Offer

_SHOWN = 10


def draw(bench: Bench) -> Offer | None:
    """Draw the section."""
    evaluation = bench.evaluation()
    if not evaluation.scores:
        return None
    with controls.row():
        ranker = controls.method_of("Method", "judged", evaluation.scores)
        others = [other for other in evaluation.scores if other != ranker]
        rival = controls.method_of("Rival", "rival", others) if others else None
        hint = "AP is a query's average precision. Click a picture to open it in Compare."
        st.caption(hint, width="stretch", text_alignment="right")
    ours, order = evaluation[ranker].of("map"), evaluation[ranker].worst_to_best()
    for end, positions in (("Best", order[::-1]), ("Worst", order)):
        heading(f"{end} for {ranker.label}")
        _strip(evaluation, positions, end.lower(), lambda i: f"AP {ours[i]:.2f}")
    if rival is not None:
        theirs, order = evaluation[rival].of("map"), evaluation[ranker].lead_over(evaluation[rival])
        lead = (ours - theirs)[order]
        for key, ahead, behind, positions in (
            ("ahead", ranker, rival, order[lead > 0]),
            ("behind", rival, ranker, order[lead < 0][::-1]),
        ):
            note = f"AP of {ranker.label} : {rival.label}" if len(positions) else "nowhere"
            heading(f"Where {ahead.label} is furthest ahead of {behind.label}", note)
            _strip(evaluation, positions, key, lambda i: f"{ours[i]:.2f} : {theirs[i]:.2f}")
    return Offer(evaluation)


def _strip(evaluation: Evaluation, positions: Array, key: str, text: Callable[[int], str]) -> None:
    collection, shown = evaluation.collection, positions[:_SHOWN].tolist()
    images = evaluation.judgements.queries[shown].tolist()
    picture_strip(
        collection,
        images,
        key=f"queries-{key}",
        columns=_SHOWN,
        captions=[
            f"{text(i)} · {collection.labels[n]}" for i, n in zip(shown, images, strict=True)
        ],
        on_pick=lambda path: state.choose_query(path, "compare"),
    )
