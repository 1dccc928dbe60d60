"""The method itself."""

import functools
from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import ANY_ORDER, kernel
from cbir.methods.base import Method
from cbir.methods.dct_fisher import views
from cbir.methods.dct_fisher.encoding import Encoding, encode
from cbir.methods.dct_fisher.patches import KINDS
from cbir.methods.dct_fisher.vocabulary import shipped_digest, shipped_vocabulary
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.metrics import METRICS, read_only
from cbir.methods.panels import Explanation, Panel
from cbir.methods.parameters import Value, param

# The mean counts this many zero vectors too: two pictures centred on their own mean would always
# point in opposite directions, and one alone would vanish.
_PRIOR_PICTURES = 4


class DctFisher(Method):
    """A Fisher vector of overlapping patches, on a fixed vocabulary of 32 words.

    Unlike the usual Fisher vector it takes a power of 0.3 in place of the square root, scales
    each word to unit length, and is centred on the collection before the cosine is taken.
    """

    name = "dct_fisher"
    title = "DCT Fisher"
    summary = (
        "The picture is cut into thousands of small patches, each described by its colour and its "
        "block DCT, and sorted into 32 visual words. For each word, the feature records how this "
        "picture's patches differ from the usual ones. Two pictures are close when they differ "
        "in the same ways."
    )
    formula = (
        r"G_k = \sum_n w_n \gamma_{nk} \left[ z_{nk},\ \frac{z_{nk}^2 - 1}{\sqrt 2} \right],\quad "
        r"z_{nk} = \frac{x_n - \mu_k}{\sigma_k},\qquad d = 1 - \cos(q - \bar s,\ s - \bar s)"
    )
    source = "CBIR Lab's own: block colour and block DCT, encoded as a Fisher vector"
    presets: ClassVar[Mapping[str, Mapping[str, Value]]] = {
        "edges": {"patches": "gradient"},
        "mosaic": {"patches": "color"},
    }

    patches: str = param(
        "dct",
        "What describes a patch: its colour and DCT, its edge directions, or a grid of colours",
        choices=tuple(KINDS),
    )
    center_bias: float = param(
        5.0,
        "How much more the middle of the picture counts than its edges; 0 treats all alike",
        low=0,
        high=20,
        step=1,
    )

    @functools.cached_property
    def feature_key(self) -> str:
        return f"{super().feature_key}{shipped_digest()}"

    def extract(self, pixels: Pixels) -> Array:
        return self._encoded(pixels).vector.ravel()

    def statistics(self, gallery: Gallery) -> Statistics:
        total = gallery.rows.sum(axis=0, dtype=np.int32)
        return {"mean": (total / (len(gallery) + _PRIOR_PICTURES)).astype(np.float32)}

    def distances(self, query: Array, gallery: Gallery) -> Array:
        mean = read_only(gallery.statistics["mean"])
        return _centered_cosine(read_only(query, np.int8), read_only(gallery.rows), mean)

    def components(self, length: int) -> tuple[Sequence[str], Array | None]:
        vocabulary = shipped_vocabulary(self.patches)
        numbers = views.number_names(vocabulary)
        return [f"{word}, {n}" for word in views.word_names(vocabulary) for n in numbers], None

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        return views.what_it_sees(self._encoded(pixels), focus)

    def explain(
        self, query: Pixels, match: Pixels, statistics: Statistics | None = None
    ) -> Explanation:
        ours, theirs = self._encoded(query), self._encoded(match)
        features = [ours.vector.ravel(), theirs.vector.ravel()]
        statistics = statistics or self.pack(features).statistics
        first, second = (feature - statistics["mean"].astype(np.float64) for feature in features)
        lengths = np.linalg.norm(first) * np.linalg.norm(second)
        costs, agreements = (
            values.reshape(ours.vector.shape).sum(axis=1)
            for values in (METRICS["cosine"].terms(first, second), first * second / lengths)
        )
        return Explanation(
            distance=self.distance(features[0], features[1], statistics),
            terms=views.word_terms(ours.vocabulary, costs),
            panels=views.why_they_match(ours, theirs, agreements),
        )

    def _encoded(self, pixels: Pixels) -> Encoding:
        return encode(pixels, self.patches, self.center_bias)


@kernel(fastmath=ANY_ORDER)
def _centered_cosine(query: Array, rows: Array, mean: Array) -> Array:
    """Centres as it goes, since a centred copy of the rows would be four times their size."""
    distances = np.empty(len(rows), np.float32)
    for image in range(len(rows)):
        product = our_square = their_square = np.float32(0)
        for component in range(len(query)):
            ours = np.float32(query[component]) - mean[component]
            theirs = np.float32(rows[image, component]) - mean[component]
            product += ours * theirs
            our_square += ours * ours
            their_square += theirs * theirs
        lengths = np.sqrt(np.float64(our_square) * np.float64(their_square))
        distances[image] = max(1 - product / lengths, 0.0)
    return distances
