"""The colour set of WebSEEk: which colours a picture has, not how much of each."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.hsv_palette import (
    COLOR_NAMES,
    PALETTE,
    cone_points,
    palette_numbers,
    palette_shares,
)
from cbir.methods.panels import Bars, Panel, Picture, Points3D
from cbir.methods.parameters import param
from cbir.methods.quadratic_form import QUADRATIC_FORMULA, quadratic_distances, quadratic_terms


class ColorSet(Method):
    """The 166-colour histogram, thresholded.

    As in Shih and Chen's comparison there is one set for the whole picture; WebSEEk's regions are
    left out.
    """

    name = "color_set"
    title = "Colour set"
    summary = (
        "A colour is in the set if it covers enough of the picture; how much more does not "
        "matter. A colour that the other picture lacks costs little if it has a similar one."
    )
    formula = r"q_i = [\, h_i \ge \tau \,], \qquad " + QUADRATIC_FORMULA
    source = "Smith and Chang (1997), as Shih and Chen (2002) use it"

    threshold: float = param(
        1.0, "The percentage of the pixels that a colour needs", low=0.1, high=20, step=0.1
    )

    def extract(self, pixels: Pixels) -> Array:
        return (palette_shares(pixels) >= np.float32(self.threshold / 100)).astype(np.uint8)

    def distances(self, query: Array, gallery: Gallery) -> Array:
        return quadratic_distances(query, gallery.rows)

    def terms(
        self, query: Array, match: Array, statistics: Statistics | None
    ) -> tuple[Array, bool]:
        return quadratic_terms(query, match), False

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        return COLOR_NAMES, PALETTE

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        shares, members = palette_shares(pixels), self.extract(pixels)
        numbers, kept = palette_numbers(pixels), members > 0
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
                title="The set",
                caption=f"{kept.sum()} of the 166 colours, and each counts the same.",
                values=members,
                colors=PALETTE,
                labels=COLOR_NAMES,
                span=6,
                feature=members,
            ),
        ]


def _chequers(shape: tuple[int, ...]) -> Array:
    y, x = np.indices(shape) // 4
    return np.where((y + x) % 2, 255, 205).astype(np.uint8)[..., None]
