"""Streamlit components, each made of its own JavaScript and CSS files."""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from ..messages import guarded_callback

_SHARED = [Path(__file__).with_name(name) for name in ("base.js", "base.css")]
_RELATIVE_IMPORT = re.compile(r'^import\s[^;]*?from\s+"\.[^"]*";?$', re.MULTILINE)


class Component:
    """``files``, or a folder's, joined into one module after ``base.js`` and ``base.css``.

    Imports between the files are dropped, so their top-level names must differ. The default
    export reports to Python with ``setTriggerValue("event", value)``. Nothing is sanitised:
    put users' text in ``textContent``.
    """

    def __init__(self, name: str, *files: Path) -> None:
        self._name = name
        self._files = _SHARED + [
            file for path in files for file in (sorted(path.iterdir()) if path.is_dir() else [path])
        ]

    def __call__(
        self, data: Any, *, key: str, on_event: Callable[[Any], object] | None = None
    ) -> Any:
        """Draw it, and return the event that caused this run, if any.

        ``on_event`` gets the event before the page runs, so it can change the view at no cost.
        """

        def deliver() -> None:
            if on_event and (event := st.session_state[key].get("event")) is not None:
                on_event(event)

        return self._mount(key=key, data=data, on_event_change=guarded_callback(deliver)).event

    @functools.cached_property
    def _mount(self) -> Any:
        script = _RELATIVE_IMPORT.sub("", self._joined(".js"))
        return st.components.v2.component(f"cbir_{self._name}", js=script, css=self._joined(".css"))

    def _joined(self, suffix: str) -> str:
        return "\n".join(file.read_text("utf-8") for file in self._files if file.suffix == suffix)
