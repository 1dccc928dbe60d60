"""MPEG-7's colour structure descriptor."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.color_spaces import as_bytes
from cbir.methods.color_structure.windows import share_codes, subsampled, window_shares
from cbir.methods.color_views import bin_names, binned_pictures, focus_or_striking
from cbir.methods.counting import bin_shares
from cbir.methods.hue_bins import bin_colors, hmmd_bins
from cbir.methods.panels import Bars, Panel, Picture
from cbir.methods.parameters import param
from cbir.methods.planes import spotlight
from cbir.methods.registry import method_rgb


class ColorStructure(Method):
    """The share of 8 × 8 windows in which each of 256 HMMD colours occurs, coded in 8 bits; L1.

    The default gives the values of MPEG-7's reference software. The standard's coarser forms of
    128, 64 and 32 bins are left out; ``window`` other than 8 is our extension.
    """

    name = "color_structure"
    title = "Colour structure"
    summary = (
        "A small window slides over the picture, and each colour is counted once for every "
        "position in which it appears. A scattered colour therefore scores more than the same "
        "amount of it in one patch, which a plain histogram cannot tell apart."
    )
    formula = (
        r"h_c = \frac{\text{windows that contain colour } c}{\text{all windows}}, \qquad "
        r"d = \sum_{c=1}^{256} \big| \mathrm{code}(h_c^q) - \mathrm{code}(h_c^s) \big|"
    )
    source = "MPEG-7 Visual (ISO/IEC 15938-3); Manjunath, Ohm, Vasudevan and Yamada (2001)"

    window: int = param(8, "Side of the sliding window; 1 gives a plain histogram", low=1, high=32)

    def extract(self, pixels: Pixels) -> Array:
        return share_codes(window_shares(hmmd_bins(subsampled(pixels, self.window)), self.window))

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        colors = bin_colors(hmmd_bins)
        return bin_names(colors), colors

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        sample = subsampled(pixels, self.window)
        bins = hmmd_bins(sample)
        plain, structure = bin_shares(bins), window_shares(bins, self.window)
        feature = share_codes(structure)
        labels, colors = self.components(len(feature))
        focus = focus_or_striking(focus, structure, colors)
        return [
            *binned_pictures(sample, bins, colors, plain, focus),
            Picture(
                title="The windows that see it",
                caption=f"It occurs in {structure[focus]:.1%} of the {self.window} × {self.window} "
                "windows, tinted at their centres.",
                pixels=self._windows_picture(sample, bins == focus),
            ),
            Bars(
                title="Structure bins above, the plain histogram below",
                caption="Both are coded alike, vivid colours first and greys last. The more "
                "scattered a colour, the more its upper bar outgrows its lower. Choose one.",
                values=feature,
                opposite=share_codes(plain),
                names=("structure", "plain histogram"),
                colors=colors,
                labels=labels,
                y_title="code",
                pickable=True,
                focus=focus,
                span=12,
                feature=feature,
            ),
        ]

    def _windows_picture(self, pixels: Pixels, chosen: Array) -> Pixels:
        seen = chosen
        for axis in (0, 1):
            seen = np.asarray(sliding_window_view(seen, self.window, axis).any(axis=-1))
        centers = np.pad(seen, ((self.window - 1) // 2, self.window // 2))
        picture = spotlight(pixels, chosen)
        tinted = as_bytes(0.3 * picture + 0.7 * np.array(method_rgb(ColorStructure.name)))
        return np.where((centers & ~chosen)[..., None], tinted, picture)
