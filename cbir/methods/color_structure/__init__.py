"""MPEG-7's colour structure descriptor."""

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.color_structure.windows import share_codes, subsampled, window_shares
from cbir.methods.hue_bins import hmmd_bins
from cbir.methods.parameters import param


class ColorStructure(Method):
    name = "color_structure"
    title = "Colour structure"

    window: int = param(8, "Side of the sliding window; 1 gives a plain histogram.", low=1, high=32)

    def extract(self, pixels: Pixels) -> Array:
        return share_codes(window_shares(hmmd_bins(subsampled(pixels, self.window)), self.window))
