"""The water-filling feature, and its view."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.color_spaces import as_bytes
from cbir.methods.panels import Bars, Panel, Picture
from cbir.methods.parameters import param
from cbir.methods.planes import gradients, grey_picture, luminance
from cbir.methods.water_filling.flooding import Flood, flood
from cbir.methods.water_filling.thinning import thinned
from cbir.methods.weighted_l1 import ScaledL1

_EXTREMES = (
    "longest filling time",
    "forks of the longest piece",
    "most forks",
    "filling time of the most forked piece",
)
_BINS = 7
# name: (where each bin starts, its colour)
_HISTOGRAMS = {
    "filling time": ((1, 4, 8, 16, 32, 64, 128), (63, 160, 228)),
    "forks": ((0, 1, 2, 4, 8, 16, 32), (240, 140, 50)),
    "loops": ((0, 1, 2, 4, 8, 16, 32), (160, 110, 224)),
}
_WATER = np.array([(255, 244, 170), (90, 226, 220), (50, 140, 255), (150, 80, 240)])


class WaterFilling(ScaledL1):
    """Four extremes and three histograms over the connected pieces of the edge map.

    The edge map (thresholded Sobel slopes, thinned) and the bins are our choices. Forks and loops
    are counted from a piece's shape, so they do not depend on where the water enters.
    """

    name = "water_filling"
    title = "Water filling"
    summary = (
        "The edges are taken as canals, and water is poured into each connected piece. How long "
        "it runs, how often it forks and how many loops it closes describe the picture's "
        "structure, with no colour at all."
    )
    formula = (
        r"q = \left( T_{\max},\ F(T_{\max}),\ F_{\max},\ T(F_{\max}),\ h_T,\ h_F,\ h_L \right), "
        r"\qquad d = \sum_{i=1}^{25} \frac{|q_i - s_i|}{\text{spread}_i}"
    )
    source = "Zhou and Huang's water filling, as Shih and Chen (2002) describe it"

    edge_threshold: float = param(
        16.0, "The least slope of an edge, in grey levels a pixel", low=1, high=60, step=1
    )

    def edge_map(self, pixels: Pixels) -> Array:
        """Where the canals run."""
        rightward, downward = np.square(gradients(pixels))
        return thinned(rightward + downward >= self.edge_threshold**2)

    def extract(self, pixels: Pixels) -> Array:
        return flood_feature(flood(self.edge_map(pixels)))

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        labels = list(_EXTREMES)
        colors = [
            _HISTOGRAMS[name][1] for name in ("filling time", "forks", "forks", "filling time")
        ]
        for name, (starts, color) in _HISTOGRAMS.items():
            labels += [f"pieces by {name}: {span}" for span in _bin_names(starts)]
            colors += [color] * _BINS
        return labels, np.array(colors, np.uint8)

    def impression(self, pixels: Pixels) -> Picture:
        arrivals = flood(self.edge_map(pixels)).arrivals
        return Picture(
            title="The flood",
            caption="Water enters each piece at its top: yellow fills first, violet last.",
            pixels=np.where(arrivals[..., None] > 0, _water_colors(arrivals), _backdrop(pixels)),
        )

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        edges = self.edge_map(pixels)
        water = flood(edges)
        feature = flood_feature(water)
        backdrop = _backdrop(pixels)
        histograms = feature[len(_EXTREMES) :].reshape(-1, _BINS)
        return [
            Picture(
                title="The canals",
                caption=f"The thinned edges form {len(water.times):,} separate pieces.",
                section="Flooding the edges",
                pixels=np.where(edges[..., None], np.uint8(235), backdrop),
            ),
            replace(self.impression(pixels), section="Flooding the edges"),
            replace(_record_holders(water, backdrop), section="Flooding the edges"),
            *(
                Bars(
                    title=f"Pieces by {name}",
                    section="Counting the pieces",
                    values=counts,
                    colors=np.array([color] * _BINS, np.uint8),
                    labels=_bin_names(starts),
                    x_title=name,
                    y_title="pieces",
                    feature=feature if name == "loops" else None,
                )
                for (name, (starts, color)), counts in zip(
                    _HISTOGRAMS.items(), histograms, strict=True
                )
            ),
        ]


def flood_feature(water: Flood) -> Array:
    """The four extremes, then the three histograms; all 0 without edges."""
    extremes = [0] * len(_EXTREMES)
    if len(water.times):
        slowest, branchiest = _records(water)
        times, forks = water.times, water.forks
        extremes = [times[slowest], forks[slowest], forks[branchiest], times[branchiest]]
    counted = zip(_HISTOGRAMS.values(), (water.times, water.forks, water.loops), strict=True)
    histograms = [
        np.bincount(np.digitize(values, starts[1:]), minlength=_BINS)
        for (starts, _), values in counted
    ]
    return np.concatenate([extremes, *histograms], dtype=np.float32)


def _records(water: Flood) -> tuple[int, int]:
    """The piece that fills longest and the one that forks most; each breaks the other's ties."""
    times, forks = water.times, water.forks
    return int(np.lexsort((forks, times))[-1]), int(np.lexsort((times, forks))[-1])


def _bin_names(starts: Sequence[int]) -> list[str]:
    spans = zip(starts, np.subtract(starts[1:], 1), strict=False)
    return [*(f"{low}–{high}" if high > low else str(low) for low, high in spans), f"{starts[-1]}+"]


def _backdrop(pixels: Pixels) -> Pixels:
    return grey_picture(10 + luminance(pixels) / 6)


def _water_colors(arrivals: Array) -> Array:
    progress = np.sqrt(np.linspace(0, 1, arrivals.max() + 1))
    stops = np.linspace(0, 1, len(_WATER))
    return as_bytes(np.stack([np.interp(progress, stops, part) for part in _WATER.T], 1))[arrivals]


def _record_holders(water: Flood, backdrop: Pixels) -> Picture:
    picture, wet = backdrop.copy(), water.arrivals > 0
    picture[wet] = 70
    caption = "There are no edges, so all four records are 0."
    if wet.any():
        slowest, branchiest = _records(water)
        picture[wet & (water.pieces == branchiest)] = (255, 170, 70)
        picture[wet & (water.pieces == slowest)] = (110, 215, 255)
        blue, orange = (
            f"{water.times[piece]:,} steps, {water.forks[piece]:,} forks"
            for piece in (slowest, branchiest)
        )
        caption = f"Blue fills longest ({blue}); orange forks most ({orange})."
        if slowest == branchiest:
            caption = f"One piece both fills longest and forks most: {blue}."
    return Picture(title="The record holders", caption=caption, pixels=picture)
