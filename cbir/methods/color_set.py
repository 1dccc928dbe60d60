"""The colour set of WebSEEk: which colours a picture has, not how much of each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.color_views import colored_terms
from cbir.methods.gallery import Statistics
from cbir.methods.hsv_palette import (
    COLOR_NAMES,
    PALETTE,
    cone_points,
    palette_numbers,
    palette_shares,
)
from cbir.methods.illustrated import Illustrated
from cbir.methods.panels import Bars, Explanation, Panel, Picture, Points3D
from cbir.methods.parameters import param
from cbir.methods.quadratic_form import spread


class ColorSet(Illustrated):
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

    def impression(self, pixels: Pixels) -> Picture:
        numbers = palette_numbers(pixels)
        covered = self.members(pixels)[numbers]
        return Picture(
            title="Painted in the set",
            caption=f"The set covers {covered.mean():.0%}; the chequered rest is ignored.",
            pixels=np.where(covered[..., None], PALETTE[numbers], _chequers(numbers.shape)),
        )

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        shares, feature = palette_shares(pixels), self.extract(pixels)
        kept = self.members(pixels)
        used = np.argsort(-shares, kind="stable")[
            : min(np.count_nonzero(shares), 2 * kept.sum() + 8)
        ]
        return [
            Picture(title="Picture", pixels=pixels),
            self.impression(pixels),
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
                span=12,
            ),
            Bars(
                title="The set",
                caption=f"{kept.sum()} of the 166 colours, and each counts the same.",
                values=kept.astype(int),
                colors=PALETTE,
                labels=COLOR_NAMES,
                span=6,
            ),
            Bars(
                title="Spread to similar colours",
                caption="Each member lends to those like it; the distance is L2 between these.",
                values=feature,
                colors=PALETTE,
                labels=COLOR_NAMES,
                span=6,
                feature=feature,
            ),
        ]

    def explain(
        self, query: Pixels, match: Pixels, statistics: Statistics | None = None
    ) -> Explanation:
        """With a term for each colour that only one of the sets has."""
        ours, theirs = self.members(query).astype(int), self.members(match).astype(int)
        gaps = ours - theirs
        odd = np.flatnonzero(gaps)
        labels = [f"only in {'query' if ours[c] else 'match'}: {COLOR_NAMES[c]}" for c in odd]
        explanation = super().explain(query, match, statistics)
        *pictures, bars = explanation.panels
        assert isinstance(bars, Bars)
        caption = "A negative term is a colour that stands in for several which its picture lacks."
        sets = replace(bars, title="The two sets", caption=caption, values=ours, opposite=theirs)
        terms = colored_terms(labels, (gaps * spread(spread(gaps)))[odd], PALETTE[odd])
        return replace(explanation, terms=terms, panels=[*pictures, sets])


def _chequers(shape: tuple[int, ...]) -> Array:
    y, x = np.indices(shape) // 4
    return np.where((y + x) % 2, 255, 205).astype(np.uint8)[..., None]
