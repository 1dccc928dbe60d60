"""Fitting a picture to a method's grid or window."""

import numpy as np

from cbir.arrays import Array, Pixels, as_pixels


def at_least(pixels: Pixels, side: int) -> Pixels:
    """The picture, with its rows or columns repeated if there are fewer than ``side``."""
    pixels = as_pixels(pixels)
    for axis in (0, 1):
        if pixels.shape[axis] < side:
            pixels = np.repeat(pixels, -(-side // pixels.shape[axis]), axis)
    return pixels


def block_edges(length: int, blocks: int) -> Array:
    """Where each of ``blocks`` nearly equal runs starts, and where the last one ends."""
    return np.arange(blocks + 1) * length // blocks
