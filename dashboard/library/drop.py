"""A place to drop pictures, folders or an archive.

Streamlit's uploader forgets the folders that files were in, which are their classes. So the
script bundles a drop, and a hidden uploader carries the bundle in parts.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from cbir.errors import CbirError

from ..components import Component

MAX_DROP_BYTES = 1_000_000_000
MAX_DROP_FILES = 20_000

_ZONE = Component("drop", Path(__file__).with_suffix(".js"), Path(__file__).with_suffix(".css"))


def drop_zone() -> list[UploadedFile]:
    """Draw the zone, and return the parts of a drop that has arrived."""
    round_number = st.session_state.get("drop_round", 0)
    limits = {"maxBytes": MAX_DROP_BYTES, "maxFiles": MAX_DROP_FILES}
    _ZONE({"round": round_number, **limits}, key="drop_zone")
    with st.container(key="drop_carrier"):
        return st.file_uploader("Drop", accept_multiple_files=True, key=f"drop_{round_number}")


def unbundled(parts: Sequence[UploadedFile]) -> list[tuple[str, memoryview]]:
    """Each file's name and content. A bundle is a line of JSON, then the contents end to end."""
    bundle = b"".join(part.getvalue() for part in sorted(parts, key=lambda part: int(part.name)))
    start = bundle.find(b"\n") + 1
    files = []
    for name, size in json.loads(bundle[:start]) if bundle.startswith(b"[[") else ():
        files.append((name, memoryview(bundle)[start : start + size]))
        start += size
    if start != len(bundle):
        raise CbirError("Only a part of the drop arrived. Drop it again.")
    return files


def finish_drop(parts: Sequence[UploadedFile]) -> None:
    """Ready the zone for another drop, and free this one's memory, which Streamlit would keep."""
    st.session_state["drop_round"] = st.session_state.get("drop_round", 0) + 1
    if context := get_script_run_ctx():
        for part in parts:
            context.uploaded_file_mgr.remove_file(context.session_id, part.file_id)  # type: ignore[attr-defined]
