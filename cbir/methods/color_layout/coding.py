"""From a picture to its 8 × 8 icon, the icon's DCT and the coded coefficients, and back."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel
from cbir.methods.color_spaces import ycbcr_to_rgb
from cbir.methods.dct import dct_matrix, zigzag
from cbir.methods.sampling import at_least

SIDE = 8
ZIGZAG = zigzag(SIDE, SIDE)
BASIS = np.kron(dct_matrix(SIDE), dct_matrix(SIDE))[ZIGZAG]
"""The orthonormal DCT: one row over the icon's cells for each coefficient, in zig-zag order."""

# Piecewise-linear maps, as (inputs, outputs).
_LUMA_DC = ((0, 64, 96, 160, 192, 256), (0, 16, 32, 96, 112, 128))
_CHROMA_DC = ((64, 96, 112, 144, 160, 192), (0, 8, 16, 48, 56, 64))
_AC = ((0, 64, 128, 256), (0, 64, 96, 128))


def icon_of(pixels: Pixels) -> Array:
    """Shape (3, 8, 8): the mean Y, Cb and Cr of each cell, on video's scale (Y from 16 to 235)."""
    pixels = at_least(pixels, SIDE)
    height, width, _ = pixels.shape
    # Pixel x lies in cell ⌊8 x / width⌋.
    tops, lefts = (-(-np.arange(SIDE + 1) * side // SIDE) for side in (height, width))
    sums = np.zeros((SIDE, 3, width), np.int32)
    _add_down_columns(pixels.reshape(height, -1), sums)
    cells = np.add.reduceat(sums, lefts[:-1], axis=2, dtype=np.int64).swapaxes(0, 1)
    return np.asarray(cells // np.outer(np.diff(tops), np.diff(lefts)))


def icon_pixels(icon: Array) -> Pixels:
    """An icon as a picture."""
    luma, blue, red = icon
    full_range = [(luma - 16) * 256 / 219, *((c - 128) * 256 / 224 + 128 for c in (blue, red))]
    return ycbcr_to_rgb(np.stack(full_range, axis=-1))


def transform(icon: Array) -> Array:
    """Shape (3, 64): each channel's DCT in zig-zag order, rounded."""
    # The DC is a whole number of eighths, so ties are common and must not fall to rounding noise.
    return np.asarray(np.floor(icon.reshape(3, -1) @ BASIS.T + 0.5 + 1e-9))


def encode(icon: Array) -> Array:
    """Shape (3, 64): the code of every DCT coefficient of each channel, in zig-zag order."""
    coefficients = transform(icon)
    levels = coefficients[:, 0] // 8
    coefficients[0] = np.trunc(coefficients[0] / 2)
    magnitudes = np.floor(np.interp(np.abs(coefficients.clip(-256, 239)), *_AC))
    codes = (np.copysign(magnitudes, coefficients) + 132) // 8
    codes[0, 0] = np.interp(levels[0], *_LUMA_DC) // 2
    codes[1:, 0] = np.minimum(np.interp(levels[1:], *_CHROMA_DC), 63)
    return np.asarray(codes, np.uint8)


def decode(channels: list[Array]) -> Array:
    """The icon that the first codes of Y, Cb and Cr describe."""
    planes = []
    for number, codes in enumerate(channels):
        steps = 8 * codes.astype(np.float64) - 128
        coefficients = np.copysign(np.interp(np.abs(steps), *_AC[::-1]), steps)
        if number == 0:
            coefficients *= 2
            coefficients[0] = 8 * np.interp(2 * int(codes[0]) + 1, *_LUMA_DC[::-1])
        else:
            coefficients[0] = 8 * np.interp(codes[0], *_CHROMA_DC[::-1])
        planes.append(coefficients @ BASIS[: len(codes)])
    return np.reshape(planes, (3, SIDE, SIDE))


@kernel()
def _add_down_columns(lines: Array, sums: Array) -> None:
    for y in range(len(lines)):
        line, band = lines[y], sums[SIDE * y // len(lines)]
        for x in range(band.shape[1]):
            red, green, blue = line[3 * x] / 256, line[3 * x + 1] / 256, line[3 * x + 2] / 256
            luma = 0.299 * red + 0.587 * green + 0.114 * blue
            band[0, x] += np.int32(219 * luma + 16.5)
            band[1, x] += np.int32(224 * 0.564 * (blue - luma) + 128.5)
            band[2, x] += np.int32(224 * 0.713 * (red - luma) + 128.5)
