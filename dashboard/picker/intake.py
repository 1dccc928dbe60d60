"""A picture dropped or pasted anywhere on the page becomes the query."""

import base64
from collections.abc import Callable
from pathlib import Path

from cbir.errors import CbirError, ImageError
from cbir.images import load_image

from .. import current, state
from ..components import Component

MAX_SENT_BYTES = 100_000_000

_INTAKE = Component("intake", Path(__file__).with_suffix(".js"), Path(__file__).with_suffix(".css"))


def accept_pictures(on_accepted: Callable[[], object]) -> None:
    """Listen for drops and pastes. It shows nothing until a file is dragged over the page."""

    def received(sent: dict[str, str]) -> None:
        if "uri" not in sent:
            raise CbirError(
                f"{sent['name']} was not read: drop or paste one picture of at most "
                f"{MAX_SENT_BYTES // 10**6} MB. Folders go on the Datasets page."
            )
        use_file(sent["name"], sent_bytes(sent["uri"]))
        on_accepted()

    _INTAKE({"maxBytes": MAX_SENT_BYTES}, key="intake", on_event=received)


def use_file(name: str, content: bytes) -> None:
    """Make a picture file the query."""
    tool = state.view().get("ask")
    try:
        # Left open, the canvas would take the picture for a sketch.
        current.use_as_query(load_image(content), ask=None if tool == "sketch" else tool)
    except ImageError as error:
        raise ImageError(f"Cannot read {name}: {error}") from error


def sent_bytes(data_uri: str) -> bytes:
    """The content of a file that a component sent."""
    return base64.b64decode(data_uri.partition(",")[2])
