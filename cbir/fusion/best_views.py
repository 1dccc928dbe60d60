"""The panels that explain a match of ``best``."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.fusion.graph import Anchors, Graph
from cbir.images import THUMBNAIL_SIDE, load_image
from cbir.indexing.query import Query
from cbir.methods.base import Method
from cbir.methods.panels import Bars, Panel, Term, Tiles
from cbir.methods.registry import method_rgb

OVERLAP_COLOR, SURROUNDINGS_COLOR = method_rgb("best"), (150, 168, 240)

# The parts are one method at three settings, so they take three shades of its colour.
_SHADES = np.array([(176, 79, 196), (122, 62, 160), (214, 140, 222)], np.uint8)
_SHARED_SHOWN = 8


def part_terms(parts: Sequence[Method], costs: Array) -> list[Term]:
    """Each method's share of the distance."""
    labels = [part.label for part in parts]
    return list(map(Term, labels, costs.tolist(), map(tuple, _SHADES.tolist())))


def parts_panel(parts: Sequence[Method], cosines: Array) -> Bars:
    """How alike each method finds the pair."""
    return Bars(
        title="Each method's own verdict",
        caption="1 is a copy and 0 is no more alike than chance.",
        values=cosines,
        colors=_SHADES[: len(parts)],
        labels=[part.label for part in parts],
        y_title="likeness",
    )


def chain_panel(query: Query, graph: Graph, anchor: Anchors, chain: list[int], match: int) -> Tiles:
    """The pictures from the query to the match."""
    if not chain:
        caption = (
            "No short chain of neighbours joins the two; their likeness alone ranks the match."
        )
    elif len(chain) == 1:
        caption = "The two are neighbours themselves."
    else:
        caption = "Each picture is a neighbour of the one before it, with the likeness shown."
    images = chain or [match]
    path = np.vstack([anchor.vectors, graph.vectors[images]])
    steps = (path[:-1] * path[1:]).sum(axis=1).tolist()
    names = [*["via"] * (len(images) - 1), "match"]
    return Tiles(
        title="The chain of neighbours",
        caption=caption,
        pictures=[query.pixels, *(_small(query, image) for image in images)],
        labels=[
            "query",
            *(f"{name} · {step:.2f}" for name, step in zip(names, steps, strict=True)),
        ],
        chained=bool(chain),
        span=12,
    )


def shared_panels(query: Query, graph: Graph, anchor: Anchors, match: int) -> list[Panel]:
    """The other pictures at which the two walks meet most, if there are any."""
    ours, theirs = (
        walk.summed(np.ones(1), len(graph.vectors))
        for walk in (anchor.neighborhoods, graph.neighborhoods.take([match]))
    )
    meetings = ours * theirs
    met = np.flatnonzero(meetings)
    others = [i for i in met[np.argsort(-meetings[met])].tolist() if i not in (match, query.member)]
    if not (shown := others[:_SHARED_SHOWN]):
        return []
    tiles = Tiles(
        title="Neighbours that they share",
        caption=f"Both walks reach {len(others):,} other pictures; these add most to the overlap.",
        pictures=[_small(query, image) for image in shown],
        labels=[f"{meetings[image]:.3f}" for image in shown],
        span=8,
    )
    return [tiles]


def _small(query: Query, image: int) -> Pixels:
    return load_image(query.collection.thumbnail(image), THUMBNAIL_SIDE)
