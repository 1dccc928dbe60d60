"""The DCT subband energy histogram, one of the two rivals in the WDSCH paper."""

import itertools
from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel
from cbir.methods.dct import block_dct
from cbir.methods.illustrated import Illustrated
from cbir.methods.panels import Bars, HeatMap, Panel, Picture
from cbir.methods.parameters import param
from cbir.methods.planes import YCBCR_COLORS, YCBCR_NAMES, ycbcr_planes
from cbir.methods.subbands import (
    SUBBAND_COLORS,
    SUBBAND_NAMES,
    SUBBAND_SIDES,
    band_pictures,
    pyramid,
    pyramid_overlay,
    shown_band,
    subband_map,
)

_SIDE = 8
_TOP_LEVEL = 22  # log₂ of the most energy that a block can hold, (8 · 255)²
_SUBBAND_OF = subband_map()


class Dseh(Illustrated):
    """Our reading of a method that Xie, Setia and Burkhardt only cite.

    A subband's energy in a block is the sum of its squared coefficients. Cb and Cr are 0 for a
    grey, and border pixels are repeated to fill the last blocks, as in JPEG.
    """

    name = "dseh"
    title = "DSEH"
    summary = (
        "The DCT subband energy histogram, in our reading. The 8 × 8 blocks of a JPEG are split "
        "into ten bands of frequency, and a histogram for each band counts how many blocks are "
        "quiet or busy in it."
    )
    formula = (
        r"E_{kb} = \sum_{(u,v) \in b} C_k(u,v)^2, \quad "
        r"h_b = \operatorname{hist}_k \log_2 (1 + E_{kb}), \qquad d = \sum_i |q_i - s_i|"
    )
    source = "Our reading of Wu and Wu (2002), which Xie, Setia and Burkhardt cite"

    bins: int = param(11, "Bins in each of the 30 histograms", low=4, high=44)

    def extract(self, pixels: Pixels) -> Array:
        levels = np.log2(1 + _block_energies(pixels))
        return _histograms(levels.reshape(-1, levels[0, 0].size), self.bins).ravel()

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        names = itertools.product(YCBCR_NAMES, SUBBAND_NAMES, self._bin_names())
        labels = [f"{channel} {band}: log energy {level}" for channel, band, level in names]
        return labels, YCBCR_COLORS.repeat(length // len(YCBCR_COLORS), axis=0)

    def impression(self, pixels: Pixels) -> Picture:
        return Picture(title="The subbands of brightness", pixels=pyramid(_drawn_bands(pixels)))

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        feature, drawn, band = self.extract(pixels), _drawn_bands(pixels), shown_band(focus)
        histograms = feature.reshape(len(YCBCR_NAMES), len(SUBBAND_NAMES), -1)
        labels, colors = self.components(len(feature))
        hint = "Gathered by frequency, the 8 × 8 blocks of Y form a wavelet pyramid."
        return [
            pyramid_overlay(pyramid(drawn), focus, "The ten subbands", hint),
            Picture(
                title=f"Each block's energy: {SUBBAND_NAMES[band]}",
                caption="One square for each block.",
                pixels=drawn[band],
            ),
            Bars(
                title="Its histogram",
                caption="The same blocks, counted; their places are forgotten.",
                values=histograms[0, band],
                colors=SUBBAND_COLORS[[band] * self.bins],
                labels=self._bin_names(),
                x_title="log₂ energy",
                y_title="share of blocks",
            ),
            *(
                HeatMap(
                    title=channel,
                    caption="A row for each subband, from quiet blocks to busy ones.",
                    section="Thirty histograms",
                    values=rows,
                    row_labels=SUBBAND_NAMES,
                    column_labels=[name.partition("–")[0] for name in self._bin_names()],
                )
                for channel, rows in zip(YCBCR_NAMES, histograms, strict=True)
            ),
            Bars(
                title="The feature",
                caption="The thirty rows end to end: Y in grey, Cb in blue and Cr in red.",
                section="Thirty histograms",
                values=feature,
                colors=colors,
                labels=labels,
                y_title="share of blocks",
                span=12,
                feature=feature,
            ),
        ]

    def term_of(self, component: str) -> str:
        return component.partition(":")[0]

    def _bin_names(self) -> list[str]:
        edges = np.linspace(0, _TOP_LEVEL, self.bins + 1).round(1)
        return [f"{low:g}–{high:g}" for low, high in itertools.pairwise(edges)]


def _block_energies(pixels: Pixels) -> Array:
    """By channel, subband, block row and block column."""
    planes = ycbcr_planes(pixels)
    lacking = [(0, -side % _SIDE) for side in planes.shape[1:]]
    if np.any(lacking):
        planes = np.pad(planes, [(0, 0), *lacking], "edge")
    return _energies(block_dct(planes, _SIDE, _SIDE), _SUBBAND_OF)


def _drawn_bands(pixels: Pixels) -> list[Pixels]:
    amplitudes = np.sqrt(_block_energies(pixels)[0]) / _SIDE
    sized = zip(amplitudes, SUBBAND_SIDES, strict=True)
    return band_pictures([band.repeat(side, 0).repeat(side, 1) for band, side in sized])


@kernel()
def _energies(coefficients: Array, subband_of: Array) -> Array:
    channels, rows, _, columns, _ = coefficients.shape
    energies = np.zeros((channels, 10, rows, columns), np.float32)
    for channel in range(channels):
        for row in range(rows):
            for down in range(_SIDE):
                for across in range(_SIDE):
                    totals = energies[channel, subband_of[down, across], row]
                    for column in range(columns):
                        value = coefficients[channel, row, down, column, across]
                        totals[column] += value * value
    return energies


@kernel()
def _histograms(levels: Array, bins: int) -> Array:
    shares = np.zeros((len(levels), bins), np.float32)
    for band in range(len(levels)):
        for level in levels[band]:
            shares[band, min(int(level * (bins / _TOP_LEVEL)), bins - 1)] += 1
        for number in range(bins):
            shares[band, number] /= levels.shape[1]
    return shares
