"""What a ranker sees and why it matched, at any settings and without indexing anything."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from cbir.arrays import Pixels
from cbir.errors import MethodError
from cbir.indexing.collection import Collection
from cbir.indexing.query import Query
from cbir.methods import registry
from cbir.methods.base import Method, Ranker
from cbir.methods.gallery import Statistics
from cbir.methods.guards import blaming, checked_feature
from cbir.methods.panels import Explanation, Panel, Picture

STATISTICS_SAMPLE = 32
"""How many pictures stand in for a collection that is not indexed at the settings in hand."""
_MOST_PARTS_PICTURED = 3


def panels_of(
    ranker: Ranker, pixels: Pixels, focus: int | None = None, name: str = "the picture"
) -> list[Panel]:
    """A method's ``show``; for a fusion, the picture and the feature of each of its methods."""
    if isinstance(ranker, Method):
        with blaming(ranker, name):
            panels = list(ranker.show(pixels.copy(), focus))
            if not panels or not all(isinstance(panel, Panel) for panel in panels):
                raise MethodError("show must return a list of panels")
        return panels
    shown = {part: panels_of(part, pixels, name=name) for part in ranker.parts}
    features = {
        part: next((panel for panel in own if panel.feature is not None), own[-1])
        for part, own in shown.items()
    }
    caption = f"{ranker.title} has no feature of its own: it combines those that follow."
    panels = [Picture(title="Picture", pixels=pixels, caption=caption, span=3)]
    if len(shown) > _MOST_PARTS_PICTURED:
        return panels + [_as_part(panel, part, 3) for part, panel in features.items()]
    panels += [_as_part(own[0], part, 3) for part, own in shown.items()]
    return panels + [_as_part(panel, part, 4) for part, panel in features.items()]


def explain_now(query: Query, ranker: Ranker, match: int) -> Explanation | None:
    """Why ``match`` lies where it does; None for a fusion that is not indexed.

    Unindexed settings are explained from the two pictures; see ``estimates``.
    """
    collection = query.collection
    if collection.is_indexed(ranker):
        return query.explain(ranker, match)
    if not isinstance(ranker, Method):
        return None
    statistics = _sampled_statistics(collection, ranker) if estimates(collection, ranker) else None
    # Copies, so that a method which writes into its input cannot change the query.
    ours, theirs = query.pixels.copy(), collection.pixels(match).copy()
    with blaming(ranker, query.name):
        return ranker.explain(ours, theirs, statistics)


def estimates(collection: Collection, ranker: Ranker) -> bool:
    """Whether ``explain_now`` must estimate the collection's statistics from a sample."""
    return (
        isinstance(ranker, Method)
        and type(ranker).statistics is not Method.statistics
        and not collection.is_indexed(ranker)
    )


def indexed_rankers(collection: Collection, chosen: Iterable[Ranker] = ()) -> list[Ranker]:
    """Those of ``chosen``, and of every method at its defaults, that need no indexing."""
    names = registry.method_names()
    rankers = dict.fromkeys([*map(registry.method, names), *chosen])
    ready = (one for one in rankers if collection.is_indexed(one) and not collection.failure(one))
    return sorted(ready, key=lambda ranker: names.index(ranker.name))


def _sampled_statistics(collection: Collection, method: Method) -> Statistics:
    features = []
    # Images are numbered by hash, so the first few are a fair sample.
    for image in range(min(len(collection), STATISTICS_SAMPLE)):
        pixels = collection.pixels(image)
        with blaming(method, collection.paths[image]):
            features.append(checked_feature(method, pixels))
    with blaming(method, "the collection"):
        return method.pack(features).statistics


def _as_part(panel: Panel, part: Method, span: int) -> Panel:
    # Each method numbers its own items, so none can be picked among a fusion's panels.
    unpicked: dict[str, Any] = {"pickable": False, "focus": None}
    changes = {name: value for name, value in unpicked.items() if hasattr(panel, name)}
    caption = f"{panel.title}."
    return replace(panel, title=part.label, caption=caption, section="", span=span, **changes)
