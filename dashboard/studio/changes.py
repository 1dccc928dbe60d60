"""The query changed live."""

from dataclasses import replace
from typing import Any

from cbir.alterations import ALTERATIONS, format_alterations, parse_alterations

from .. import current, state
from .tool import tool_component

_TOOL = tool_component("changes")
# Sliders are short, so they leave out the ends that show nothing new.
_SLIDERS = {
    **ALTERATIONS,
    "rotate": replace(ALTERATIONS["rotate"], low=-180, high=180, step=5),
    "shuffle": replace(ALTERATIONS["shuffle"], high=16, unit=""),
    "jpeg": replace(ALTERATIONS["jpeg"], title="JPEG"),
}


def draw(source: current.Origin) -> None:
    """A slider for each kind of change."""

    def changed(sent: dict[str, Any]) -> None:
        state.update(change=format_alterations(sent["value"]))

    amounts = dict(parse_alterations(source.change or ""))
    shown = ("name", "title", "unit", "low", "high", "step", "neutral", "help", "is_switch")
    sliders = [
        {field: getattr(slider, field) for field in shown}
        | {"amount": amounts.get(name, slider.neutral)}
        for name, slider in _SLIDERS.items()
    ]
    _TOOL({"sliders": sliders}, key="changes-tool", on_event=changed)
