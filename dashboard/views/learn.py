"""Learn: what should I notice? The URL holds the ``lesson``, and its controls under ``try``."""

import functools
from dataclasses import replace
from typing import Any

import streamlit as st

from cbir.methods import registry

from .. import current, kept, state
from ..lessons import LESSONS
from ..lessons.lesson import Case, Control, Lesson, Outcome
from ..messages import guard, progress_card
from ..panels import draw_panels
from ..results.grid import result_grid
from ..text import markdown


def render() -> None:
    """Draw the page."""
    view = state.view()
    lesson = LESSONS[view.choice("lesson", list(LESSONS))]
    settings = lesson.settings(view.get("try") or "")
    _lesson_bar(lesson)
    side, main = st.columns([27, 73], gap="medium")
    with side:
        st.subheader(lesson.question, anchor=False)
        st.markdown(markdown(lesson.setup))
        for position, control in enumerate(lesson.controls):
            _control(lesson, control, settings, position)
    collection = current.collection(lesson.methods, current.listed(lesson.dataset))
    with progress_card() as progress:
        if lesson.name not in (seen := st.session_state.setdefault("lessons_seen", set())):
            progress("Preparing the experiment", 0, 0)
        outcome = lesson.run(collection, " ".join(settings))
        seen.add(lesson.name)
    with main:
        _experiment(lesson, outcome)
    with side:
        with st.container(key="finding", border=True):
            st.markdown(f"**{markdown(outcome.finding)}**")
        st.markdown(markdown(lesson.moral))
        with st.container(key="lesson-links", horizontal=True), guard():
            _links(lesson, outcome.case)
        st.caption(f"This lesson uses the built-in *{lesson.dataset}* collection.")


def _lesson_bar(lesson: Lesson) -> None:
    def choose(name: str) -> None:
        state.update(**{"lesson": name, "try": None})

    titles = {name: f"{n}\u2002{one.title}" for n, (name, one) in enumerate(LESSONS.items(), 1)}
    st.segmented_control(
        "Lesson",
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **state.bound("lesson", lesson.name, choose),
    )


def _control(lesson: Lesson, control: Control, settings: list[str], position: int) -> None:
    def choose(option: str) -> None:
        now = lesson.settings(state.view().get("try") or "")
        now[position] = option
        state.update(**{"lesson": lesson.name, "try": now})

    buttons = functools.partial(st.segmented_control, required=True, width="stretch")
    widget: Any = st.select_slider if control.slider else buttons
    widget(
        control.label,
        list(control.options),
        format_func=control.options.__getitem__,
        **state.bound(f"try-{lesson.name}-{position}", settings[position], choose),
    )


def _experiment(lesson: Lesson, outcome: Outcome) -> None:
    def search_with(path: str) -> None:
        state.go("compare", **_view_of(lesson, Case(path, outcome.case.inspect)))

    def explain(spec: str, path: str) -> None:
        case = replace(outcome.case, inspect=spec, match=path)
        state.go("inspect", **_view_of(lesson, case))

    draw_panels(outcome.panels, registry.method(outcome.case.inspect), key="lesson-panels")
    if outcome.query is not None:
        result_grid(
            outcome.query,
            outcome.rows,
            key="lesson-results",
            top=outcome.top,
            label=outcome.label,
            on_pick=search_with,
            on_why=explain,
        )


def _links(lesson: Lesson, case: Case) -> None:
    changes = _view_of(lesson, case)
    state.link("compare", "Open in Compare", icon=":material/view_list:", **changes)
    state.link("inspect", "Open in Inspect", icon=":material/search:", **changes)


def _view_of(lesson: Lesson, case: Case) -> dict[str, Any]:
    source = case.source
    return {
        "dataset": lesson.dataset,
        "query": source if isinstance(source, str) else None,
        "picture": None if isinstance(source, str) else kept.keep_picture(source),
        "palette": None,
        "region": case.region,
        "change": case.change,
        "methods": lesson.methods,
        "inspect": case.inspect,
        "match": case.match,
        "view": "why" if case.match else None,
    }
