"""The measures of one ranking.

Each takes ``hits``: the rank, from 1 and ascending, of every relevant image in the whole ranking.
"""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array
from cbir.errors import CbirError

_RECALL_STEPS = 20
RECALL_LEVELS = np.linspace(0, 1, _RECALL_STEPS + 1)


def hit_ranks(order: Array, classes: Array, wanted: int) -> Array:
    """The ranks at which ``order`` holds an image of class ``wanted``."""
    return np.flatnonzero(classes[order] == wanted) + 1


def precision_at_hits(hits: Array) -> Array:
    """The precision at the rank of each relevant image."""
    return np.asarray(np.arange(1, len(hits) + 1) / hits)


def average_precision(hits: Array) -> float:
    """The mean of the precision at every relevant image."""
    return float(precision_at_hits(hits).sum() / len(hits))


def found_within(hits: Array, ks: Sequence[int]) -> Array:
    """How many relevant images lie in the first k, for each k."""
    return hits.searchsorted(ks, "right")


def nmrr(hits: Array, most_relevant: int) -> float:
    """MPEG-7's normalised modified retrieval rank: 0 is perfect, 1 is nothing found.

    With NG relevant images, and GTM the most that any query has, a rank past K = min(4 NG, 2 GTM)
    counts as 1.25 K, and NMRR = (mean rank − (1 + NG) / 2) / (1.25 K − (1 + NG) / 2).
    """
    relevant = len(hits)
    window = min(4 * relevant, 2 * most_relevant)
    penalty, ideal = 1.25 * window, (1 + relevant) / 2
    found = int(hits.searchsorted(window, "right"))
    mean_rank = (int(hits[:found].sum()) + penalty * (relevant - found)) / relevant
    return (mean_rank - ideal) / (penalty - ideal)


def interpolated_precision(hits: Array) -> Array:
    """At each of ``RECALL_LEVELS``, the best precision at that recall or any higher."""
    best_from = np.maximum.accumulate(precision_at_hits(hits)[::-1])[::-1]
    needed = (np.arange(_RECALL_STEPS + 1) * len(hits) + _RECALL_STEPS - 1) // _RECALL_STEPS
    return np.asarray(best_from[np.maximum(needed, 1) - 1])


def metric_names(ks: Sequence[int]) -> list[str]:
    """The names of what ``measure`` returns, once averaged over queries."""
    return ["map", *(f"p@{k}" for k in ks), *(f"recall@{k}" for k in ks), "anmrr"]


def position(names: Sequence[str], metric: str) -> int:
    """Where ``metric`` stands among ``names``."""
    if metric not in names:
        raise CbirError(f"There is no metric {metric!r}; there are {', '.join(names)}.")
    return names.index(metric)


def measure(hits: Array, ks: Sequence[int], most_relevant: int) -> list[float]:
    """One query's value of each metric. P@k divides by k even where the list is shorter."""
    found = found_within(hits, ks).tolist()
    return [
        average_precision(hits),
        *(count / k for count, k in zip(found, ks, strict=True)),
        *(count / len(hits) for count in found),
        nmrr(hits, most_relevant),
    ]


def metric_title(name: str) -> str:
    """How a metric is written in a table."""
    return {"map": "mAP", "anmrr": "ANMRR"}.get(name, name.capitalize())


def higher_is_better(name: str) -> bool:
    """False only for ANMRR."""
    return name != "anmrr"
