"""Pictures to choose from."""

from collections.abc import Callable, Sequence
from pathlib import Path

from cbir.indexing.collection import Collection

from ..components import Component
from ..results.grid import TILE_FILES, pictures

_STRIP = Component(
    "strip", *TILE_FILES, Path(__file__).with_suffix(".js"), Path(__file__).with_suffix(".css")
)


def picture_strip(
    collection: Collection,
    images: Sequence[int],
    *,
    key: str,
    columns: int = 10,
    on_pick: Callable[[str], object] | None = None,
    title: str = "",
    captions: Sequence[str] = (),
    hints: Sequence[str] = (),
    chosen: int | None = None,
) -> None:
    """Thumbnails in ``columns``; ``on_pick`` gets the path of the one clicked. Text is plain.

    ``captions`` stand under the pictures and ``hints`` show on hover.
    """
    data = {
        "pictures": pictures(collection, images),
        "columns": columns,
        "title": title,
        "captions": list(captions),
        "hints": list(hints),
        "chosen": None if chosen is None else collection.paths[chosen],
    }
    _STRIP(data, key=key, on_event=on_pick)
