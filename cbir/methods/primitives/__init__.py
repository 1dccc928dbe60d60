"""Primitives of colour moments."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.block_moments import block_moments
from cbir.methods.color_spaces import YIQ_FROM_RGB
from cbir.methods.gallery import Gallery
from cbir.methods.parameters import param
from cbir.methods.primitives.clustering import cluster_in_one_pass
from cbir.methods.primitives.matching import scan


class Primitives(Method):
    name = "primitives"

    blocks: int = param(10, "Blocks along each side of the picture.", low=1, high=20)
    moments: int = param(4, "Moments a channel: mean, deviation, skew and so on.", low=1, high=6)
    y_weight: float = param(0.4, "Weight of brightness, Y.", low=0, high=4, step=0.1)
    i_weight: float = param(1.0, "Weight of the orange–blue channel, I.", low=0, high=4, step=0.1)
    q_weight: float = param(1.0, "Weight of the purple–green channel, Q.", low=0, high=4, step=0.1)
    radius: float = param(
        15.0, "How far a block may lie from a cluster and still join it.", low=0, high=100, step=1
    )
    symmetric: bool = param(
        False, "Average the two directions, so that the whole of both must match.", matching=True
    )

    def extract(self, pixels: Pixels) -> Array:
        moments = block_moments(pixels, YIQ_FROM_RGB, self.blocks, self.moments)
        weights = np.array([self.y_weight, self.i_weight, self.q_weight])
        vectors = (moments * weights[:, None]).reshape(len(moments), -1)
        return cluster_in_one_pass(vectors, self.radius)[0].astype(np.float32)

    def distances(self, query: Array, gallery: Gallery) -> Array:
        assert gallery.offsets is not None
        return scan(query, gallery.rows, gallery.offsets, self.symmetric)
