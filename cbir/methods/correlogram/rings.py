"""Counting equal colours on square rings."""

import numpy as np

from cbir.arrays import Array, Pixels, as_pixels
from cbir.kernels import kernel

_OUTSIDE = 255


def color_numbers(pixels: Pixels, levels: int) -> Array:
    """Each pixel's number among ``levels``³ equal boxes of RGB, with blue running fastest."""
    return _color_numbers(as_pixels(pixels).ravel(), levels).reshape(pixels.shape[:2])


def box_colors(levels: int) -> Array:
    """The colour at the centre of each box."""
    boxes = np.indices((levels,) * 3).reshape(3, -1).T
    return np.asarray((boxes + 0.5) * 256 / levels, np.uint8)


def autocorrelogram(numbers: Array, colors: int, radii: Array) -> Array:
    """Shape (colours, radii): the chance that a pixel on a colour's ring has that colour too."""
    height, width = numbers.shape
    margin = int(radii[-1])
    padded = np.full((height + 2 * margin, width + 2 * margin), _OUTSIDE, np.uint8)
    padded[margin:-margin, margin:-margin] = numbers
    equal, inside = _count_on_rings(padded, colors, radii)
    return np.asarray(equal / np.maximum(inside, 1)).T


@kernel()
def _color_numbers(values: Array, levels: int) -> Array:
    numbers = np.empty(len(values) // 3, np.uint8)
    for pixel in range(len(numbers)):
        number = 0
        for channel in range(3):
            level = np.uint16(values[3 * pixel + channel] * np.uint16(levels)) >> 8
            number = number * levels + level
        numbers[pixel] = number
    return numbers


@kernel()
def _count_on_rings(padded: Array, colors: int, radii: Array) -> tuple[Array, Array]:
    """For each radius and colour: the ring pixels of that colour, and those inside the picture."""
    margin = radii[-1]
    height, width = padded.shape[0] - 2 * margin, padded.shape[1] - 2 * margin
    equal = np.zeros((len(radii), colors), np.int64)
    inside = np.zeros((len(radii), colors), np.int64)
    population = np.zeros(colors, np.int64)
    found = np.empty(width, np.uint8)
    for y in range(height):
        centers = padded[y + margin, margin:]
        for x in range(width):
            population[centers[x]] += 1
        for ring in range(len(radii)):
            radius = radii[ring]
            for x in range(width):
                found[x] = 0
            # Equality is mutual, so two sides of the ring find half of all pairs.
            for step in range(2 * radius):
                below = padded[y + margin + radius, margin - radius + step :]
                beside = padded[y + margin + radius - step, margin + radius :]
                for x in range(width):
                    found[x] += (below[x] == centers[x]) + (beside[x] == centers[x])
            for x in range(width):
                equal[ring, centers[x]] += 2 * found[x]
            x = 0
            while x < width:
                if x == radius <= y < height - radius and x < width - radius:
                    x = width - radius  # the rings in between are whole
                outer = _span(y, radius, height) * _span(x, radius, width)
                inner = _span(y, radius - 1, height) * _span(x, radius - 1, width)
                inside[ring, centers[x]] += outer - inner - 8 * radius
                x += 1
    for ring in range(len(radii)):
        for color in range(colors):
            inside[ring, color] += 8 * radii[ring] * population[color]
    return equal, inside


@kernel()
def _span(center: int, radius: int, length: int) -> int:
    return min(center + radius + 1, length) - max(center - radius, 0)
