"""A collection laid out in two dimensions by a ranker's own distances."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cbir.arrays import Array
from cbir.errors import MethodError
from cbir.indexing.collection import Collection
from cbir.indexing.query import Query, scan
from cbir.indexing.ranking import stable_order
from cbir.methods.base import Method, Ranker
from cbir.methods.gallery import Gallery
from cbir.methods.guards import blaming, checked_distances
from cbir.progress import Progress, silent

MAP_SIZE = 1_000
"""The most pictures laid out; a larger collection is sampled."""
NEIGHBORS_CHECKED = 10

_VERSION = 2
_FEWEST_FOR_TSNE = 12
_PERPLEXITY = 30
_ANCHORS = 6


@dataclass(frozen=True, eq=False)
class Layout:
    """Where each image of ``CollectionMap.images`` lies, within the unit circle."""

    points: Array
    kept: float
    """The share of each picture's ten nearest that are among its ten nearest on the map too."""

    def facing(self, other: "Layout") -> "Layout":
        """This layout turned or mirrored, and not bent, to look most like ``other``."""
        left, _, right = np.linalg.svd(self.points.T @ (other.points - other.points.mean(axis=0)))
        return Layout(self.points @ left @ right, self.kept)


class CollectionMap:
    """The layouts of one collection. Every ranker lays out the same seeded sample.

    A method's distances are those of a search in the whole collection. A fusion needs a whole
    collection for each distance, so where there is a sample it is run on the sample.
    """

    def __init__(self, collection: Collection, size: int = MAP_SIZE, seed: int = 0) -> None:
        self.collection, self.seed = collection, seed
        count = len(collection)
        chosen = np.random.default_rng(seed).choice(count, min(size, count), replace=False)
        self.images: Array = np.sort(chosen)
        """The numbers of the images that are laid out."""
        self._rows = {image: row for row, image in enumerate(self.images.tolist())}

    @property
    def is_sample(self) -> bool:
        """Whether some of the collection is left out."""
        return len(self.images) < len(self.collection)

    @property
    def key(self) -> str:
        """Names the sample in the cache."""
        return f"map@{_VERSION}/{len(self.images)}/{self.seed}"

    def layout(self, ranker: Ranker, progress: Progress = silent) -> Layout:
        """t-SNE of the ranker's distances, cached until the pictures or the ranker change."""
        name = f"{self.key}/{ranker.identity}"
        arrays = self.collection.derived(name, lambda: self._laid_out(ranker, progress), progress)
        return Layout(arrays["points"], float(arrays["kept"].item()))

    def place(self, queries: Iterable[Query], ranker: Ranker, layout: Layout) -> Array:
        """A point for each query: its own if it is laid out, else among its nearest."""
        points = []
        for query in queries:
            if query.member in self._rows:
                points.append(layout.points[self._rows[query.member]])
            else:
                points.append(_among_nearest(self._distances_from(query, ranker), layout.points))
        return np.reshape(points, (-1, 2))

    @cached_property
    def _sample(self) -> Collection:
        return self.collection.subset(self.images) if self.is_sample else self.collection

    def _gallery(self, method: Method) -> Gallery:
        return self.collection.gallery(method).take(self.images)

    def _distances_from(self, query: Query, ranker: Ranker) -> Array:
        if not self.is_sample:
            return query.distances(ranker)
        if isinstance(ranker, Method):
            return _checked_scan(ranker, query.feature(ranker), self._gallery(ranker), query.name)
        self._sample.load([ranker])
        return self._sample.query(query.pixels).distances(ranker)

    def _laid_out(self, ranker: Ranker, progress: Progress) -> Mapping[str, Array]:
        distances = self._all_distances(ranker, progress)
        progress(f"Arranging {len(distances):,} pictures by {ranker.label}", 0, 0)
        points = embed(distances, self.seed)
        return {"points": points, "kept": np.array([neighbors_kept(distances, points)])}

    def _all_distances(self, ranker: Ranker, progress: Progress) -> Array:
        self.collection.load([ranker], progress)
        count = len(self.images)
        if isinstance(ranker, Method):
            gallery = self._gallery(ranker)
            rows = (
                _checked_scan(ranker, gallery[row], gallery, self.collection.paths[image])
                for row, image in enumerate(self.images.tolist())
            )
        else:
            self._sample.load([ranker], progress)
            rows = (self._sample.query(row).distances(ranker) for row in range(count))
        distances = np.empty((count, count))
        for number, row in enumerate(rows):
            distances[number] = row
            if number % 50 == 0:
                progress(f"Measuring distances by {ranker.label}", number, count)
        if not np.isfinite(distances).all():
            raise MethodError(f"{ranker.label} gave a distance that is not a finite number.")
        return distances


