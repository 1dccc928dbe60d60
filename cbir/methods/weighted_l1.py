"""Methods whose L1 distance gives each component its own weight."""

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel
from cbir.methods.base import Method
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.metrics import read_only

_LEAST_SPREAD = 1e-3


class WeightedL1(Method):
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


@kernel(fastmath={"reassoc", "contract", "nsz"})
def _scan(query: Array, rows: Array, weights: Array) -> Array:
    distances = np.empty(len(rows), np.float32)
    for image in range(len(rows)):
        total = np.float32(0)
        for component in range(len(query)):
            total += weights[component] * abs(query[component] - rows[image, component])
        distances[image] = total
    return distances
