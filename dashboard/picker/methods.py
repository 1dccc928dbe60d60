"""Choosing the methods, their parameters and the number of results."""

from collections.abc import Callable, Sequence

import streamlit as st

from cbir.methods import registry
from cbir.methods.base import Ranker

from .. import state
from ..messages import notify
from ..parameters import parameter_widgets
from ..results.readiness import withdraw_unasked
from ..text import counted, distinct, markdown


def choose_methods(rankers: Sequence[Ranker]) -> None:
    """Make these the view's methods."""
    if not rankers:
        notify("At least one method must stay.")
    elif len(rankers) > state.MAX_METHODS:
        notify(f"At most {state.MAX_METHODS} methods can be shown at once.")
    else:
        state.update(methods=[ranker.spec for ranker in rankers])


def replace_method(rankers: Sequence[Ranker], place: int, replacements: Sequence[Ranker]) -> None:
    """Put any number of methods in the place of one of the view's."""
    choose_methods([*rankers[:place], *replacements, *rankers[place + 1 :]])


def choose_best(setting: str | None) -> None:
    """Set Best to a spec, ``off`` or its default, and stop preparing the one that it was."""
    withdraw_unasked()
    state.update(best=setting)


def methods_menu(rankers: Sequence[Ranker], hint: str) -> None:
    """A button that opens the list of every method but ``best``, which has its own place."""
    menu = st.popover(f"Methods · {len(rankers)}", key="methods-menu", on_change="rerun")
    if not menu.open:
        return
    chosen = list(dict.fromkeys(ranker.name for ranker in rankers))
    names = [name for name in registry.method_names() if name != "best" or name in chosen]
    titles = distinct({name: registry.method(name).title for name in names})

    def change(wanted: list[str]) -> None:
        added = [registry.method(name) for name in wanted if name not in chosen]
        choose_methods([ranker for ranker in rankers if ranker.name in wanted] + added)

    with menu, st.container(width=560):
        st.pills(
            "Methods",
            names,
            selection_mode="multi",
            format_func=lambda name: markdown(titles[name]),
            label_visibility="collapsed",
            **state.bound("methods", chosen, change),
        )
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            st.caption(f"A method is indexed when it is first chosen.  \n{hint}", width=400)
            st.button("The seven", on_click=lambda: state.update(methods=None))


def count_menu(name: str, count: int, offered: Sequence[int]) -> None:
    """The number of results, which the URL holds under ``name``."""
    st.selectbox(
        "Results",
        sorted({*offered, count}),
        format_func=lambda number: counted(number, "result"),
        label_visibility="collapsed",
        filter_mode=None,
        width=118,
        **state.bound(name, count, lambda chosen: state.update(**{name: chosen})),
    )


def method_card(
    ranker: Ranker, key: str, put: Callable[..., None], close: Callable[[], None]
) -> None:
    """What a method is, and its parameters. ``put`` gets the rankers that take its place."""
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        title, summary = markdown(ranker.title), markdown(ranker.summary)
        st.markdown(f"**{title}**", help=summary or None, width="stretch")
        st.button("Done", type="tertiary", on_click=close)
    with st.container(key="method-parameters", gap="xsmall"):
        parameter_widgets(ranker, f"method-{key}", put)
        if not ranker.parameters():
            st.caption(f"{summary} It has no parameters.")
    with st.container(horizontal=True, wrap=False, gap="xxsmall"):
        duplicate_and_remove(ranker, put)


def duplicate_and_remove(ranker: Ranker, put: Callable[..., None]) -> None:
    """The two buttons. ``put`` gets the rankers that take this one's place."""
    if ranker.parameters():
        copy_help = "Add a second row, to compare two settings"
        st.button("Duplicate", help=copy_help, on_click=put, args=(ranker, ranker))
    st.button("Remove", on_click=put)
