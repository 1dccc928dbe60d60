"""What every page has: the bar with the pages and the dataset, and the guard around the rest."""

import functools
import importlib
from pathlib import Path

import streamlit as st

from cbir.plugins import load_plugins

from . import current, state
from .messages import guard, show_notices
from .text import markdown

_PAGES = ("compare", "inspect", "feedback", "evaluate", "map", "learn", "datasets")
# With an entry of ours, Streamlit shows its menu, which holds the switch between light and dark.
_ABOUT = "**CBIR Lab** compares image retrieval methods. Your pictures never leave this machine."
_FOLDER = Path(__file__).parent


def draw() -> None:
    """Draw the frame, and the page that the URL names."""
    st.set_page_config(page_icon=_file("icon.svg"), layout="wide", menu_items={"About": _ABOUT})
    pages = st.session_state["pages"] = {
        name: st.Page(
            functools.partial(_render, name),
            title=f"{name.capitalize()} · CBIR Lab",
            url_path=name,
            default=name == _PAGES[0],
        )
        for name in _PAGES
    }
    page = st.navigation(list(pages.values()), position="hidden")
    if destination := st.session_state.pop("destination", None):
        st.switch_page(pages[destination[0]], query_params=destination[1])
    st.html(f"<style>{_file('frame.css')}</style>")
    # One place for whatever comes and goes, so that the page below it is never rebuilt.
    with st.container(key="alerts"), guard():
        for problem in load_plugins():
            st.error(markdown(problem), icon=":material/extension_off:")
    with st.container(key="bar", horizontal=True, vertical_alignment="center", gap=None), guard():
        _bar(page.url_path or _PAGES[0])
    with guard():
        page.run()
    show_notices()


def _render(name: str) -> None:
    importlib.import_module(f".views.{name}", __package__).render()


def _bar(open_page: str) -> None:
    st.html(f'<span class="cbir-brand" data-page="{open_page}">CBIR Lab</span>', width="content")
    names = current.dataset_names()
    key = st.session_state["shown_dataset"] = current.dataset_key(names)
    for name in _PAGES:
        state.link(name, f"**{name.capitalize()}**" if name == open_page else name.capitalize())
    st.selectbox(
        "Dataset",
        list(names),
        format_func=names.__getitem__,
        label_visibility="collapsed",
        icon=":material/photo_library:",
        width=230,
        **state.bound("dataset", key, lambda chosen: state.update(dataset=chosen)),
    )


@functools.cache
def _file(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")
