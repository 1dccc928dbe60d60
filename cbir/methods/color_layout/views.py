"""The icon of a picture, its coefficients, and the icon that the kept ones give back."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.color_layout.coding import (
    BASIS,
    SIDE,
    ZIGZAG,
    decode,
    icon_of,
    icon_pixels,
    transform,
)
from cbir.methods.panels import HeatMap, Overlay, Panel, Picture, Tiles
from cbir.methods.planes import YCBCR_NAMES

_PATTERN_NAMES = ("mean", "left–right", "top–bottom", "ends–middle", "diagonals", "sides–centre")
_GREY = np.array([126, 128, 128])
_PATTERN_STRENGTH = 320


def coefficient_names(counts: Sequence[int]) -> list[str]:
    """A name for each kept coefficient; ``counts`` says how many are of Y, Cb and Cr."""
    patterns = [*_PATTERN_NAMES, *(f"wave {n}" for n in range(len(_PATTERN_NAMES), SIDE**2))]
    channels = zip(YCBCR_NAMES, counts, strict=True)
    return [f"{channel} {pattern}" for channel, count in channels for pattern in patterns[:count]]


def rebuilt_icon(pixels: Pixels, channels: list[Array], title: str, span: int = 4) -> Picture:
    """The icon that a feature describes, in the shape of its picture."""
    return Picture(
        title=title,
        caption="This is all that search knows of it.",
        pixels=_stretched(decode(channels), pixels),
        span=span,
    )


def icon_panels(pixels: Pixels, channels: list[Array]) -> list[Panel]:
    """From the picture to its icon and back, then the icon's DCT."""
    icon, kept = icon_of(pixels), sum(map(len, channels))
    spectra = np.empty((3, SIDE**2))
    spectra[:, ZIGZAG] = transform(icon - _GREY[:, None, None])
    return [
        Overlay(
            title="Cut into 8 × 8 cells",
            pixels=pixels,
            regions=np.arange(SIDE**2).reshape(SIDE, SIDE),
        ),
        Picture(
            title="The icon", caption="Each cell's mean colour.", pixels=_stretched(icon, pixels)
        ),
        rebuilt_icon(pixels, channels, f"Rebuilt from {kept} coefficients"),
        *(
            HeatMap(
                title=f"DCT of {name}, less mid-grey",
                caption=f"Search keeps the first {len(codes)}, zig-zagging from the top left.",
                values=spectrum.reshape(SIDE, SIDE),
                annotated=True,
            )
            for name, codes, spectrum in zip(YCBCR_NAMES, channels, spectra, strict=True)
        ),
    ]


def pattern_tiles(counts: Sequence[int], focus: int | None) -> Tiles:
    """The pattern whose strength each kept coefficient measures."""
    patterns = [
        _GREY[:, None] + _PATTERN_STRENGTH * np.outer(channel, wave)
        for channel, count in zip(np.eye(3), counts, strict=True)
        for wave in BASIS[:count]
    ]
    return Tiles(
        title="What each coefficient measures",
        caption="The icon is a sum of such patterns.",
        pictures=[icon_pixels(pattern.reshape(3, SIDE, SIDE)) for pattern in patterns],
        labels=coefficient_names(counts),
        pickable=True,
        focus=focus,
        span=6,
    )


def _stretched(icon: Array, pixels: Pixels) -> Pixels:
    sides = np.array(pixels.shape[:2])
    down, across = np.maximum(np.rint(32 * sides / sides.max()), 1).astype(int)
    return icon_pixels(icon).repeat(down, axis=0).repeat(across, axis=1)
