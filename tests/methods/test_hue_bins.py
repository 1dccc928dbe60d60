import math
from fractions import Fraction

import numpy as np
import pytest

from cbir.methods.hue_bins import bin_colors, hmmd_bins, hsv_bins

EDGES = [0, 1, 5, 6, 19, 20, 59, 60, 63, 64, 109, 110, 128, 191, 254, 255]
COLORS = np.vstack(
    [
        np.stack(np.meshgrid(EDGES, EDGES, EDGES), axis=-1).reshape(-1, 3),
        np.random.default_rng(0).integers(0, 256, (4000, 3)),
    ]
)
HALF = Fraction(1, 2)


def exact_hue(red, green, blue):
    top = max(red, green, blue)
    spread = top - min(red, green, blue)
    if not spread:
        return 0
    if top == red:
        return Fraction(60 * (green - blue), spread) % 360
    if top == green:
        return 120 + Fraction(60 * (blue - red), spread)
    return 240 + Fraction(60 * (red - green), spread)


def exact_hmmd_bin(color):
    hue = math.floor(exact_hue(*color) + HALF) % 360
    middle = math.floor((max(color) + min(color)) * HALF + HALF)
    columns = [(110, 16, 4, 0), (60, 16, 4, 64), (20, 16, 4, 128), (6, 4, 8, 192), (0, 1, 32, 224)]
    low, hues, sums, first = next(c for c in columns if max(color) - min(color) >= c[0])
    level = (middle - low * HALF) * sums // (255 - low)
    return first + hue * hues // 360 * sums + min(max(level, 0), sums - 1)


def exact_hsv_bin(color):
    top, spread = max(color), max(color) - min(color)
    hue = (exact_hue(*color) or 360) if spread else 0
    return top // 64 * 64 + 255 * spread // (top or 1) // 64 * 16 + hue * 255 // 360 // 16


@pytest.mark.parametrize(
    ("binning", "exact"), [(hmmd_bins, exact_hmmd_bin), (hsv_bins, exact_hsv_bin)]
)
def test_bins_match_exact_fractions(binning, exact):
    assert binning(COLORS[None].astype(np.uint8))[0].tolist() == list(map(exact, COLORS.tolist()))


@pytest.mark.parametrize("binning", [hmmd_bins, hsv_bins])
def test_each_bin_is_drawn_in_a_colour_that_it_counts(binning):
    # HSV's bin 0 averages to a hue of exactly 0, which counts as 360.
    assert binning(bin_colors(binning)[None])[0, 1:].tolist() == list(range(1, 256))
