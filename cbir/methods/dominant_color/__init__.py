"""MPEG-7's dominant colour descriptor."""

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.dominant_color.matching import scan
from cbir.methods.dominant_color.palette import Palette, find_palette
from cbir.methods.dominant_color.views import explanation, palette_panels
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.panels import Explanation, Panel
from cbir.methods.parameters import param


class DominantColor(Method):
    """Up to eight cluster centres in CIE L*u*v* with their shares, and a quadratic distance.

    The feature has a row of L*, u*, v* and share for each colour, largest first. Clusters are split
    and merged as in MPEG-7's reference software, with these departures: they are found in a
    histogram of 32³ RGB cells, each at its mean colour, rather than in the pixels; white is D65;
    centres merge under 16 rather than √255; colours and shares are not quantised; and the optional
    variances and spatial coherence are left out. The squared distance can dip below zero, and is
    then raised to it.
    """

    name = "dominant_color"
    title = "Dominant colour"
    summary = (
        "The pixels are clustered into a palette of a few colours, each with its share of the "
        "picture. Two pictures are close when like colours take like shares. The palette fits the "
        "picture rather than a fixed grid, but colours just too far apart earn no credit at all."
    )
    formula = (
        r"d^2 = \sum_i p_i^2 + \sum_j q_j^2 - 2 \sum_{i,j} a_{ij} \, p_i q_j, \qquad "
        r"a_{ij} = 1 - \frac{\|c_i - c_j\|}{1.2 \, T} "
        r"\text{ if } \|c_i - c_j\| < T, \text{ else } 0"
    )
    source = "MPEG-7 Visual (ISO/IEC 15938-3); Deng, Manjunath, Kenney, Moore and Shin (2001)"

    colors: int = param(8, "The most colours in a palette", low=1, high=16)
    merge: float = param(16.0, "Colours closer than this become one", low=0, high=60, step=1)
    tolerance: float = param(
        16.0, "T: colours closer than this count as alike", low=1, high=60, step=1, matching=True
    )

    def extract(self, pixels: Pixels) -> Array:
        return self._palette(pixels).feature

    def distances(self, query: Array, gallery: Gallery) -> Array:
        assert gallery.offsets is not None
        return scan(query, gallery.rows, gallery.offsets, self.tolerance)

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        return palette_panels(pixels, self._palette(pixels), focus)

    def explain(
        self, query: Pixels, match: Pixels, statistics: Statistics | None = None
    ) -> Explanation:
        ours, theirs = self._palette(query), self._palette(match)
        return explanation(
            ours, theirs, self.distance(ours.feature, theirs.feature), self.tolerance
        )

    def _palette(self, pixels: Pixels) -> Palette:
        return find_palette(pixels, self.colors, self.merge)
