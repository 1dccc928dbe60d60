"""MPEG-7's dominant colour descriptor."""

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.dominant_color.matching import scan
from cbir.methods.dominant_color.palette import find_palette
from cbir.methods.gallery import Gallery
from cbir.methods.parameters import param


class DominantColor(Method):
    name = "dominant_color"
    title = "Dominant colour"

    colors: int = param(8, "The most colours in a palette.", low=1, high=16)
    merge: float = param(16.0, "Colours closer than this become one.", low=0, high=60, step=1)
    tolerance: float = param(
        16.0, "Colours closer than this count as alike.", low=1, high=60, step=1, matching=True
    )

    def extract(self, pixels: Pixels) -> Array:
        return find_palette(pixels, self.colors, self.merge).feature

    def distances(self, query: Array, gallery: Gallery) -> Array:
        assert gallery.offsets is not None
        return scan(query, gallery.rows, gallery.offsets, self.tolerance)
