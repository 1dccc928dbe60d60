"""The plain colour histogram, the baseline that every other method should beat."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.color_views import focus_or_largest
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.hsv_palette import COLOR_NAMES, PALETTE, palette_numbers, palette_shares
from cbir.methods.illustrated import Illustrated
from cbir.methods.metrics import METRICS
from cbir.methods.panels import Bars, Panel, Picture, Swatches
from cbir.methods.parameters import param
from cbir.methods.planes import spotlight
from cbir.methods.quadratic_form import quadratic_distances, spread


class ColorHistogram(Illustrated):
    """The shares of 166 HSV colours. The palette's thresholds are ours: see ``hsv_palette``."""

    name = "color_histogram"
    title = "Colour histogram"
    summary = (
        "Every pixel is rounded to one of 166 colours, and the colours are counted. Where they "
        "lie is forgotten, so a picture and its shuffled pixels are the same picture."
    )
    formula = (
        r"d = 1 - \sum_{i=1}^{166} \min(q_i, s_i) \quad \text{or} \quad \sum_i |q_i - s_i| "
        r"\quad \text{or} \quad \sqrt{(q - s)^\top A \, (q - s)}"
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

    def impression(self, pixels: Pixels) -> Picture:
        return Picture(
            title="Rounded to the palette",
            caption=f"It uses {np.count_nonzero(self.extract(pixels))} of the 166 colours.",
            pixels=PALETTE[palette_numbers(pixels)],
        )

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        shares, numbers = self.extract(pixels), palette_numbers(pixels)
        focus = focus_or_largest(focus, shares)
        return [
            Picture(title="Picture", pixels=pixels),
            self.impression(pixels),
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
