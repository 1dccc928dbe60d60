"""A view as a command that opens it on someone else's copy of the data."""

import shlex
from collections.abc import Mapping

import streamlit as st

from cbir.datasets import readable
from cbir.indexing.collection import Collection

from . import current, state

# Named in another way, or kept on this machine alone.
_NOT_SETTINGS = {"dataset", "query", "methods", "top", "picture", "marks"}


def command(dataset: str, page: str, parameters: Mapping[str, str]) -> str:
    """The ``cbir`` command that opens ``page`` with a URL's ``parameters``."""
    # A name that starts like an option must look like a path.
    words = ["cbir", "serve", f"./{dataset}" if dataset.startswith("-") else dataset]
    if page != "compare":
        words += ["--page", page]
    words += [f"--{name}={parameters[name]}" for name in ("query", "top") if name in parameters]
    for spec in parameters.get("methods", "").split():
        words += ["-m", spec]
    for name, value in parameters.items():
        if name not in _NOT_SETTINGS:
            words += ["--set", f"{name}={value}"]
    return shlex.join(words)


def share_menu(collection: Collection, source: current.Origin, page: str) -> None:
    """A button that opens the view's command."""
    menu = st.popover("Hand out", key="share-menu", on_change="rerun")
    if not menu.open:
        return
    parameters = state.view().for_url()
    if source.image is not None:
        parameters["query"] = collection.paths[source.image]
    with menu, st.container(width=560):
        st.markdown("This command opens the same view on anyone's own copy of the data:")
        st.code(readable(command(collection.dataset.name, page, parameters)), None, wrap_lines=True)
        st.caption(
            "A built-in collection needs nothing more. For any other, run it beside a folder of "
            "that name, or write the folder's path in its place."
        )
        if page == "feedback" and "marks" in parameters:
            st.warning("The marks are not part of the command: save them to a file too.")
        if source.picture is not None:
            st.warning("Your own picture is not part of the command: hand out its file too.")
