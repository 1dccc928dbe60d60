"""Primitives of colour moments."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.panels import Explanation, Panel
from cbir.methods.parameters import param
from cbir.methods.primitives.clustering import Clustering, cluster_blocks
from cbir.methods.primitives.matching import MOST_BLOCKS, scan
from cbir.methods.primitives.views import View, explanation, primitive_panels


class Primitives(Method):
    """Clusters of the blocks' YIQ moments, matched each to its nearest (sections 2 and 3.1).

    The feature has a row for each primitive: the weighted moments of Y, I and Q, then its size in
    blocks. The distance is asymmetric on purpose: a part finds the whole.

    The defaults are the paper's. It only cites its clustering, so this reading is ours: one pass in
    raster order, in which a block joins the nearest centre within ``radius`` and moves it to the
    new mean. So are the 0–255 scale and odd roots that keep their sign. Results are ranked by the
    distance rather than by its inverse, which gives the same order. ``symmetric`` is an addition.
    """

    name = "primitives"
    summary = (
        "The picture is cut into blocks, each described by its colour moments, and like blocks are "
        "merged into a few primitives. Each primitive of the query then looks for its nearest in "
        "the other picture, wherever that lies. So an object is found after it has moved, and a "
        "part finds the whole."
    )
    formula = (
        r"M^h = \Big( \frac{1}{N} \sum_j (p_j - M^1)^h \Big)^{1/h}, \qquad "
        r"d(q, s) = \sum_{k=1}^{m} n_k^q \, \min_\lambda \big\| PC_k^q - PC_\lambda^s \big\|"
    )
    source = "Shih and Chen (2002), sections 2 and 3.1"

    radius: float = param(
        15.0, "How far a block may lie from a cluster and still join it", low=0, high=200, step=1
    )
    blocks: int = param(10, "Blocks along each side of the picture", low=1, high=MOST_BLOCKS)
    moments: int = param(4, "Moments a channel: mean, deviation, skew and so on", low=1, high=6)
    y_weight: float = param(0.4, "Weight of brightness, Y", low=0, high=4, step=0.1)
    i_weight: float = param(1.0, "Weight of the orange–blue channel, I", low=0, high=4, step=0.1)
    q_weight: float = param(1.0, "Weight of the purple–green channel, Q", low=0, high=4, step=0.1)
    symmetric: bool = param(
        False, "Average the two directions, so that all of both pictures counts", matching=True
    )

    def extract(self, pixels: Pixels) -> Array:
        return self._cluster(pixels).feature

    def distances(self, query: Array, gallery: Gallery) -> Array:
        assert gallery.offsets is not None
        return scan(query, gallery.rows, gallery.offsets, self.symmetric)

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        return primitive_panels(View(pixels, self._cluster(pixels)), focus)

    def explain(
        self, query: Pixels, match: Pixels, statistics: Statistics | None = None
    ) -> Explanation:
        ours, theirs = (View(pixels, self._cluster(pixels)) for pixels in (query, match))
        return explanation(
            ours, theirs, self.distance(ours.feature, theirs.feature), self.symmetric
        )

    def _cluster(self, pixels: Pixels) -> Clustering:
        weights = np.array([self.y_weight, self.i_weight, self.q_weight])
        return cluster_blocks(pixels, self.blocks, self.moments, weights, self.radius)