def embed(distances: Array, seed: int = 0) -> Array:
    """Points within the unit circle for a square table of distances, of any sign or symmetry.

    t-SNE starts from classical scaling, which fixes the overall arrangement; a handful of points
    get classical scaling alone.
    """
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    count = len(distances)
    distances = distances - min(distances.min(), 0)
    np.fill_diagonal(distances, 0)
    distances /= distances.max() or 1
    # One thread, as the order of a parallel sum would change the layout from run to run.
    with threadpool_limits(1):
        points = _classical_scaling(distances, seed)
        if count >= _FEWEST_FOR_TSNE:
            tsne = TSNE(
                perplexity=min(_PERPLEXITY, (count - 1) / 4),
                metric="precomputed",
                init=(points * 1e-4 / points.std()).astype(np.float32),
                max_iter=500,
                angle=0.7,
                random_state=seed,
            )
            points = tsne.fit_transform(distances).astype(np.float64)
    points -= points.mean(axis=0)
    # Screens are wide: the longest direction lies level.
    points = points @ np.linalg.eigh(points.T @ points).eigenvectors[:, ::-1]
    return np.asarray(points / (np.hypot(*points.T).max() or 1))


def neighbors_kept(distances: Array, points: Array, count: int = NEIGHBORS_CHECKED) -> float:
    """The mean share of a point's ``count`` nearest that are its nearest on the map as well."""
    count = min(count, len(points) - 1)
    if count == 0:
        return 1.0
    itself = np.diag(np.full(len(points), np.inf))
    true, mapped = (stable_order(table + itself)[:, :count] for table in (distances, _gaps(points)))
    return float((true[:, :, None] == mapped[:, None, :]).any(axis=2).mean())


def _checked_scan(method: Method, feature: Array, gallery: Gallery, name: str) -> Array:
    with blaming(method, name):
        return checked_distances(scan(method, feature, gallery), len(gallery))


def _classical_scaling(distances: Array, seed: int) -> Array:
    from sklearn.utils.extmath import randomized_svd

    squares = ((distances + distances.T) / 2) ** 2
    centered = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    axes, strengths, _ = randomized_svd(-centered / 2, 2, random_state=seed)
    # The slight scatter parts pictures that are no distance apart.
    points = np.random.default_rng(seed).normal(0, 1e-3, (len(distances), 2))
    points[:, : len(strengths)] += axes * np.sqrt(strengths)
    return points


def _among_nearest(distances: Array, points: Array) -> Array:
    """The nearest pictures may lie in two clusters, and their mean in neither: keep to one."""
    anchors = points[stable_order(distances)[:_ANCHORS]]
    weights = 1 / np.arange(1, len(anchors) + 1)
    gaps = _gaps(anchors)
    group = np.argsort(gaps[np.argmin(gaps @ weights)])[: _ANCHORS // 2]
    return np.asarray(np.average(anchors[group], axis=0, weights=weights[group]))


def _gaps(points: Array) -> Array:
    x, y = points.T
    return np.asarray(np.hypot(x[:, None] - x, y[:, None] - y))
