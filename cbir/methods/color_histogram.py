"""The plain colour histogram, the baseline that every other method should beat."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.hsv_palette import COLOR_NAMES, PALETTE, palette_numbers, palette_shares
from cbir.methods.metrics import METRICS
from cbir.methods.panels import Bars, Panel, Picture, Swatches
from cbir.methods.parameters import param
from cbir.methods.planes import spotlight
from cbir.methods.quadratic_form import quadratic_distances, spread


class ColorHistogram(Method):
    """The shares of 166 HSV colours. The palette's thresholds are ours: see ``hsv_palette``."""

    name = "color_histogram"
    title = "Colour histogram"
    summary = (
        "Every pixel is rounded to one of 166 colours, and the colours are counted. Where they "
        "lie is forgotten, so a picture and its shuffled pixels are the same picture."
    )
    formula = r"h_i = \frac{\text{pixels of colour } i}{\text{all pixels}}, \qquad " + (
        r"d = 1 - \sum_{i=1}^{166} \min(q_i, s_i)"
    )
    source = "Swain and Ballard (1991), with the colours that Shih and Chen (2002) use"

    measure: str = param(
        "intersection",
        "How histograms are compared; the quadratic form gives credit for similar colours",
        choices=("intersection", "l1", "quadratic"),
        matching=True,
    )

    def extract(self, pixels: Pixels) -> Array:
        return palette_shares(pixels)

    def distances(self, query: Array, gallery: Gallery) -> Array:
        if self.measure == "quadratic":
            return quadratic_distances(query, gallery.rows)
        return METRICS[self.measure].scan(query, gallery.rows)

    def terms(
        self, query: Array, match: Array, statistics: Statistics | None
    ) -> tuple[Array, bool]:
        if self.measure == "quadratic":
            return spread(query.astype(np.float64) - match) ** 2, True
        return METRICS[self.measure].terms(query.astype(np.float64), match), False

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        return COLOR_NAMES, PALETTE

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        shares, numbers = self.extract(pixels), palette_numbers(pixels)
        if focus is None or not 0 <= focus < len(shares):
            focus = int(shares.argmax())
        return [
            Picture(title="Picture", pixels=pixels),
            Picture(
                title="Rounded to the palette",
                caption=f"It uses {np.count_nonzero(shares)} of the 166 colours.",
                pixels=PALETTE[numbers],
            ),
            Picture(
                title=f"Where {COLOR_NAMES[focus]} lies",
                caption=f"The histogram keeps only its share, {shares[focus]:.1%}.",
                pixels=spotlight(pixels, numbers == focus),
            ),
            Bars(
                title="The histogram",
                caption="Round the hue circle from red, then four greys. Choose a bar to find it.",
                values=shares,
                colors=PALETTE,
                labels=COLOR_NAMES,
                y_title="share of pixels",
                pickable=True,
                focus=focus,
                span=8,
                feature=shares,
            ),
            Swatches(
                title="All that is left of the picture",
                caption="Each colour takes the area that it had.",
                colors=PALETTE,
                sizes=shares,
                labels=COLOR_NAMES,
                pickable=True,
                focus=focus,
            ),
        ]
