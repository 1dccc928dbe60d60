"""Colour moments of the blocks of a grid; one block gives those of the whole picture."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel
from cbir.methods.sampling import at_least, block_edges

MOMENT_NAMES = ("mean", "deviation", "skew", "4th moment", "5th moment", "6th moment")
# Channels are mixed in whole thousandths, so that a flat block has no spread at all: an odd root
# would blow the smallest rounding error up.
_SCALE = 1000


def block_moments(pixels: Pixels, from_rgb: Array, blocks: int, orders: int) -> Array:
    """Shape (blocks², 3, orders): the mean, then the signed h-th root of the h-th central moment.

    Blocks are in raster order and cover every pixel. ``from_rgb`` is the matrix that gives the
    three channels, to three decimals.
    """
    pixels = at_least(pixels, blocks)
    height, width, _ = pixels.shape
    tops, lefts = block_edges(height, blocks), block_edges(width, blocks)
    mix = np.rint(from_rgb * _SCALE).astype(np.int32)
    moments = np.zeros((blocks, blocks, 3, orders))
    _fill_moments(pixels.reshape(height, -1), mix, tops, lefts, moments)
    roots = np.abs(moments) ** (1 / np.arange(1, orders + 1))
    return np.asarray(np.copysign(roots, moments) / _SCALE).reshape(-1, 3, orders)


@kernel()
def _fill_moments(lines: Array, mix: Array, tops: Array, lefts: Array, moments: Array) -> None:
    """Sums run down the columns of a band of blocks, so that whole lines go through SIMD."""
    width, orders = lefts[-1], moments.shape[3]
    deviations, powers = np.empty(width), np.empty(width)
    means = np.empty((3, width))
    for band in range(len(tops) - 1):
        top, bottom = tops[band], tops[band + 1]
        totals = np.zeros(3 * width, np.uint32)
        for y in range(top, bottom):
            for i in range(3 * width):
                totals[i] += lines[y, i]
        for block in range(len(lefts) - 1):
            left, right = lefts[block], lefts[block + 1]
            for channel in range(3):
                total = 0
                for x in range(left, right):
                    for primary in range(3):
                        total += mix[channel, primary] * np.int64(totals[3 * x + primary])
                mean = total / ((bottom - top) * (right - left))
                moments[band, block, channel, 0] = mean
                for x in range(left, right):
                    means[channel, x] = mean
        sums = np.zeros((3, orders, width))
        for y in range(top, bottom):
            line = lines[y]
            for channel in range(3):
                red, green, blue = mix[channel, 0], mix[channel, 1], mix[channel, 2]
                for x in range(width):
                    mixed = red * line[3 * x] + green * line[3 * x + 1] + blue * line[3 * x + 2]
                    powers[x] = deviations[x] = np.int32(mixed) - means[channel, x]
                for order in range(1, orders):
                    for x in range(width):
                        powers[x] *= deviations[x]
                        sums[channel, order, x] += powers[x]
        for block in range(len(lefts) - 1):
            left, right = lefts[block], lefts[block + 1]
            for channel in range(3):
                for order in range(1, orders):
                    power = 0.0
                    for x in range(left, right):
                        power += sums[channel, order, x]
                    moments[band, block, channel, order] = power / ((bottom - top) * (right - left))
