"""One picture put to one collection."""

import functools
import itertools
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.errors import MethodError
from cbir.indexing.fusion import Fusion
from cbir.indexing.memo import Memo
from cbir.indexing.ranking import Ranking
from cbir.indexing.workers import core_count
from cbir.methods.base import Method, Ranker
from cbir.methods.gallery import Gallery
from cbir.methods.guards import blaming, checked_distances, checked_feature, shape_mismatch
from cbir.methods.panels import Explanation

if TYPE_CHECKING:
    from cbir.indexing.collection import Collection

# Below this, handing work to another thread costs more than it saves.
_BYTES_FOR_A_THREAD = 4 << 20
_RANKINGS_KEPT = 40


class Query:
    """Made by ``Collection.query``. It remembers its features and rankings."""

    def __init__(self, collection: "Collection", source: int | Pixels) -> None:
        self.collection = collection
        self.member = source if isinstance(source, int) else None
        """The query's number in the collection, or None for a picture from outside."""
        self._source = source
        self._features: dict[str, Array] = {}
        self._rankings: Memo[Ranking] = Memo(_RANKINGS_KEPT)

    @functools.cached_property
    def pixels(self) -> Pixels:
        """The picture."""
        source = self._source
        return self.collection.pixels(source) if isinstance(source, int) else source

    @property
    def name(self) -> str:
        """What messages call the picture."""
        return "the query" if self.member is None else self.collection.paths[self.member]

    def feature(self, method: Method) -> Array:
        """The picture's feature; a member's comes from the index."""
        gallery = self.collection.gallery(method)
        if self.member is not None:
            return gallery[self.member]
        if method.feature_key not in self._features:
            pixels = self.pixels
            with blaming(method, self.name):
                feature = checked_feature(method, pixels)
                if cause := shape_mismatch(feature, gallery[0]):
                    raise MethodError(cause)
            self._features[method.feature_key] = feature
        return self._features[method.feature_key]

    def distances(self, ranker: Ranker) -> Array:
        """To every image of the collection, a member's own included. Do not write into them."""
        return self.ranking(ranker).distances

    def ranking(self, ranker: Ranker) -> Ranking:
        """The collection, closest first, without the query itself."""
        if (ranking := self._rankings.get(ranker)) is None:
            if isinstance(ranker, Fusion):
                distances = ranker.distances(self)
            else:
                distances = self._scan(ranker.parts[0])
            ranking = self._rankings.put(ranker, Ranking(distances, self.member))
        return ranking

    def explain(self, ranker: Ranker, match: int) -> Explanation:
        """Why image ``match`` lies where it does."""
        if isinstance(ranker, Fusion):
            return ranker.explain(self, match)
        method = ranker.parts[0]
        statistics = self.collection.gallery(method).statistics
        pixels, match_pixels = self.pixels.copy(), self.collection.pixels(match)
        with blaming(method, self.name):
            return method.explain(pixels, match_pixels, statistics)

    def _scan(self, method: Method) -> Array:
        feature, gallery = self.feature(method), self.collection.gallery(method)
        with blaming(method, self.name):
            return checked_distances(scan(method, feature, gallery), len(gallery))


def scan(method: Method, feature: Array, gallery: Gallery) -> Array:
    """``method.distances``, with a large gallery shared among the cores."""
    threads = min(core_count(), gallery.rows.nbytes // _BYTES_FOR_A_THREAD, len(gallery))
    if threads < 2:
        return np.asarray(method.distances(feature, gallery))
    cuts = np.linspace(0, len(gallery), threads + 1).astype(int).tolist()
    parts = itertools.starmap(gallery.part, itertools.pairwise(cuts))
    return np.concatenate(list(_pool().map(functools.partial(method.distances, feature), parts)))


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(core_count(), "cbir-scan")
