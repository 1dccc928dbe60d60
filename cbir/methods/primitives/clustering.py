"""From blocks to primitives."""

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel


@kernel()
def cluster_in_one_pass(blocks: Array, radius: float) -> tuple[Array, Array]:
    """Each cluster as a row of its centre and then its size; and each block's cluster.

    A block joins the nearest cluster if its centre is within ``radius``, else starts a new one.
    """
    count, width = blocks.shape
    clusters = np.zeros((count, width + 1))
    labels = np.empty(count, np.int64)
    found = 0
    for block in range(count):
        nearest, least = 0, np.inf
        for cluster in range(found):
            square = 0.0
            for i in range(width):
                square += (blocks[block, i] - clusters[cluster, i]) ** 2
            if square < least:
                nearest, least = cluster, square
        if least > radius * radius:
            nearest = found
            found += 1
        labels[block] = nearest
        clusters[nearest, width] += 1
        for i in range(width):
            clusters[nearest, i] += (blocks[block, i] - clusters[nearest, i]) / clusters[
                nearest, width
            ]
    return clusters[:found], labels
