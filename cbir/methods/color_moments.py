"""Colour moments of the whole picture."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.block_moments import block_moments
from cbir.methods.parameters import param


class ColorMoments(Method):
    name = "color_moments"
    title = "Colour moments"

    moments: int = param(3, "Moments a channel: mean, deviation, skew and so on.", low=1, high=6)

    def extract(self, pixels: Pixels) -> Array:
        return block_moments(pixels, np.eye(3), 1, self.moments).ravel().astype(np.float32)
