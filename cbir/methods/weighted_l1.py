"""Methods whose L1 distance gives each component its own weight."""

from dataclasses import replace

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import ANY_ORDER, kernel
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.illustrated import Illustrated
from cbir.methods.metrics import read_only
from cbir.methods.panels import Bars, Explanation

_LEAST_SPREAD = 1e-3


class WeightedL1(Illustrated):
    """d = Σ wᵢ |qᵢ − sᵢ|."""

    def weights(self, statistics: Statistics) -> Array:
        """One for each component."""
        raise NotImplementedError

    def distances(self, query: Array, gallery: Gallery) -> Array:
        arrays = query, gallery.rows, self.weights(gallery.statistics)
        return _scan(*(read_only(array, np.float32) for array in arrays))

    def terms(
        self, query: Array, match: Array, statistics: Statistics | None
    ) -> tuple[Array, bool]:
        if statistics is None:
            statistics = self.pack([query, match]).statistics
        return self.weights(statistics) * np.abs(query.astype(np.float64) - match), False


class ScaledL1(WeightedL1):
    """Each component is measured in its standard deviations over the collection."""

    def statistics(self, gallery: Gallery) -> Statistics:
        spread = gallery.rows.std(axis=0, dtype=np.float64)
        # A component that does not vary stays unscaled, or its rounding noise would decide.
        return {"spread": np.where(spread > _LEAST_SPREAD, spread, 1)}

    def weights(self, statistics: Statistics) -> Array:
        return 1 / statistics["spread"]

    def explain(
        self, query: Pixels, match: Pixels, statistics: Statistics | None = None
    ) -> Explanation:
        if statistics is None:
            statistics = self.pack([self.extract(query), self.extract(match)]).statistics
        explanation, weights = super().explain(query, match, statistics), self.weights(statistics)
        *pictures, bars = explanation.panels
        assert isinstance(bars, Bars) and bars.opposite is not None
        scaled = replace(
            bars,
            caption="Each component is divided by its spread over the collection.",
            values=bars.values * weights,
            opposite=bars.opposite * weights,
            y_title="standard deviations",
        )
        return replace(explanation, panels=[*pictures, scaled])


@kernel(fastmath=ANY_ORDER)
def _scan(query: Array, rows: Array, weights: Array) -> Array:
    distances = np.empty(len(rows), np.float32)
    for image in range(len(rows)):
        total = np.float32(0)
        for component in range(len(query)):
            total += weights[component] * abs(query[component] - rows[image, component])
        distances[image] = total
    return distances
