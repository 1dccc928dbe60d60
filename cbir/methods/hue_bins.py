"""MPEG-7's two divisions of colour space into 256 bins: HMMD and HSV.

Quotients of small whole numbers are taken in float32, which rounds down to the same whole number
as an integer division and, unlike it, runs in SIMD.
"""

import functools
from collections.abc import Callable

import numpy as np

from cbir.arrays import Array, Pixels, as_pixels
from cbir.kernels import kernel
from cbir.methods.counting import BINS


def hmmd_bins(pixels: Pixels) -> Array:
    """Each pixel's bin of the colour structure descriptor: vivid colours first, greys last."""
    return _binned(pixels, _fill_hmmd_bins)


def hsv_bins(pixels: Pixels) -> Array:
    """Each pixel's bin of the scalable colour descriptor: 64 value + 16 saturation + hue."""
    return _binned(pixels, _fill_hsv_bins)


@functools.cache
def bin_colors(binning: Callable[[Pixels], Array]) -> Array:
    """The mean of the sRGB colours that each bin counts, from a lattice that meets every bin."""
    levels = np.arange(0, 256, 5, dtype=np.uint8)
    lattice = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(-1, 3)
    bins = binning(lattice[None])[0]
    sums = np.stack([np.bincount(bins, channel, BINS) for channel in lattice.T], axis=1)
    return np.asarray(np.rint(sums / np.bincount(bins, minlength=BINS)[:, None]), np.uint8)


def _binned(pixels: Pixels, fill: Callable[[Array, Array], None]) -> Array:
    bins = np.empty(pixels.shape[:2], np.uint8)
    fill(as_pixels(pixels).ravel(), bins.ravel())
    return bins


@kernel(fastmath={"nnan", "nsz"})
def _hexcone(values: Array, pixel: int) -> tuple[np.float32, np.float32, np.float32]:
    """The largest channel, its lead over the smallest, and that lead × hue / 60°."""
    red = np.float32(values[3 * pixel])
    green = np.float32(values[3 * pixel + 1])
    blue = np.float32(values[3 * pixel + 2])
    top = max(max(red, green), blue)
    spread = top - min(min(red, green), blue)
    if top == red:
        turn = green - blue + (np.float32(6) * spread if green < blue else np.float32(0))
    elif top == green:
        turn = np.float32(2) * spread + blue - red
    else:
        turn = np.float32(4) * spread + red - green
    return top, spread, turn


@kernel()
def _quotient(dividend: np.float32, divisor: np.float32) -> np.int32:
    """Rounded down; a divisor of 0 counts as 1."""
    return np.int32(dividend / (divisor if divisor else np.float32(1)))


@kernel(fastmath={"nnan", "nsz"})
def _fill_hmmd_bins(values: Array, bins: Array) -> None:
    single = np.float32
    for pixel in range(len(bins)):
        top, spread, turn = _hexcone(values, pixel)
        hue = single(_quotient(single(120) * turn + spread, spread + spread))
        hue = hue if hue < single(360) else single(0)
        middle = np.ceil(top - spread * single(0.5))
        low = single(110) if spread >= single(110) else single(60)
        first = single(0) if spread >= single(110) else single(64)
        hues, sums = single(16), single(4)
        if spread < single(60):
            low, first = single(20), single(128)
        if spread < single(20):
            low, first, hues, sums = single(6), single(192), single(4), single(8)
        if spread < single(6):
            low, first, hues, sums = single(0), single(224), single(1), single(32)
        hue_level = single(_quotient(hue * hues, single(360)))
        sum_level = single(_quotient((middle - low * single(0.5)) * sums, single(255) - low))
        bins[pixel] = np.int32(first + hue_level * sums + min(sum_level, sums - single(1)))


@kernel(fastmath={"nnan", "nsz"})
def _fill_hsv_bins(values: Array, bins: Array) -> None:
    single = np.float32
    for pixel in range(len(bins)):
        top, spread, turn = _hexcone(values, pixel)
        turn = turn if turn else single(6) * spread  # pure reds count as 360°, greys as 0°
        hue = _quotient(single(255) * turn, single(6 * 16) * spread)
        saturation = _quotient(single(255) * spread, single(64) * top)
        bins[pixel] = (np.int32(top) & 0xC0) + 16 * saturation + hue
