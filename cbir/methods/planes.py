"""An image as separate float32 planes of shape (height, width), and planes as pictures again."""

import numpy as np

from cbir.arrays import Array, Pixels, as_pixels
from cbir.kernels import kernel
from cbir.methods.color_spaces import YCBCR_FROM_RGB, as_bytes

YCBCR_NAMES = ("Y", "Cb", "Cr")
YCBCR_COLORS = np.array([(140, 144, 152), (66, 128, 230), (226, 80, 84)], np.uint8)


def mixed_planes(pixels: Pixels, matrix: Array) -> Array:
    """One plane for each row of ``matrix``, which weighs red, green and blue."""
    planes = _mix(as_pixels(pixels).ravel(), matrix.astype(np.float32))
    return planes.reshape(len(matrix), *pixels.shape[:2])


def ycbcr_planes(pixels: Pixels) -> Array:
    """JPEG's Y from 0 to 255, and its Cb and Cr with grey at 0."""
    return mixed_planes(pixels, YCBCR_FROM_RGB)


def luminance(pixels: Pixels) -> Array:
    """The Y plane alone."""
    return np.asarray(mixed_planes(pixels, YCBCR_FROM_RGB[:1])[0])


def gradients(pixels: Pixels) -> Array:
    """Sobel's rightward and downward slopes of luminance, in grey levels a pixel."""
    return _sobel(np.pad(luminance(pixels), 1, "edge"))


def grey_picture(plane: Array, white: float = 255) -> Pixels:
    """A plane as a picture, black at 0."""
    return as_bytes(plane * (255 / white))[..., None].repeat(3, axis=2)


def spotlight(pixels: Pixels, chosen: Array) -> Pixels:
    """The picture with all but the ``chosen`` pixels faded to a grey that they stand out from."""
    plane = luminance(pixels)
    backdrop = 20 if chosen.any() and plane[chosen].mean() > 110 else 190
    return np.where(chosen[..., None], pixels, grey_picture(backdrop + plane / 5))


def bright_level(plane: Array) -> float:
    """A level to draw as white, so that a few extreme values do not leave the rest black."""
    return max(float(np.percentile(plane, 99)), 1.0)


@kernel()
def _mix(flat: Array, matrix: Array) -> Array:
    planes = np.empty((len(matrix), len(flat) // 3), np.float32)
    for number in range(len(matrix)):
        plane = planes[number]
        red, green, blue = matrix[number, 0], matrix[number, 1], matrix[number, 2]
        for pixel in range(len(plane)):
            plane[pixel] = (
                red * np.float32(flat[3 * pixel])
                + green * np.float32(flat[3 * pixel + 1])
                + blue * np.float32(flat[3 * pixel + 2])
            )
    return planes


@kernel()
def _sobel(padded: Array) -> Array:
    height, width = padded.shape[0] - 2, padded.shape[1] - 2
    slopes = np.empty((2, height, width), np.float32)
    quarter, eighth = np.float32(1 / 4), np.float32(1 / 8)
    for y in range(height):
        above, level, below = padded[y], padded[y + 1], padded[y + 2]
        rightward, downward = slopes[0, y], slopes[1, y]
        for x in range(width):
            falling, rising = below[x + 2] - above[x], above[x + 2] - below[x]
            rightward[x] = eighth * (falling + rising) + quarter * (level[x + 2] - level[x])
            downward[x] = eighth * (falling - rising) + quarter * (below[x + 1] - above[x + 1])
    return slopes
