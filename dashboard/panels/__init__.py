"""Draws the panels of ``cbir.methods.panels``, so that no page knows any one method."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from cbir.methods.base import Ranker
from cbir.methods.panels import Panel
from cbir.methods.registry import method_color

from ..components import Component
from .encoding import encoded
from .kinds import terms_of

__all__ = ["draw_panels", "terms_of"]

_FOLDER = Path(__file__).parent
_component = Component("panels", _FOLDER.with_name("drawing"), _FOLDER)


def draw_panels(
    panels: Sequence[Panel],
    ranker: Ranker,
    *,
    key: str,
    on_pick: Callable[[int | None], object] | None = None,
    on_choice: Callable[[str], object] | None = None,
) -> None:
    """Draw ``panels`` in the ranker's colour.

    ``on_pick`` gets the item chosen in a pickable panel, or None once it is let go; ``on_choice``
    gets the spec or path chosen in ``Standings`` or a ``Filmstrip``.
    """

    def deliver(event: dict[str, Any]) -> None:
        if on_pick and "item" in event:
            on_pick(None if event["item"] is None else int(event["item"]))
        if on_choice and "choice" in event:
            on_choice(str(event["choice"]))

    data = encoded(panels, picks=on_pick is not None)
    data.update(accent=method_color(ranker.name), spec=ranker.spec)
    _component(data, key=key, on_event=deliver)
