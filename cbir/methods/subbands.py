"""The ten subbands of a three-level wavelet pyramid, coarsest first."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.color_spaces import as_bytes
from cbir.methods.color_views import valid_focus
from cbir.methods.panels import Overlay
from cbir.methods.planes import bright_level, grey_picture

SCALES = ("coarse", "medium", "fine")
ORIENTATIONS = ("horizontal", "vertical", "diagonal")
"""Of the edges to which a subband answers."""
SUBBAND_NAMES = ("average", *(f"{scale} {way}" for scale in SCALES for way in ORIENTATIONS))
SUBBAND_SIDES = (1, 1, 1, 1, 2, 2, 2, 4, 4, 4)
SUBBAND_COLORS = np.array(
    [
        (140, 144, 152),
        *((196, 92, 24), (32, 98, 184), (36, 132, 84)),
        *((232, 136, 58), (78, 146, 226), (78, 174, 122)),
        *((244, 182, 120), (144, 190, 242), (142, 208, 168)),
    ],
    np.uint8,
)


def band_pictures(bands: Sequence[Array]) -> list[Pixels]:
    """The average, given in grey levels; then each band's detail as ink of its colour on white."""
    average, *details = map(np.abs, bands)
    full = bright_level(np.concatenate([band.ravel() for band in details]))
    pictures = [grey_picture(average)]
    for band, color in zip(details, SUBBAND_COLORS[1:], strict=True):
        ink = np.sqrt(band / full)[..., None]
        pictures.append(as_bytes(255 - ink * (255 - 0.7 * color).astype(np.float32)))
    return pictures


def pyramid(bands: Sequence[Array]) -> Array:
    """Ten subbands in the usual square arrangement; what a filter adds at the end is cropped."""
    rows, columns = (length // SUBBAND_SIDES[-1] for length in bands[-1].shape[:2])
    bands = [band[: n * rows, : n * columns] for band, n in zip(bands, SUBBAND_SIDES, strict=True)]
    mosaic = bands[0]
    for first in range(1, len(bands), len(ORIENTATIONS)):
        horizontal, vertical, diagonal = bands[first : first + len(ORIENTATIONS)]
        mosaic = np.vstack([np.hstack([mosaic, vertical]), np.hstack([horizontal, diagonal])])
    return mosaic


def shown_band(focus: int | None) -> int:
    """The subband to draw in detail: the chosen one, or else the fine vertical."""
    chosen = valid_focus(focus, len(SUBBAND_NAMES))
    return SUBBAND_NAMES.index("fine vertical") if chosen is None else chosen


def pyramid_overlay(pixels: Pixels, focus: int | None, title: str, caption: str) -> Overlay:
    """A drawn pyramid in which to choose a subband; none is dimmed until one is chosen."""
    return Overlay(
        title=title,
        caption=caption,
        pixels=pixels,
        regions=subband_map(),
        labels=SUBBAND_NAMES,
        pickable=True,
        focus=valid_focus(focus, len(SUBBAND_NAMES)),
    )


def subband_map() -> Array:
    """The subband of each cell when the pyramid is drawn 8 × 8."""
    return pyramid([np.full((side, side), band) for band, side in enumerate(SUBBAND_SIDES)])
