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
    lines, widths = pixels.reshape(height, -1), np.diff(lefts)
    areas = np.outer(np.diff(tops), widths)[:, None, None]

    def block_means(columns: Array) -> Array:
        return np.asarray(np.add.reduceat(columns, lefts[:-1], axis=-1) / areas)

    # Sums run down the columns of each band of blocks, so that whole lines go through SIMD.
    totals = np.zeros((blocks, 3 * width), np.uint32)
    _add_values(lines, tops, totals)
    sums = np.zeros((blocks, 3, orders, width))
    sums[:, :, 0] = mix.astype(np.float64) @ totals.reshape(blocks, width, 3).swapaxes(1, 2)
    means = block_means(sums[:, :, :1])[:, :, 0].repeat(widths, axis=2)
    _add_powers(lines, tops, mix, means, sums, *np.empty((2, width)))
    moments = block_means(sums).transpose(0, 3, 1, 2).reshape(-1, 3, orders)
    roots = np.abs(moments) ** (1 / np.arange(1, orders + 1))
    return np.asarray(np.copysign(roots, moments) / _SCALE)


@kernel()
def _add_values(lines: Array, tops: Array, totals: Array) -> None:
    for band in range(len(totals)):
        for y in range(tops[band], tops[band + 1]):
            for value in range(lines.shape[1]):
                totals[band, value] += lines[y, value]


@kernel()
def _add_powers(
    lines: Array, tops: Array, mix: Array, means: Array, sums: Array, gaps: Array, powers: Array
) -> None:
    """Add the second and higher powers of each value's gap from its block's mean."""
    for band in range(len(sums)):
        for y in range(tops[band], tops[band + 1]):
            line = lines[y]
            for channel in range(3):
                red, green, blue = mix[channel, 0], mix[channel, 1], mix[channel, 2]
                for x in range(len(gaps)):
                    mixed = red * line[3 * x] + green * line[3 * x + 1] + blue * line[3 * x + 2]
                    powers[x] = gaps[x] = np.int32(mixed) - means[band, channel, x]
                for order in range(1, sums.shape[2]):
                    for x in range(len(gaps)):
                        powers[x] *= gaps[x]
                        sums[band, channel, order, x] += powers[x]
