"""A coarse map of strengths, shown on the picture that it describes."""

import numpy as np
from PIL import Image

from cbir.arrays import Array, Pixels
from cbir.methods.color_spaces import as_bytes


def lit(pixels: Pixels, strengths: Array) -> Pixels:
    """The picture as it is where ``strengths``, stretched over it, are 1, and dark where 0."""
    height, width, _ = pixels.shape
    grid = Image.fromarray(strengths.astype(np.float32))
    light = np.asarray(grid.resize((width, height), Image.Resampling.BILINEAR))[..., None]
    shade = pixels.mean(axis=2, keepdims=True) / 6
    return as_bytes(shade + light * (pixels - shade))
