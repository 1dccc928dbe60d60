"""The ten subbands of a three-level wavelet pyramid, coarsest first."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array

SCALES = ("coarse", "medium", "fine")
ORIENTATIONS = ("horizontal", "vertical", "diagonal")
"""Of the edges to which a subband answers."""
SUBBAND_NAMES = ("average", *(f"{scale} {way}" for scale in SCALES for way in ORIENTATIONS))
SUBBAND_COLORS = np.array(
    [
        (140, 144, 152),
        *((196, 92, 24), (32, 98, 184), (36, 132, 84)),
        *((232, 136, 58), (78, 146, 226), (78, 174, 122)),
        *((244, 182, 120), (144, 190, 242), (142, 208, 168)),
    ],
    np.uint8,
)


def pyramid(bands: Sequence[Array]) -> Array:
    """Ten subbands in the usual square arrangement; each is cropped or padded to fit."""
    mosaic = bands[0]
    for first in range(1, len(bands), len(ORIENTATIONS)):
        height, width = mosaic.shape
        horizontal, vertical, diagonal = (
            np.pad(band, ((0, height), (0, width)))[:height, :width]
            for band in bands[first : first + len(ORIENTATIONS)]
        )
        mosaic = np.block([[mosaic, vertical], [horizontal, diagonal]])
    return mosaic


def subband_map() -> Array:
    """The subband of each cell when the pyramid is drawn 8 × 8."""
    sides = (1, 1, 1, 1, 2, 2, 2, 4, 4, 4)
    return pyramid([np.full((side, side), band) for band, side in enumerate(sides)])
