"""Counting equal colours on square rings."""

import numpy as np

from cbir.arrays import Array, Pixels, as_pixels
from cbir.kernels import kernel
from cbir.methods.counting import BINS, bin_totals

_OUTSIDE = BINS - 1


def color_numbers(pixels: Pixels, levels: int) -> Array:
    """Each pixel's number among ``levels``³ equal boxes of RGB, with blue running fastest."""
    numbers = np.empty(pixels.shape[:2], np.uint8)
    _fill_numbers(as_pixels(pixels).ravel(), np.uint8(levels), numbers.ravel())
    return numbers


def box_colors(levels: int) -> Array:
    """The colour at the centre of each box."""
    boxes = np.indices((levels,) * 3).reshape(3, -1).T
    return np.asarray((boxes + 0.5) * 256 / levels, np.uint8)


def autocorrelogram(numbers: Array, colors: int, radii: Array) -> Array:
    """Shape (colours, radii): the chance that a pixel on a colour's ring has that colour too."""
    height, width = numbers.shape
    # A margin on the right and below keeps a ring from wrapping round to another line.
    margin = int(radii[-1])
    padded = np.full((height + margin + 1, width + margin), _OUTSIDE, np.uint8)
    padded[:height, :width] = numbers
    centers = padded[:height]
    population = bin_totals(numbers, np.ones_like(numbers))
    chances = np.empty((colors, len(radii)))
    for ring, radius in enumerate(radii.tolist()):
        found, inside = np.zeros_like(centers), 8 * radius * population
        _count_on_half_ring(padded.ravel(), width + margin, radius, found.ravel())
        _discount_outside(numbers, radius, inside)
        chances[:, ring] = (2 * bin_totals(centers, found) / np.maximum(inside, 1))[:colors]
    return chances


@kernel()
def _fill_numbers(values: Array, levels: np.uint8, numbers: Array) -> None:
    for pixel in range(len(numbers)):
        number = np.uint16(0)
        for channel in range(3):
            level = np.uint16(values[3 * pixel + channel] * levels) >> 8
            number = np.uint16(number * levels + np.uint16(level))
        numbers[pixel] = number


@kernel()
def _count_on_half_ring(padded: Array, stride: int, radius: int, found: Array) -> None:
    """Equality is mutual, so the half of a ring that follows its centre finds each pair once."""
    for step in range(2 * radius):
        below = padded[radius * stride - radius + 1 + step :]
        beside = padded[abs((radius - step) * stride - radius) :]
        for pixel in range(len(found)):
            found[pixel] += (below[pixel] == padded[pixel]) + (beside[pixel] == padded[pixel])


@kernel()
def _discount_outside(numbers: Array, radius: int, inside: Array) -> None:
    """Take from each colour's count of ring pixels those that fall outside the picture."""
    height, width = numbers.shape
    for y in range(height):
        tall, short = _span(y, radius, height), _span(y, radius - 1, height)
        x = 0
        while x < width:
            if x == radius < width - radius and tall > 2 * radius:
                x = width - radius  # the rings in between are whole
            ring = tall * _span(x, radius, width) - short * _span(x, radius - 1, width)
            inside[numbers[y, x]] -= 8 * radius - ring
            x += 1


@kernel()
def _span(center: int, radius: int, length: int) -> int:
    return min(center + radius + 1, length) - max(center - radius, 0)
