"""What the tools' components share."""

from pathlib import Path

from ..components import Component

_FOLDER = Path(__file__).parent


def tool_component(name: str) -> Component:
    """The component whose script is ``name.js``."""
    return Component(name, *map(_FOLDER.joinpath, ("live.js", f"{name}.js", "tools.css")))
