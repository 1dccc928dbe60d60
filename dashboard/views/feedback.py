"""Feedback: what happens to the weights and the results when I mark images?"""

from collections.abc import Sequence

import streamlit as st

from cbir.feedback.learners import LEARNERS, Learner, Refinement, learner
from cbir.feedback.marks import Marks
from cbir.feedback.rounds import History
from cbir.methods import registry
from cbir.methods.base import Ranker

from .. import current, state
from ..charts import MUTED
from ..indexing_jobs import start_indexing
from ..marking.board import show_board
from ..marking.session import Session, file_menu, open_session, weightiest
from ..messages import guard, guarded_callback, progress_card
from ..picker.methods import count_menu, methods_menu
from ..picker.panel import example_queries, page_columns, query_panel
from ..results.grid import Row, check_rankable, method_row, result_grid
from ..results.readiness import background_slot
from ..sharing import share_menu
from ..text import counted, markdown

_SIDE_BY_SIDE = "all"
_CHOICES = (*LEARNERS, _SIDE_BY_SIDE)
_COUNTS = (10, 20, 30, 50, 100)
_DEFAULT_COUNT = 20


def render() -> None:
    """Draw the page."""
    view, rankers = state.view(), current.methods()
    choice = view.choice("learner", _CHOICES)
    count = view.number("list", _DEFAULT_COUNT, 1, state.MAX_TOP)
    hide_marked = view.get("marked") == "hidden"
    side, main = page_columns()
    toolbar = main.container(key="toolbar", horizontal=True, vertical_alignment="center")
    with toolbar:
        _settings(rankers, choice, count, hide_marked)
    session = open_session(current.collection(rankers))
    with side, guard():
        query_panel(session.collection, session.source)
        example_queries(session.collection, session.source)
    with toolbar:
        file_menu(session)
        share_menu(session.collection, session.source, "feedback")
    with main, guard():
        check_rankable(session.query)
        with st.container(key="obstacles"):
            working = _working(session, rankers)
            names = list(LEARNERS) if choice == _SIDE_BY_SIDE else [choice]
            learners = [learner(name, working) for name in names]
            learners = [one for one in learners if _is_ready(session, one)]
        if choice == _SIDE_BY_SIDE:
            _side_by_side(session, learners, count, hide_marked)
        elif learners:
            show_board(session, learners[0], count, hide_marked)


def _settings(rankers: Sequence[Ranker], choice: str, count: int, hide_marked: bool) -> None:
    st.segmented_control(
        "Learner",
        _CHOICES,
        required=True,
        format_func=lambda name: "Side by side" if name == _SIDE_BY_SIDE else learner(name).title,
        label_visibility="collapsed",
        **state.bound("learner", choice, lambda name: state.update(learner=name)),
    )
    methods_menu(rankers, "Parameters are set on the Compare page.")
    count_menu("list", count, _COUNTS)
    st.toggle(
        "Hide marked",
        **state.bound(
            "hide-marked", hide_marked, lambda hide: state.update(marked="hidden" if hide else None)
        ),
    )


def _working(session: Session, rankers: Sequence[Ranker]) -> list[Ranker]:
    with progress_card() as progress:
        rows = {ranker: method_row(session.query, ranker, progress) for ranker in rankers}
    for row in rows.values():
        if row.ranking is None:
            st.warning(markdown(f"{row.label} is left out. {row.message}"))
    return [ranker for ranker, row in rows.items() if row.ranking is not None]


def _is_ready(session: Session, chosen: Learner) -> bool:
    """Wait for what a learner needs beyond its methods, or say why it must be asked for."""
    index = current.index(session.collection.dataset)
    for ranker in (need for need in chosen.needs if need not in chosen.methods):
        with progress_card() as progress:
            slot = background_slot(index, session.query, ranker, progress)
            if slot.unasked:
                job = start_indexing(index, [ranker])
                while (status := job.wait(0.2)).active:
                    progress(f"{ranker.title}: {status.stage.lower()}", status.done, status.total)
                st.rerun()
        if slot.row.ranking is None:
            st.info(
                f"{chosen.title} feedback builds on {ranker.title}. {markdown(slot.row.message)} "
                "The paper's learners work without it."
            )
            if slot.start:
                st.button(slot.row.button, on_click=guarded_callback(slot.start))
            return False
    return True


def _side_by_side(
    session: Session, learners: Sequence[Learner], count: int, hide_marked: bool
) -> None:
    marks = session.history.draft
    hidden = marks if hide_marked else Marks()

    def row(label: str, refinement: Refinement) -> Row:
        weights = refinement.weights
        return Row(
            label,
            MUTED,
            session.residual(refinement, hidden),
            weightiest(refinement).spec,
            shares=[(r.label, registry.method_color(r.name), float(weights[r])) for r in weights],
        )

    rows = [row("No feedback (equal weights)", session.refinement(learners[-1], History()))]
    for one in reversed(learners):
        rows.append(row(one.title, session.refinement(one, History().refined(marks))))
    st.caption(
        f"Each learner on the same {counted(len(marks), 'mark')}, with its weights as a bar. "
        "Hide the marked pictures to see what it found by itself."
        if marks
        else "Nothing is marked yet. Click the results that are relevant."
    )
    top = min(count, len(session.collection) - len(hidden) - (session.query.member is not None))
    result_grid(
        session.query,
        rows,
        key="learners",
        top=top,
        label=session.label,
        marks=marks,
        on_pick=session.toggle_relevant,
    )
