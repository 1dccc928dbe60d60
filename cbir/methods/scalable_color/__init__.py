"""MPEG-7's scalable colour descriptor."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.color_views import bin_names, binned_pictures, focus_or_striking
from cbir.methods.counting import bin_shares
from cbir.methods.gallery import Gallery
from cbir.methods.hue_bins import bin_colors, hsv_bins
from cbir.methods.metrics import METRICS
from cbir.methods.panels import Bars, Panel, Picture
from cbir.methods.parameters import Value, param
from cbir.methods.scalable_color.coding import (
    coefficient_colors,
    coefficient_names,
    haar_transform,
    rebuilt,
    share_codes,
)

_SIZES = (16, 32, 64, 128, 256)


class ScalableColor(Method):
    """A 16 × 4 × 4 HSV histogram coded in 4 bits a bin, then Haar-transformed; L1.

    The coded histogram is that of MPEG-7's reference software. The standard's per-coefficient
    offsets, clipping and dropped bit planes only pack bits, and are left out. Shih and Chen compare
    the 256 bins themselves: that is the preset ``bins``, which ignores ``coefficients``.
    """

    name = "scalable_color"
    title = "Scalable colour"
    summary = (
        "A histogram of 256 HSV colours is rewritten as sums and differences of neighbouring bins, "
        "coarsest first. Cut that list short and it still describes the whole histogram, only more "
        "roughly. Like any histogram, it forgets where the colours lie."
    )
    formula = (
        r"(a, b) \mapsto (a + b,\ a - b) \text{ along hue, saturation and value}, \qquad "
        r"d = \sum_{i=1}^{n} \big| c_i^q - c_i^s \big|"
    )
    source = "MPEG-7 Visual (ISO/IEC 15938-3); Manjunath, Ohm, Vasudevan and Yamada (2001)"
    presets: ClassVar[Mapping[str, Mapping[str, Value]]] = {"bins": {"haar": False}}

    coefficients: int = param(256, "Haar coefficients kept, coarsest first", choices=_SIZES)
    haar: bool = param(True, "Compare Haar coefficients; if off, all 256 bins themselves")

    def extract(self, pixels: Pixels) -> Array:
        codes = share_codes(bin_shares(hsv_bins(pixels)))
        return haar_transform(codes, self.coefficients) if self.haar else codes

    def distances(self, query: Array, gallery: Gallery) -> Array:
        # A histogram's codes add up to at most 768 and each of the nine scales to no more, so
        # a distance stays under 14,000.
        return METRICS["l1"].scan(query, gallery.rows, np.int16 if self.haar else None)

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        colors = bin_colors(hsv_bins)
        if self.haar:
            return coefficient_names()[:length], coefficient_colors(colors)[:length]
        return bin_names(colors), colors

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        bins, colors, feature = hsv_bins(pixels), bin_colors(hsv_bins), self.extract(pixels)
        shares = bin_shares(bins)
        codes, focus = share_codes(shares), focus_or_striking(focus, shares, colors)
        histogram = Bars(
            title="The histogram",
            caption="Hue runs fastest, then saturation, then value. Choose a bar to find it.",
            values=codes,
            colors=colors,
            labels=bin_names(colors),
            y_title="4-bit code",
            pickable=True,
            focus=focus,
            span=6 if self.haar else 12,
            feature=None if self.haar else feature,
        )
        panels = [
            Picture(title="Picture", pixels=pixels),
            *binned_pictures(pixels, bins, colors, shares, focus),
            histogram,
        ]
        if self.haar:
            panels.append(self._coefficient_bars(feature))
        return panels + [self._rebuilt_bars(histogram, size) for size in _SIZES]

    def _coefficient_bars(self, feature: Array) -> Bars:
        labels, colors = self.components(len(feature))
        return Bars(
            title=f"The {len(feature)} Haar coefficients that search compares",
            caption="The total, then ever finer differences, each in the colour that it counts up.",
            values=feature,
            colors=colors,
            labels=labels,
            span=6,
            feature=feature,
        )

    def _rebuilt_bars(self, histogram: Bars, size: int) -> Bars:
        values = rebuilt(haar_transform(histogram.values, size))
        misplaced = np.abs(values - histogram.values).sum() / 2 / max(histogram.values.sum(), 1)
        in_use = self.haar and size == self.coefficients
        return replace(
            histogram,
            title=f"From {size}" + " (in use)" * in_use,
            caption=f"{misplaced:.0%} of the histogram is in the wrong bin."
            if misplaced
            else "Exact.",
            section="The histogram rebuilt from its coarsest coefficients",
            values=values,
            opposite=histogram.values,
            names=("rebuilt", "true"),
            y_title="",
            span=4 if size <= 64 else 6,
            feature=None,
        )
