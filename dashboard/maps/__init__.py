"""Draws layouts of one collection side by side, with linked hover and selection."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cbir.datasets import readable
from cbir.indexing.query import Query
from cbir.maps import CollectionMap, Layout
from cbir.methods.base import Ranker
from cbir.methods.registry import method_color

from ..components import Component
from ..thumbnails import pixels_uri, thumbnail_uri

_FOLDER = Path(__file__).parent
_component = Component("maps", _FOLDER.with_name("drawing"), _FOLDER)


def draw_maps(
    maps: CollectionMap,
    layouts: Sequence[tuple[Ranker, Layout]],
    query: Query,
    *,
    atlas: Mapping[str, Any],
    top: int,
    thumbnails: bool,
    note: str,
    on_query: Callable[[str], object],
) -> None:
    """Mark the query and its ``top`` results on each layout; a click gives a path to ``on_query``.

    The query and any result outside the sample are added to every map.
    """
    collection = maps.collection
    results = [query.ranking(ranker).top(top).tolist() for ranker, _ in layouts]
    sampled: list[int | None] = maps.images.tolist()
    wanted = dict.fromkeys([query.member, *(image for found in results for image in found)])
    laid_out = set(sampled)
    added = [image for image in wanted if image not in laid_out]
    visitors = [
        query if image is None or image == query.member else collection.query(image)
        for image in added
    ]
    images = sampled + added
    places = {image: place for place, image in enumerate(images)}
    paths = ["" if image is None else collection.paths[image] for image in images]
    data = {
        "identity": f"{collection.shelf.fingerprint.hex()}/{maps.key}",
        "atlas": atlas,
        "added": [
            pixels_uri(query.pixels, 192) if image is None else thumbnail_uri(collection, image)
            for image in added
        ],
        "paths": paths,
        "names": [readable(path) or "Your picture" for path in paths],
        "classes": list(collection.classes),
        "classOf": [-1 if one is None else int(collection.class_numbers[one]) for one in images],
        "query": places[query.member],
        "thumbnails": thumbnails,
        "note": note,
        "maps": [
            {
                "label": ranker.label,
                "color": method_color(ranker.name),
                "points": np.vstack([layout.points, maps.place(visitors, ranker, layout)])
                .round(4)
                .tolist(),
                "kept": layout.kept,
                "results": [places[image] for image in found],
            }
            for (ranker, layout), found in zip(layouts, results, strict=True)
        ],
    }
    _component(data, key="maps", on_event=lambda path: on_query(str(path)))
