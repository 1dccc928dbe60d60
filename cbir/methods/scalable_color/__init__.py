"""MPEG-7's scalable colour descriptor."""

from collections.abc import Mapping
from typing import ClassVar

from cbir.arrays import Array, Pixels, as_pixels
from cbir.methods.base import Method
from cbir.methods.hue_bins import bin_shares, hsv_bins
from cbir.methods.parameters import Value, param
from cbir.methods.scalable_color.haar import haar, share_codes


class ScalableColor(Method):
    name = "scalable_color"
    title = "Scalable colour"
    presets: ClassVar[Mapping[str, Mapping[str, Value]]] = {"bins": {"haar": False}}

    coefficients: int = param(256, "Haar coefficients kept.", choices=(16, 32, 64, 128, 256))
    haar: bool = param(True, "Compare Haar coefficients; if off, the 256 bins themselves.")

    def extract(self, pixels: Pixels) -> Array:
        codes = share_codes(bin_shares(hsv_bins(as_pixels(pixels))))
        return haar(codes, self.coefficients) if self.haar else codes
