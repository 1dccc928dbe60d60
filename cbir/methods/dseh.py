"""The DCT subband energy histogram, one of the two rivals in the WDSCH paper."""

import itertools
from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel
from cbir.methods.base import Method
from cbir.methods.dct import block_dct
from cbir.methods.panels import Bars, HeatMap, Overlay, Panel, Picture
from cbir.methods.parameters import param
from cbir.methods.planes import YCBCR_COLORS, YCBCR_NAMES, grey_picture, ycbcr_planes
from cbir.methods.subbands import SUBBAND_COLORS, SUBBAND_NAMES, pyramid, subband_map

_SIDE = 8
_TOP_LEVEL = 22  # log₂ of the most energy that a block can hold, (8 · 255)²
_SUBBAND_OF = subband_map()


class Dseh(Method):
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
        levels = _log_energies(_coefficients(pixels))
        return _histograms(levels.reshape(-1, levels[0, 0].size), self.bins).ravel()

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        names = itertools.product(YCBCR_NAMES, SUBBAND_NAMES, self._bin_names())
        labels = [f"{channel} {band}: log energy {level}" for channel, band, level in names]
        return labels, YCBCR_COLORS.repeat(length // len(YCBCR_COLORS), axis=0)

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        feature, coefficients = self.extract(pixels), _coefficients(pixels)
        histograms = feature.reshape(len(YCBCR_NAMES), len(SUBBAND_NAMES), -1)
        if focus is None or not 0 <= focus < len(SUBBAND_NAMES):
            focus = SUBBAND_NAMES.index("medium vertical")
        band, levels = SUBBAND_NAMES[focus], _log_energies(coefficients)[0, focus]
        labels, colors = self.components(len(feature))
        return [
            Overlay(
                title="Coefficients regrouped into subbands",
                caption="Gathered by frequency, the blocks of Y form a wavelet pyramid. Choose a "
                "subband.",
                section="From blocks to subbands",
                pixels=_regrouped(coefficients[0]),
                regions=_SUBBAND_OF,
                labels=SUBBAND_NAMES,
                pickable=True,
                focus=focus,
            ),
            Picture(
                title=f"Each block's energy: {band}",
                caption="One square for each 8 × 8 block; brighter is busier.",
                pixels=grey_picture(levels, max(float(levels.max()), 1)),
            ),
            Bars(
                title=f"Its histogram: {band}",
                caption="The same blocks, counted; their places are forgotten.",
                values=histograms[0, focus],
                colors=SUBBAND_COLORS[[focus] * self.bins],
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
                    column_labels=self._bin_names(),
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

    def _bin_names(self) -> list[str]:
        edges = np.linspace(0, _TOP_LEVEL, self.bins + 1).round(1)
        return [f"{low:g}–{high:g}" for low, high in itertools.pairwise(edges)]


def _coefficients(pixels: Pixels) -> Array:
    planes = ycbcr_planes(pixels)
    lacking = [(0, -side % _SIDE) for side in planes.shape[1:]]
    if np.any(lacking):
        planes = np.pad(planes, [(0, 0), *lacking], "edge")
    return block_dct(planes, _SIDE, _SIDE)


def _log_energies(coefficients: Array) -> Array:
    """By channel, subband, block row and block column."""
    return np.asarray(np.log2(1 + _energies(coefficients, _SUBBAND_OF)))


def _regrouped(coefficients: Array) -> Pixels:
    rows, _, columns, _ = coefficients.shape
    bands = []
    for band in range(len(SUBBAND_NAMES)):
        down, across = np.nonzero(band == _SUBBAND_OF)
        part = coefficients[:, down[0] : down[-1] + 1, :, across[0] : across[-1] + 1]
        part = np.abs(part).reshape(rows * part.shape[1], columns * part.shape[3])
        bands.append(24 * np.sqrt(part) if band else part / _SIDE)
    return grey_picture(pyramid(bands))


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
