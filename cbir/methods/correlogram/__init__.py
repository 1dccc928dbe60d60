"""The colour autocorrelogram."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.correlogram.rings import autocorrelogram, color_numbers
from cbir.methods.parameters import param
from cbir.methods.sampling import at_least


class Correlogram(Method):
    name = "correlogram"

    levels: int = param(4, "Levels of each of red, green and blue.", low=2, high=6)
    rings: int = param(4, "How many of the distances 1, 3, 5, 7… are used.", low=1, high=12)

    def extract(self, pixels: Pixels) -> Array:
        numbers = color_numbers(at_least(pixels, 2 * self.rings), self.levels)
        radii = np.arange(1, 2 * self.rings, 2)
        return autocorrelogram(numbers, self.levels**3, radii).astype(np.float32).ravel()
