"""The colour autocorrelogram."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.color_views import bin_names, binned_pictures, focus_or_striking
from cbir.methods.correlogram.rings import autocorrelogram, box_colors, color_numbers
from cbir.methods.counting import bin_shares
from cbir.methods.panels import Bars, Curves, Panel, Swatches
from cbir.methods.parameters import param
from cbir.methods.sampling import at_least


class Correlogram(Method):
    """The autocorrelogram of 4 × 4 × 4 RGB colours at chessboard distances 1, 3, 5 and 7; L1.

    The feature runs colour by colour, and within a colour by distance. Counts over the whole ring
    are divided by the ring pixels that lie inside the picture, not by 8 k as in Huang et al., so
    that a border does not look like a change of colour. The distance is plain L1, as Shih and Chen
    use it, not Huang's relative one.
    """

    name = "correlogram"
    summary = (
        "For each colour: stand on a pixel of it and step a few pixels away. How likely are you to "
        "be on that colour still? This tells a solid patch from a sprinkle of the same colour, but "
        "it changes with an object's size, and a rare colour counts as much as a common one."
    )
    formula = (
        r"\alpha_c^{(k)} = \Pr\big[\, p_2 \in c \mid p_1 \in c,\ \|p_1 - p_2\|_\infty = k \,\big], "
        r"\qquad d = \sum_{c,k} \big| \alpha_c^{(k)}(q) - \alpha_c^{(k)}(s) \big|"
    )
    source = "Huang, Kumar, Mitra, Zhu and Zabih (1997), as Shih and Chen (2002) set it"

    levels: int = param(4, "Levels of each of red, green and blue", low=2, high=6)
    rings: int = param(4, "How many of the distances 1, 3, 5, 7… are used", low=1, high=12)

    @property
    def radii(self) -> Array:
        """The chessboard distances."""
        return np.arange(1, 2 * self.rings, 2)

    def extract(self, pixels: Pixels) -> Array:
        numbers = color_numbers(at_least(pixels, 2 * self.rings), self.levels)
        return autocorrelogram(numbers, self.levels**3, self.radii).astype(np.float32).ravel()

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        colors = box_colors(self.levels)
        names = [f"{name} at distance {k}" for name in bin_names(colors) for k in self.radii]
        return names, colors.repeat(self.rings, axis=0)

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        feature, colors = self.extract(pixels), box_colors(self.levels)
        numbers = color_numbers(pixels, self.levels)
        shares = bin_shares(numbers)[: len(colors)]
        present = np.flatnonzero(shares)
        focus = focus_or_striking(focus, shares[present], colors[present])
        names = np.array(bin_names(colors))[present].tolist()
        bar_names, bar_colors = self.components(len(feature))
        return [
            *binned_pictures(pixels, numbers, colors, shares, int(present[focus])),
            Swatches(
                title="Its colours",
                caption="Choose one to follow it. Their areas are no part of the feature.",
                colors=colors[present],
                sizes=shares[present],
                labels=names,
                pickable=True,
                focus=focus,
            ),
            Curves(
                title="Each colour's curve over distance",
                caption="A solid patch stays high; a speckle or a thin line falls at once.",
                x=self.radii,
                values=feature.reshape(len(colors), -1)[present],
                colors=colors[present],
                labels=names,
                x_title="distance in pixels",
                y_title="chance of the same colour",
                focus=focus,
                span=5,
            ),
            Bars(
                title="The feature",
                caption="The curves one after another; a colour that is absent has zeros.",
                values=feature,
                colors=bar_colors,
                labels=bar_names,
                span=7,
                feature=feature,
            ),
        ]
