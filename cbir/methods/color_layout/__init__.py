"""MPEG-7's colour layout descriptor."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel
from cbir.methods.base import Method
from cbir.methods.color_layout import views
from cbir.methods.color_layout.coding import encode, icon_of
from cbir.methods.color_views import valid_focus
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.metrics import read_only
from cbir.methods.panels import Bars, Explanation, Panel
from cbir.methods.parameters import param
from cbir.methods.planes import YCBCR_COLORS

_WEIGHTS = np.ones((3, 64), np.int64)
_WEIGHTS[:, :3] = (3, 3, 3), (2, 2, 2), (4, 2, 2)


class ColorLayout(Method):
    """The first coded DCT coefficients of an 8 × 8 icon: 6 of Y, then 3 each of Cb and Cr.

    The codes are those of MPEG-7's reference software, and so are the weights of the first three
    coefficients (3, 3, 3 for Y; 2, 2, 2 for Cb; 4, 2, 2 for Cr; the rest 1), which the standard
    only recommends. Any number of coefficients may be kept, not only the standard's.
    """

    name = "color_layout"
    title = "Colour layout"
    summary = (
        "The picture is shrunk to an 8 × 8 icon, and only its broadest patterns are kept: the mean "
        "colour, left against right, top against bottom and a few more. It finds the same "
        "arrangement, even from a rough sketch, and loses an object that has moved."
    )
    formula = r"d = \sum_{c \in \{Y, C_b, C_r\}} \sqrt{\sum_i w_{c,i} \, (q_{c,i} - s_{c,i})^2}"
    source = "MPEG-7 Visual (ISO/IEC 15938-3); Manjunath, Ohm, Vasudevan and Yamada (2001)"

    luma: int = param(6, "DCT coefficients kept of brightness, Y", low=1, high=64)
    chroma: int = param(3, "DCT coefficients kept of each of Cb and Cr", low=1, high=64)

    def extract(self, pixels: Pixels) -> Array:
        return self._kept(encode(icon_of(pixels)))

    def distances(self, query: Array, gallery: Gallery) -> Array:
        weights = self._kept(_WEIGHTS)
        if not query.shape == gallery.rows.shape[1:] == weights.shape:
            raise ValueError(f"{self.spec} compares features of {len(weights)} coefficients.")
        distances, stops = np.zeros(len(gallery), np.float32), np.cumsum(self._counts)
        _add_distances(read_only(query), read_only(gallery.rows), weights, stops, distances)
        return distances

    def terms(
        self, query: Array, match: Array, statistics: Statistics | None
    ) -> tuple[Array, bool]:
        """Each channel's root is shared among its coefficients as their squares are."""
        squares = self._kept(_WEIGHTS) * (query.astype(np.float64) - match) ** 2
        shares = [own / (np.sqrt(own.sum()) or 1) for own in self._by_channel(squares)]
        return np.concatenate(shares), False

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        return views.coefficient_names(self._counts), YCBCR_COLORS.repeat(self._counts, axis=0)

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        feature = self.extract(pixels)
        labels, colors = self.components(len(feature))
        focus = valid_focus(focus, len(feature))
        return [
            *views.icon_panels(pixels, self._by_channel(feature)),
            views.pattern_tiles(self._counts, focus),
            Bars(
                title="The feature",
                caption="A mean is coded from 0 to 63, a pattern from 0 to 31 with 16 for none.",
                values=feature,
                colors=colors,
                labels=labels,
                y_title="code",
                pickable=True,
                focus=focus,
                span=6,
                feature=feature,
            ),
        ]

    def explain(
        self, query: Pixels, match: Pixels, statistics: Statistics | None = None
    ) -> Explanation:
        plain = super().explain(query, match, statistics)
        icons = [
            views.rebuilt_icon(pixels, self._by_channel(self.extract(pixels)), title, span=3)
            for pixels, title in ((query, "The query's layout"), (match, "The match's layout"))
        ]
        return replace(plain, panels=[*icons, *(replace(bars, span=6) for bars in plain.panels)])

    @property
    def _counts(self) -> tuple[int, int, int]:
        return self.luma, self.chroma, self.chroma

    def _kept(self, table: Array) -> Array:
        return np.concatenate([table[0, : self.luma], *table[1:, : self.chroma]])

    def _by_channel(self, feature: Array) -> list[Array]:
        return np.split(feature, [self.luma, self.luma + self.chroma])


@kernel()
def _add_distances(
    query: Array, rows: Array, weights: Array, stops: Array, distances: Array
) -> None:
    for image in range(len(rows)):
        start = 0
        for channel in range(3):
            square, stop = 0, stops[channel]
            for i in range(np.uint64(start), np.uint64(stop)):
                gap = np.int64(query[i]) - np.int64(rows[image, i])
                square += weights[i] * gap * gap
            distances[image] += np.sqrt(np.float32(square))
            start = stop
