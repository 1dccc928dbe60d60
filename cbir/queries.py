"""Queries that start as something other than a picture: a region of one, or a palette."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cbir.arrays import Pixels, as_pixels
from cbir.errors import CbirError

MOST_PALETTE_COLORS = 5
_PALETTE_HEIGHT, _PALETTE_WIDTH = 240, 320


class Region(NamedTuple):
    """The edges of a rectangle, in per cent of a picture's width and height."""

    left: int
    top: int
    right: int
    bottom: int


class Swatch(NamedTuple):
    """A colour as ``rrggbb``, and its weight in a palette."""

    color: str
    weight: int


def parse_region(text: str) -> Region:
    """Read "10,20,60,90"."""
    if re.fullmatch(r"[0-9]{1,3}(,[0-9]{1,3}){3}", text):
        region = Region(*map(int, text.split(",")))
        if region.left < region.right <= 100 and region.top < region.bottom <= 100:
            return region
    raise CbirError("A region is left,top,right,bottom in whole per cent, such as 10,20,60,90.")


def cut_region(pixels: Pixels, text: str) -> Pixels:
    """The pixels that the region touches: at least one."""
    left, top, right, bottom = parse_region(text)
    height, width, _ = pixels.shape
    rows = slice(height * top // 100, -(-height * bottom // 100))
    return as_pixels(pixels[rows, width * left // 100 : -(-width * right // 100)])


def parse_palette(text: str) -> list[Swatch]:
    """Read "3b82d6:60,59a14f:40". Weights are relative, so they need not add up to 100."""
    entries = [re.fullmatch(r"([0-9a-f]{6}):([1-9][0-9]{0,2})", e) for e in text.lower().split(",")]
    swatches = [Swatch(entry[1], int(entry[2])) for entry in entries if entry]
    if len(swatches) != len(entries) or len(swatches) > MOST_PALETTE_COLORS:
        raise CbirError(
            f"A palette is up to {MOST_PALETTE_COLORS} colours with shares, such as "
            "3b82d6:60,59a14f:40."
        )
    return swatches


def format_palette(swatches: Sequence[Swatch]) -> str:
    """The text that ``parse_palette`` reads."""
    return ",".join(f"{color}:{weight}" for color, weight in swatches)


def palette_picture(text: str) -> Pixels:
    """The colours as bands from top to bottom, each as tall as its share."""
    swatches = parse_palette(text)
    ends = np.cumsum([0, *(swatch.weight for swatch in swatches)])
    heights = np.diff(np.rint(ends * _PALETTE_HEIGHT / ends[-1]).astype(int))
    colors = np.array([list(bytes.fromhex(swatch.color)) for swatch in swatches], np.uint8)
    return colors.repeat(heights, axis=0)[:, np.newaxis].repeat(_PALETTE_WIDTH, axis=1)
