"""MPEG-7's colour layout descriptor."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel
from cbir.methods.base import Method
from cbir.methods.color_layout.coding import encode, icon_of
from cbir.methods.gallery import Gallery
from cbir.methods.metrics import read_only
from cbir.methods.parameters import param

_WEIGHTS = np.ones((3, 64), np.int64)
_WEIGHTS[:, :3] = (3, 3, 3), (2, 2, 2), (4, 2, 2)


class ColorLayout(Method):
    name = "color_layout"
    title = "Colour layout"

    luma: int = param(6, "DCT coefficients kept of brightness, Y.", low=1, high=64)
    chroma: int = param(3, "DCT coefficients kept of each of Cb and Cr.", low=1, high=64)

    def extract(self, pixels: Pixels) -> Array:
        return self._kept(encode(icon_of(pixels)))

    def distances(self, query: Array, gallery: Gallery) -> Array:
        weights = self._kept(_WEIGHTS)
        return _scan(read_only(query), read_only(gallery.rows), weights, self.luma, self.chroma)

    def _kept(self, table: Array) -> Array:
        return np.concatenate([table[0, : self.luma], *table[1:, : self.chroma]])


@kernel()
def _scan(query: Array, rows: Array, weights: Array, luma: int, chroma: int) -> Array:
    distances = np.zeros(len(rows), np.float32)
    for image in range(len(rows)):
        start = 0
        for stop in (luma, luma + chroma, luma + 2 * chroma):
            square = 0
            for i in range(np.uint64(start), np.uint64(stop)):
                gap = np.int64(query[i]) - np.int64(rows[image, i])
                square += weights[i] * gap * gap
            distances[image] += np.sqrt(np.float32(square))
            start = stop
    return distances
