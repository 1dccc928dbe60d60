"""Work on every image of a collection, a block at a time."""

from collections.abc import Callable

import numpy as np

from cbir.arrays import Array
from cbir.indexing.workers import Workers
from cbir.progress import Progress

_BLOCK = 128


def by_blocks(
    work: Callable[[int, int], tuple[Array, ...]],
    count: int,
    stage: str,
    progress: Progress,
    rounds: tuple[int, int] = (0, 1),
) -> tuple[Array, ...]:
    """``work(start, stop)`` on all cores, each of its arrays joined up.

    ``rounds`` says which of how many calls of this stage this one is.
    """
    starts = range(0, count, _BLOCK)
    results = []
    progress(stage, rounds[0] * count, rounds[1] * count)
    for result in Workers().map(lambda start: work(start, min(start + _BLOCK, count)), starts):
        results.append(result)
        progress(stage, rounds[0] * count + min(len(results) * _BLOCK, count), rounds[1] * count)
    return tuple(map(np.concatenate, zip(*results, strict=True)))
