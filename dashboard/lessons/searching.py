"""The searches and counts that lessons share."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from cbir.alterations import alter
from cbir.arrays import Array
from cbir.datasets.builtin.recipes import recipe
from cbir.datasets.builtin.scenes import Scene
from cbir.indexing.collection import Collection
from cbir.indexing.query import Query
from cbir.indexing.ranking import Ranking
from cbir.methods import registry
from cbir.methods.panels import Matches, Panel

from ..results.grid import Row
from .lesson import TOP


def changed(collection: Collection, path: str, change: str = "") -> Query:
    """A picture of the collection, after ``change``, as a query."""
    return collection.query(alter(collection.pixels(collection.numbers[path]), change))


def rows(query: Query, specs: Iterable[str], without: str | None = None) -> list[Row]:
    """Each method's results, leaving out the picture ``without``."""
    left_out = query.member if without is None else query.collection.numbers[without]
    return [
        Row(
            method.label,
            registry.method_color(method.name),
            Ranking(query.distances(method), left_out),
            method.spec,
        )
        for method in map(registry.method, specs)
    ]


def classes_in(collection: Collection, row: Row, top: int = TOP) -> Counter[str | None]:
    """How many of a row's first results each class has."""
    return Counter(collection.labels[image] for image in row.images(top))


def method_colors(names: Iterable[str]) -> Array:
    """The methods' own colours, for a panel."""
    return np.array([registry.method_rgb(name) for name in names], np.uint8)


def scene(path: str) -> Scene:
    """How a picture of the teaching collection is painted."""
    return Scene(seed=path, **recipe("teaching").pictures[path])


def subject_mask(of: Scene) -> Array:
    """Which pixels of a scene its subject covers."""
    difference = np.abs(of.paint().astype(np.int16) - replace(of, subject="").paint())
    return np.asarray(difference.max(axis=2) > 24)


def matched_primitives(query: Query, match: int, title: str) -> Panel:
    """Which primitive of ``match`` each one of the query chose."""
    panels = query.explain(registry.method("primitives"), match).panels
    matches = next(panel for panel in panels if isinstance(panel, Matches))
    return replace(matches, title=title, caption="", section="", span=7)
