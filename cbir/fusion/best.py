"""The best search without a neural network: fused Fisher vectors, re-ranked over a graph."""

import functools
import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from cbir.arrays import Array
from cbir.fusion import best_views
from cbir.fusion.embedding import Projection
from cbir.fusion.graph import Anchors, Graph, Likeness
from cbir.fusion.neighbors import shortest_chain
from cbir.indexing.collection import Collection
from cbir.indexing.fusion import Fusion
from cbir.indexing.query import Query
from cbir.methods.base import Method
from cbir.methods.dct_fisher import DctFisher
from cbir.methods.panels import Explanation, Term
from cbir.methods.parameters import param
from cbir.progress import Progress, silent

_DIRECT, _SURROUNDINGS = 0.05, 0.3
_COPY_POWER = 4
_MOST_PLACES = 20_000_000
_FIELDS = ("mean", "axes", "scales")


class Best(Fusion):
    """Three Fisher vectors joined into one, and compared through the collection's graph."""

    name = "best"
    title = "Best"
    summary = (
        "Three Fisher vectors, of block DCTs, edges and colours, are joined, and every picture is "
        "linked to its nearest. Two pictures are close when random walks along the links lead "
        "from both to the same places, so a match can be found through a chain of neighbours."
    )
    formula = (
        r"d = (1 - c_+^4)\,\big(1 + 0.05\,(1 - c) + (1 - \textstyle\sum_j \sqrt{p_{qj}\,p_{sj}})"
        r" + 0.3\,(1 - \cos(\bar v_q, \bar v_s))\big)"
    )
    source = "CBIR Lab's own; see docs/best.md"
    dimensions: ClassVar[int] = 96
    """Kept of each part."""

    links: int = param(
        20,
        "How many others each picture is linked to, at most; 0 ranks without the graph",
        low=0,
        high=40,
        matching=True,
    )
    whitening: float = param(
        0.5,
        "How far the strongest differences in the collection are levelled with weaker ones",
        low=0,
        high=1,
        step=0.25,
        matching=True,
    )

    @property
    def parts(self) -> tuple[Method, ...]:
        return _three_fisher_vectors()

    def reach(self, count: int) -> int:
        """How many places a walk keeps in a collection of ``count`` images."""
        return max(min(round(5 * math.sqrt(count)), _MOST_PLACES // count), 64)

    def prepare(self, collection: Collection, progress: Progress) -> None:
        self._derived(collection, progress)

    def is_prepared(self, collection: Collection) -> bool:
        return collection.has_derived(self.identity)

    def graph(self, collection: Collection) -> Graph:
        """The collection's graph, built now if need be."""
        return Graph.from_arrays(self._derived(collection))

    def anchor(self, query: Query) -> Anchors:
        """The query's place in its collection's graph."""
        arrays = self._derived(query.collection)
        graph = Graph.from_arrays(arrays)
        if query.member is not None:
            return graph.members([query.member])
        reduced = [
            Projection(*(arrays[f"{field}{number}"] for field in _FIELDS))(
                query.feature(part)[None]
            )
            for number, part in enumerate(self.parts)
        ]
        return graph.outsider(_joined(reduced)[0])

    def distances(self, query: Query) -> Array:
        likeness = self.graph(query.collection).likeness(self.anchor(query), np.ones(1))
        return np.asarray(_costs(likeness).sum(axis=0))

    def explain(self, query: Query, match: int) -> Explanation:
        graph, anchor = self.graph(query.collection), self.anchor(query)
        likeness = Likeness(*(v[[match]] for v in graph.likeness(anchor, np.ones(1))))
        direct, overlap, surroundings = _costs(likeness)[:, 0].tolist()
        count = len(self.parts)
        cosines = count * (anchor.vectors[0] * graph.vectors[match]).reshape(count, -1).sum(axis=1)
        gaps = np.maximum(1 - cosines, 1e-9)
        terms = [
            *best_views.part_terms(self.parts, direct * gaps / gaps.sum()),
            Term("Neighbours not shared", overlap, best_views.OVERLAP_COLOR),
            Term("Unlike surroundings", surroundings, best_views.SURROUNDINGS_COLOR),
        ]
        if query.member is None:
            first = graph.links_of(anchor.vectors[0])
        else:
            first = graph.links.row(query.member)
        chain = shortest_chain(graph.links, first, match, query.member)
        return Explanation(
            distance=float(query.distances(self)[match]),
            terms=terms,
            panels=[
                best_views.chain_panel(query, graph, anchor, chain, match),
                best_views.parts_panel(self.parts, cosines),
                *best_views.shared_panels(query, graph, anchor, match),
            ],
            facts={
                "Direct likeness": float(likeness.direct[0]),
                "Overlap of neighbourhoods": float(likeness.overlap[0]),
            },
        )

    def _derived(self, collection: Collection, progress: Progress = silent) -> Mapping[str, Array]:
        return collection.derived(
            self.identity, lambda: self._built(collection, progress), progress
        )

    def _built(self, collection: Collection, progress: Progress) -> dict[str, Array]:
        arrays: dict[str, Array] = {}
        reduced = []
        for number, part in enumerate(self.parts):
            progress("Reducing features", number, len(self.parts))
            gallery = collection.gallery(part)
            mean = gallery.statistics["mean"]
            projection = Projection.fit(gallery.rows, mean, self.dimensions, self.whitening)
            arrays |= {f"{field}{number}": getattr(projection, field) for field in _FIELDS}
            reduced.append(projection(gallery.rows))
        graph = Graph.build(_joined(reduced), self.links, self.reach(len(collection)), progress)
        return arrays | graph.to_arrays()


def _joined(reduced: list[Array]) -> Array:
    return np.asarray(np.hstack(reduced) / math.sqrt(len(reduced)))


def _costs(likeness: Likeness) -> Array:
    """The three summands of the distance. Their common factor vanishes for a copy of the query."""
    direct, overlap, surroundings = (np.minimum(cosines, 1) for cosines in likeness)
    summands = [1 + _DIRECT * (1 - direct), 1 - overlap, _SURROUNDINGS * (1 - surroundings)]
    return np.asarray(np.stack(summands) * (1 - np.maximum(direct, 0) ** _COPY_POWER))


@functools.cache
def _three_fisher_vectors() -> tuple[Method, ...]:
    return DctFisher(), DctFisher(patches="gradient"), DctFisher(patches="color")
