"""From a picture to its blocks' moments, and from those to primitives."""

from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel
from cbir.methods.block_moments import block_moments
from cbir.methods.color_spaces import YIQ_FROM_RGB


@dataclass(frozen=True, eq=False)
class Clustering:
    """A picture's primitives, and the blocks that they stand for."""

    feature: Array
    """A row for each primitive: its weighted moments of Y, I and Q, then its size in blocks."""
    grid: Array
    """Each block's row of ``feature``, laid out as in the picture."""
    moments: Array
    """Shape (blocks, 3, orders): each block's moments before weighting, in raster order."""
    weights: Array


def cluster_blocks(
    pixels: Pixels, side: int, orders: int, weights: Array, radius: float
) -> Clustering:
    """Cut a picture into ``side`` × ``side`` blocks and cluster their YIQ moments."""
    moments = block_moments(pixels, YIQ_FROM_RGB, side, orders)
    vectors = (moments * weights[:, None]).reshape(len(moments), -1)
    clusters, grid = np.zeros((side**2, 3 * orders + 1)), np.empty((side, side), np.int64)
    found = _cluster_in_one_pass(vectors, radius, clusters, grid.ravel())
    return Clustering(clusters[:found].astype(np.float32), grid, moments, weights)


@kernel()
def _cluster_in_one_pass(blocks: Array, radius: float, clusters: Array, labels: Array) -> int:
    """A block joins the nearest cluster if its centre is within ``radius``, else starts one."""
    count, width = blocks.shape
    found = 0
    for block in range(count):
        nearest, least = 0, np.inf
        for cluster in range(found):
            square = 0.0
            for axis in range(width):
                gap = blocks[block, axis] - clusters[cluster, axis]
                square += gap * gap
            if square < least:
                nearest, least = cluster, square
        if least > radius * radius:
            nearest = found
            found += 1
        labels[block] = nearest
        clusters[nearest, width] += 1
        for axis in range(width):
            gap = blocks[block, axis] - clusters[nearest, axis]
            clusters[nearest, axis] += gap / clusters[nearest, width]
    return found
