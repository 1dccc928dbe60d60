"""Named distances between fixed-length features."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel


@dataclass(frozen=True)
class Metric:
    """``scan(query, rows)`` gives distances; ``terms(a, b)`` add up to one, or to its square."""

    scan: Callable[[Array, Array], Array]
    terms: Callable[[Array, Array], Array]
    formula: str
    squared: bool = False


@kernel(fastmath=True)
def _l1(query: Array, rows: Array) -> Array:
    distances = np.empty(len(rows), np.float32)
    for image in range(len(rows)):
        total = np.float32(0)
        for component in range(len(query)):
            total += abs(np.float32(rows[image, component]) - np.float32(query[component]))
        distances[image] = total
    return distances


METRICS = {
    "l1": Metric(_l1, lambda a, b: np.abs(a - b), r"d = \sum_i |q_i - s_i|"),
}
