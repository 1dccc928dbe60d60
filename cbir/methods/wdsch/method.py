"""WDSCH's parameters, one for each point that the paper leaves open, and its distance."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import ANY_ORDER, kernel
from cbir.methods.dct import block_dct
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.illustrated import Illustrated
from cbir.methods.metrics import read_only
from cbir.methods.panels import Panel, Picture
from cbir.methods.parameters import Value, param
from cbir.methods.sampling import at_least
from cbir.methods.wdsch import stages, view

_BINS_IN_A_TERM = 10
_LEAST_SUM = 1e-6  # signed weights can cancel, and equation 14 divides by what is left


class Wdsch(Illustrated):
    """Histograms of block DCT coefficients of the difference image, weighted and added.

    The defaults depart from the paper in three ways. Equation 10 adds absolute differences, since
    negative weights break the intersection. Equation 7, which has no T₀ and gives each block
    another length, is skipped. The vector is scaled to sum 1, which makes equation 14 the plain
    intersection. The preset ``as_printed`` undoes the first and the last.
    """

    name = "wdsch"
    title = "WDSCH"
    summary = (
        "The weighted DCT spatial combination histogram. Each pixel is subtracted from its "
        "neighbour, the result is cut into blocks, and the histograms of the blocks' DCT "
        "coefficients are weighted and added. Only differences survive, so it sees texture far "
        "more than colour."
    )
    formula = (
        r"F_\sigma = \Phi_\sigma \sum_k W_k Y_k, \quad "
        r"W_k = \sum_\lambda \left| P_k^{(2\lambda)} - P_k^{(2\lambda-1)} \right|, \qquad "
        r"d = 1 - \frac{\sum_i \min(q_i, s_i)}{\min\left( \sum_i q_i, \sum_i s_i \right)}"
    )
    source = "Xie, Setia and Burkhardt, equations 1–14"
    presets: ClassVar[Mapping[str, Mapping[str, Value]]] = {
        "as_printed": {"weights": "signed", "unit_sum": False}
    }

    blocks: int = param(12, "Blocks along each side; the paper has 4, 6, 8 and 12", low=1, high=24)
    bins: int = param(50, "G, the bins of a block's histogram", low=2, high=200)
    difference: str = param(
        "absolute",
        "A negative difference loses its sign, becomes 0, wraps round at 256, or lies below grey",
        choices=tuple(stages.DIFFERENCES),
    )
    scales: str = param(
        "equations",
        "The ranges of H, S and V: 6, 1, 255 as in equations 1–3; all 1; or 360, 1, 1",
        choices=tuple(stages.SCALES),
    )
    equalization: str = param(
        "cumulative",
        "The cumulative histogram (6), that with close levels merged (7), or the raw one",
        choices=("cumulative", "merged", "none"),
    )
    merge_threshold: float = param(
        0.02, "T₀: how close levels must be for the merged reading", low=0, high=0.5, step=0.005
    )
    weights: str = param(
        "absolute",
        "Block weights (10): absolute differences, signed ones as printed, or all equal",
        choices=("absolute", "signed", "equal"),
    )
    channel_weights: str = param(
        "shares",
        "Each channel's sum (13) over that of H, S and V, over that of R, G and B, or all equal",
        choices=("shares", "over_rgb", "equal"),
    )
    unit_sum: bool = param(True, "Scale the final vector to add up to 1")

    def trace(self, pixels: Pixels) -> stages.Stages:
        """The feature, with every step that leads to it."""
        pixels = at_least(pixels, self.blocks + 1)  # the difference is a column narrower
        difference = stages.DIFFERENCES[self.difference](pixels[:, :-1], pixels[:, 1:])
        hsv = stages.hsv_planes(difference)
        rows, columns = (stages.centered_multiple(side, self.blocks) for side in hsv.shape[1:])
        height, width = (side // self.blocks for side in hsv.shape[1:])
        coefficients = block_dct(hsv[:, rows, columns], height, width)
        raw = stages.raw_histograms(coefficients, self.bins)
        equalized = stages.equalized_histograms(raw, self.equalization, self.merge_threshold)
        weights = stages.block_weights(raw, self.weights)
        energies = stages.channel_energies(difference, hsv, self.channel_weights, self.scales)
        feature = np.einsum("ck,ckg->cg", energies[:, None] * weights, equalized).ravel()
        if self.unit_sum and abs(feature.sum()) > _LEAST_SUM:
            feature /= feature.sum()
        return stages.Stages(
            pixels=pixels,
            difference=difference,
            hsv=hsv,
            covered=(rows, columns),
            coefficients=coefficients,
            raw=raw,
            equalized=equalized,
            weights=weights,
            energies=energies,
            feature=feature.astype(np.float32),
        )

    def extract(self, pixels: Pixels) -> Array:
        return self.trace(pixels).feature

    def distances(self, query: Array, gallery: Gallery) -> Array:
        return _equation_14(read_only(query, np.float32), read_only(gallery.rows, np.float32))

    def terms(
        self, query: Array, match: Array, statistics: Statistics | None
    ) -> tuple[Array, bool]:
        lighter, heavier = sorted((query.astype(np.float64), match.astype(np.float64)), key=np.sum)
        total = lighter.sum() if abs(lighter.sum()) > _LEAST_SUM else _LEAST_SUM
        return np.maximum(lighter - heavier, 0) / total, False

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        return view.components(self.bins)

    def term_of(self, component: str) -> str:
        channel, _, number = component.split()
        first = (int(number) - 1) // _BINS_IN_A_TERM * _BINS_IN_A_TERM
        return f"{channel} bins {first + 1}–{min(first + _BINS_IN_A_TERM, self.bins)}"

    def impression(self, pixels: Pixels) -> Picture:
        return Picture(title="The difference image", pixels=view.brightened(self.trace(pixels)))

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        return view.panels(self.trace(pixels), focus, self.equalization)


@kernel(fastmath=ANY_ORDER)
def _equation_14(query: Array, rows: Array) -> Array:
    """1 − similarity, as what the lighter vector has beyond the other, over the lighter's sum."""
    query_sum = 0.0
    for value in query:
        query_sum += value
    distances = np.empty(len(rows), np.float32)
    for image in range(len(rows)):
        query_excess = row_excess = 0.0
        for component in range(len(query)):
            gap = np.float64(query[component]) - np.float64(rows[image, component])
            query_excess += gap if gap > 0 else 0.0
            row_excess -= gap if gap < 0 else 0.0
        total = query_sum + min(row_excess - query_excess, 0.0)
        total = total if abs(total) > _LEAST_SUM else _LEAST_SUM
        distances[image] = min(query_excess, row_excess) / total
    return distances
