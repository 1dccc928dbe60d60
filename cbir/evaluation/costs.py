"""What a method costs in time and space."""

import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.evaluation.judgements import sample
from cbir.indexing.collection import Collection
from cbir.methods.base import Method, Ranker
from cbir.methods.guards import checked_feature

_TIMED_PICTURES = 7


@dataclass(frozen=True)
class Costs:
    """Times are medians. A fusion's extraction and bytes are the sums over its parts."""

    extract_ms: float
    """For one picture that is already decoded."""
    search_ms: float
    """For one query of the collection: all distances, and their order."""
    bytes_per_image: float


def timed_pictures(collection: Collection) -> list[Pixels]:
    """The pictures on which extraction is timed."""
    chosen = sample(np.arange(len(collection)), _TIMED_PICTURES, 0)
    return [collection.pixels(image) for image in chosen]


def measure_costs(
    collection: Collection, ranker: Ranker, pictures: Sequence[Pixels], search_seconds: Array
) -> Costs:
    """Extraction is timed afresh, since the features themselves come from the cache."""
    parts = {part.feature_key: part for part in ranker.parts}.values()
    galleries = [collection.gallery(part) for part in parts]
    stored = sum(g.rows.nbytes + (0 if g.offsets is None else g.offsets.nbytes) for g in galleries)
    return Costs(
        1000 * sum(_extraction_seconds(part, pictures) for part in parts),
        1000 * float(np.median(search_seconds)),
        stored / len(collection),
    )


def _extraction_seconds(method: Method, pictures: Sequence[Pixels]) -> float:
    checked_feature(method, pictures[0])  # the first call loads compiled code
    seconds = []
    for pixels in pictures:
        start = time.perf_counter()
        method.extract(pixels.copy())
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)
