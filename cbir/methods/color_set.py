"""The colour set of WebSEEk: which colours a picture has, not how much of each."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.hsv_palette import (
    COLOR_NAMES,
    PALETTE,
    cone_points,
    palette_numbers,
    palette_shares,
)
from cbir.methods.panels import Bars, Panel, Picture, Points3D
from cbir.methods.parameters import param
from cbir.methods.quadratic_form import spread


class ColorSet(Method):
    """The 166-colour histogram, thresholded.

    As in Shih and Chen's comparison there is one set for the whole picture; WebSEEk's regions are
    left out. The feature is the set after ``spread``, which turns the quadratic form into L2.
    """

    name = "color_set"
    title = "Colour set"
    summary = (
        "A colour is in the set if it covers enough of the picture; how much more does not "
        "matter. A colour that the other picture lacks costs little if it has a similar one."
    )
    formula = (
        r"q_i = [\, h_i \ge \tau \,], \quad A_{ij} = 1 - \tfrac12 \|c_i - c_j\|, \qquad "
        r"d = \sqrt{(q - s)^\top A \, (q - s)}"
    )
    source = "Smith and Chang (1997), as Shih and Chen (2002) use it"
    metric = "l2"
    version = 2

    threshold: float = param(
        1.0, "The percentage of the pixels that a colour needs", low=0.1, high=20, step=0.1
    )

    def members(self, pixels: Pixels) -> Array:
        """For each of the 166 colours, whether it is in the set."""
        return palette_shares(pixels) >= np.float32(self.threshold / 100)

    def extract(self, pixels: Pixels) -> Array:
        return spread(self.members(pixels)).astype(np.float32)

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        return COLOR_NAMES, PALETTE

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        shares, feature = palette_shares(pixels), self.extract(pixels)
        numbers, kept = palette_numbers(pixels), self.members(pixels)
        used = np.argsort(-shares, kind="stable")[
            : min(np.count_nonzero(shares), 2 * kept.sum() + 8)
        ]
        return [
            Picture(title="Picture", pixels=pixels),
            Picture(
                title="Painted in the set",
                caption=f"The set covers {shares[kept].sum():.0%}; the chequered rest is ignored.",
                pixels=np.where(kept[numbers, None], PALETTE[numbers], _chequers(numbers.shape)),
            ),
            Points3D(
                title="The set in the HSV cone",
                caption="The closer two colours lie here, the better one stands in for the other.",
                points=cone_points()[kept],
                colors=PALETTE[kept],
                axes=("cyan to red", "violet to lime", "value"),
            ),
            Bars(
                title="The commonest colours",
                caption="Those to the left of the line are in the set.",
                values=100 * shares[used],
                colors=PALETTE[used],
                labels=[COLOR_NAMES[color] for color in used],
                marks={f"{self.threshold:g}%": kept.sum() - 0.5},
                y_title="% of pixels",
                span=6,
            ),
            Bars(
                title="The set, spread to similar colours",
                caption=f"Each member ({kept.sum()} of 166) counts the same and lends to its like.",
                values=feature,
                colors=PALETTE,
                labels=COLOR_NAMES,
                span=6,
                feature=feature,
            ),
        ]


def _chequers(shape: tuple[int, ...]) -> Array:
    y, x = np.indices(shape) // 4
    return np.where((y + x) % 2, 255, 205).astype(np.uint8)[..., None]
