"""The colour combination shape histogram, one of the two rivals in the WDSCH paper."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel
from cbir.methods.color_spaces import hsv_to_rgb
from cbir.methods.hsv_palette import (
    COLOR_COUNT,
    COLOR_NAMES,
    PALETTE,
    palette_numbers,
    palette_shares,
)
from cbir.methods.illustrated import Illustrated
from cbir.methods.panels import Bars, Panel, Picture
from cbir.methods.parameters import param
from cbir.methods.planes import gradients


class Ccsh(Illustrated):
    """Our reading of a method that Xie, Setia and Burkhardt only cite.

    The 166-colour histogram and a histogram of the directions of Sobel edges each sum to one half.
    A picture without edges prefers no direction, so its half is spread evenly.
    """

    name = "ccsh"
    title = "CCSH"
    summary = (
        "The colour combination shape histogram, in our reading. One half counts colours, the "
        "other counts the directions in which edges run, and a match must share both."
    )
    formula = (
        r"q = \left( \tfrac12 h_{\text{colour}},\ \tfrac12 h_{\text{direction}} \right), "
        r"\qquad d = 1 - \sum_i \min(q_i, s_i)"
    )
    source = "Our reading of the method of 2001 that Xie, Setia and Burkhardt cite as CCSH"
    metric = "intersection"

    directions: int = param(18, "Bins over the 180° of edge direction", low=4, high=36)
    edge_threshold: float = param(
        12.0, "The least slope of an edge, in grey levels a pixel", low=1, high=60, step=1
    )

    def edge_directions(self, pixels: Pixels) -> Array:
        """Each pixel's bin, anticlockwise from horizontal; ``directions`` off the edges."""
        borders = np.pi * (np.arange(self.directions) + 0.5) / self.directions
        slopes = gradients(pixels).reshape(2, -1)
        threshold, cotangents = np.float32(self.edge_threshold), 1 / np.tan(borders)
        bins = _direction_bins(slopes, threshold, cotangents.astype(np.float32))
        return bins.reshape(pixels.shape[:2])

    def extract(self, pixels: Pixels) -> Array:
        bins = self.edge_directions(pixels).ravel()
        counts = np.bincount(bins, minlength=self.directions + 1)[:-1]
        if not counts.any():
            counts += 1
        return np.concatenate([palette_shares(pixels), counts / counts.sum()], dtype=np.float32) / 2

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        labels = [*COLOR_NAMES, *(f"edges at {angle}" for angle in self._angles())]
        return labels, np.concatenate([PALETTE, self._direction_colors()])

    def impression(self, pixels: Pixels) -> Picture:
        bins = self.edge_directions(pixels)
        return Picture(
            title="Edges, coloured by direction",
            caption=f"{(bins < self.directions).mean():.0%} of the pixels lie on an edge.",
            pixels=np.vstack([self._direction_colors(), np.full((1, 3), 18, np.uint8)])[bins],
        )

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        feature = self.extract(pixels)
        return [
            Picture(
                title="Rounded to 166 colours",
                section="The colour half",
                pixels=PALETTE[palette_numbers(pixels)],
            ),
            Bars(
                title="Colour histogram",
                caption="The plain colour histogram, scaled to add up to one half.",
                section="The colour half",
                values=feature[:COLOR_COUNT],
                colors=PALETTE,
                labels=COLOR_NAMES,
                span=8,
            ),
            replace(self.impression(pixels), section="The shape half"),
            Bars(
                title="Edge direction histogram",
                caption="Horizons gather at 0° and upright things at 90°; foliage spreads evenly."
                if (self.edge_directions(pixels) < self.directions).any()
                else "With no edges, no direction is preferred.",
                section="The shape half",
                values=feature[COLOR_COUNT:],
                colors=self._direction_colors(),
                labels=self._angles(),
                x_title="direction of the edge",
                span=8,
                feature=feature,
            ),
        ]

    def _angles(self) -> list[str]:
        return [f"{180 * number / self.directions:.0f}°" for number in range(self.directions)]

    def _direction_colors(self) -> Array:
        hues = 360 * np.arange(self.directions) / self.directions
        return hsv_to_rgb(np.stack(np.broadcast_arrays(hues, 0.7, 0.92), axis=1))


@kernel()
def _direction_bins(slopes: Array, threshold: np.float32, cotangents: Array) -> Array:
    # An edge's angle passes a border where its cotangent falls below the border's. Counting such
    # borders takes a fraction of the time of an arctangent.
    rightward, downward = slopes[0], slopes[1]
    ratios = np.empty(len(rightward), np.float32)
    for pixel in range(len(ratios)):
        ratios[pixel] = downward[pixel] / rightward[pixel]
    bins = np.zeros(len(ratios), np.uint8)
    for cotangent in cotangents:
        for pixel in range(len(ratios)):
            bins[pixel] += ratios[pixel] < cotangent
    count = np.uint8(len(cotangents))
    for pixel in range(len(ratios)):
        square = rightward[pixel] * rightward[pixel] + downward[pixel] * downward[pixel]
        wrapped = np.uint8(0) if bins[pixel] == count else bins[pixel]
        bins[pixel] = wrapped if square >= threshold * threshold else count
    return bins
