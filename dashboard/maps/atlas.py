"""All of a map's thumbnails as one JPEG, which the browser fetches once."""

import contextlib
import io
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image
from streamlit import runtime

from cbir.arrays import Array
from cbir.errors import CollectionChanged
from cbir.images import LOADER_VERSION
from cbir.maps import CollectionMap
from cbir.progress import Progress

_CELL = 96


def atlas_of(maps: CollectionMap, progress: Progress) -> dict[str, Any]:
    """The atlas's address, its grid, and each thumbnail's size within its cell."""
    name = f"{maps.key}/atlas@{LOADER_VERSION}/{_CELL}"
    arrays = maps.collection.derived(name, lambda: _pasted(maps, progress), progress)
    url = runtime.get_instance().media_file_mgr.add(arrays["jpeg"].tobytes(), "image/jpeg", "atlas")
    return {"url": url, "cell": _CELL, "columns": _columns(maps), "sizes": arrays["sizes"].tolist()}


def _columns(maps: CollectionMap) -> int:
    return math.ceil(math.sqrt(len(maps.images)))


def _pasted(maps: CollectionMap, progress: Progress) -> Mapping[str, Array]:
    count, columns = len(maps.images), _columns(maps)
    sheet = Image.new("RGB", (columns * _CELL, math.ceil(count / columns) * _CELL), "grey")
    sizes = np.full((count, 2), _CELL, np.uint8)
    for place, image in enumerate(maps.images.tolist()):
        with contextlib.suppress(CollectionChanged):
            thumbnail = Image.open(io.BytesIO(maps.collection.thumbnail(image)))
            thumbnail.thumbnail((_CELL, _CELL), reducing_gap=1)
            sheet.paste(thumbnail, (place % columns * _CELL, place // columns * _CELL))
            sizes[place] = thumbnail.size
        if place % 100 == 0:
            progress("Gathering thumbnails", place, count)
    jpeg = io.BytesIO()
    sheet.save(jpeg, "JPEG", quality=80)
    return {"jpeg": np.frombuffer(jpeg.getvalue(), np.uint8), "sizes": sizes}
