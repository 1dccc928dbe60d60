"""Panels as the JSON that the component draws."""

import base64
import dataclasses
import io
import math
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PIL import Image

from cbir.arrays import Array, Pixels, as_pixels
from cbir.datasets import readable
from cbir.errors import CbirError
from cbir.images import LONGEST_SIDE
from cbir.methods import panels as library
from cbir.methods.panels import Bars, Curves, HeatMap, Overlay, Panel, Points3D, Swatches, Tiles

from ..thumbnails import pixels_uri
from . import kinds

MOST_BARS = 4096
_MOST_NUMBERS = 300_000
_MOST_PNG_PIXELS = 128 * 128


def encoded(panels: Sequence[Panel], picks: bool = False) -> dict[str, Any]:
    """``pictures`` holds each distinct picture once; ``panels`` refer to them by position."""
    encoder = _Encoder()
    counts = {_item_count(panel) for panel in panels if getattr(panel, "pickable", False)}
    twins = [panel.twin for panel in panels if isinstance(panel, kinds.Terms)]
    described = []
    for panel in panels:
        fields = encoder.fields(_thinned(panel))
        shares_items = _shares_items(panel, counts)
        fields.update(linked=shares_items or panel in twins, picks=picks and shares_items)
        described.append(fields)
    return {"panels": described, "pictures": encoder.pictures}


class _Encoder:
    def __init__(self) -> None:
        self.pictures: list[str] = []
        self._positions: dict[int, int] = {}

    def fields(self, panel: Panel) -> dict[str, Any]:
        names = {field.name for field in dataclasses.fields(panel)} - {"feature", "twin"}
        values = {name: self._field(name, getattr(panel, name)) for name in sorted(names)}
        return {"kind": _kind(panel), **values}

    def _field(self, name: str, value: Any) -> Any:
        if value is None:
            return None
        if isinstance(value, Panel):
            return self.fields(value)
        match name:
            case "pixels":
                return self._picture(value)
            case "pictures":
                return list(map(self._picture, value))
            case "colors":
                rgb = np.clip(value, 0, 255).astype(np.uint8).reshape(-1, 3)
                return ["#" + code for code in rgb.tobytes().hex(" ", 3).split()]
            case "regions":
                return _packed(np.asarray(value))
            case "labels" | "row_labels" | "column_labels" | "details":
                return [readable(str(label)) for label in value]
        return _plain(value)

    def _picture(self, pixels: Pixels) -> int:
        if id(pixels) not in self._positions:
            self._positions[id(pixels)] = len(self.pictures)
            self.pictures.append(_picture_uri(as_pixels(pixels)))
        return self._positions[id(pixels)]


def _kind(panel: Panel) -> str:
    drawable = (library.__name__, kinds.__name__)
    return next(kind.__name__ for kind in type(panel).__mro__ if kind.__module__ in drawable)


def _plain(value: Any) -> Any:
    """Numbers to seven figures, with None for what JSON cannot hold."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > _MOST_NUMBERS:
            raise CbirError(
                f"A panel holds {value.size:,} numbers; the limit is {_MOST_NUMBERS:,}."
            )
        return value.tolist() if value.dtype.kind in "iu" else _plain(value.tolist())
    if isinstance(value, float):
        return float(f"{value:.7g}") if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(name): _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return list(map(_plain, value))
    return value


def _picture_uri(pixels: Pixels) -> str:
    """Lossless where single pixels or flat colours are the point; a photo is a JPEG."""
    image = Image.fromarray(pixels)
    if image.width * image.height > _MOST_PNG_PIXELS and image.getcolors(100) is None:
        return pixels_uri(pixels, LONGEST_SIDE)
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def _packed(regions: Array) -> dict[str, Any]:
    cells = np.maximum(regions.astype(np.int32) + 1, 0)
    cells = cells.astype(np.min_scalar_type(cells.max()).newbyteorder("<"))
    rows, columns = cells.shape
    packed = base64.b64encode(zlib.compress(cells.tobytes(), 1)).decode()
    return {"rows": rows, "columns": columns, "bytes": cells.itemsize, "packed": packed}


def _thinned(panel: Panel) -> Panel:
    """More bars than a screen has pixels: the tallest of each run stands for it."""
    if not isinstance(panel, Bars) or (count := len(panel.values)) <= MOST_BARS:
        return panel
    run = math.ceil(count / MOST_BARS)
    heights = np.pad(np.abs(np.asarray(panel.values, float)), (0, -count % run)).reshape(-1, run)
    kept = heights.argmax(axis=1) + run * np.arange(len(heights))
    return dataclasses.replace(
        panel,
        values=np.asarray(panel.values)[kept],
        opposite=None if panel.opposite is None else np.asarray(panel.opposite)[kept],
        colors=None if panel.colors is None else np.asarray(panel.colors)[kept],
        labels=[panel.labels[bar] if len(panel.labels) else str(bar) for bar in kept],
        marks={name: at / run for name, at in panel.marks.items()},
        caption=f"{panel.caption} Of {count:,} bars, the tallest in every {run} is drawn.".strip(),
        pickable=False,
        focus=None,
    )


def _item_count(panel: Panel) -> int:
    match panel:
        case Overlay():
            return int(np.max(panel.regions)) + 1
        case Bars() | HeatMap():
            return int(np.size(panel.values))
        case Swatches():
            return len(panel.sizes)
        case Tiles():
            return len(panel.pictures)
    return 0


def _shares_items(panel: Panel, pickable_counts: set[int]) -> bool:
    match panel:
        case Points3D():
            return panel.groups is not None and bool(pickable_counts)
        case Curves():
            return len(panel.values) in pickable_counts
        case Bars():
            return panel.pickable and len(panel.values) <= MOST_BARS
    return bool(getattr(panel, "pickable", False))
