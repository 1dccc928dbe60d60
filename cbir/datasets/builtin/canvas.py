"""Anti-aliased drawing. Points are complex numbers, x + y·j, with y downwards."""

import cmath
import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from cbir.arrays import Array, Pixels

WIDTH, HEIGHT = 400, 300
_OVERSAMPLING = 3

Points: TypeAlias = Sequence[complex] | Array
Paint: TypeAlias = str | Sequence[str]
"""A colour, "#rrggbb" or "#rrggbbaa", or the colours of a gradient from top to bottom."""


@dataclass(frozen=True)
class Canvas:
    """A picture and a frame of reference on it."""

    image: Image.Image
    origin: complex = 0
    unit: complex = _OVERSAMPLING

    @classmethod
    def blank(cls) -> "Canvas":
        """A white picture whose unit is one pixel."""
        return cls(Image.new("RGB", (WIDTH * _OVERSAMPLING, HEIGHT * _OVERSAMPLING), "white"))

    def at(self, origin: complex, size: float = 1, degrees: float = 0) -> "Canvas":
        """The same picture, drawn on from another place, at another scale and turned clockwise."""
        turn = cmath.rect(size, math.radians(degrees))
        return replace(self, origin=self.origin + origin * self.unit, unit=self.unit * turn)

    def pixels(self) -> Pixels:
        """What has been drawn."""
        return np.array(self.image.reduce(_OVERSAMPLING))

    def shape(self, points: Points, paint: Paint) -> None:
        """Fill a polygon."""
        placed = self._placed(points)
        if isinstance(paint, str):
            ImageDraw.Draw(self.image, "RGBA").polygon(_flat(placed), paint)
            return
        left, top = math.floor(placed.real.min()), math.floor(placed.imag.min())
        size = math.ceil(placed.real.max()) - left + 1, math.ceil(placed.imag.max()) - top + 1
        mask = Image.new("1", size)
        ImageDraw.Draw(mask).polygon(_flat(placed - complex(left, top)), 1)
        self.image.paste(_gradient(paint, size), (left, top), mask)

    def box(self, corner: complex, size: complex, paint: Paint) -> None:
        """Fill a rectangle."""
        self.shape(corner + np.array([0, size.real, size, size.imag * 1j]), paint)

    def band(self, top: float, bottom: float, paint: Paint) -> None:
        """Fill the picture's whole width."""
        self.box(top * 1j, complex(WIDTH, bottom - top), paint)

    def oval(self, center: complex, across: float, paint: Paint, down: float | None = None) -> None:
        """Fill a circle or an ellipse, given its radii."""
        self.shape(center + _CIRCLE.real * across + 1j * _CIRCLE.imag * (down or across), paint)

    def line(self, points: Points, width: float, color: str) -> None:
        """Join points."""
        thickness = max(1, round(width * abs(self.unit)))
        ImageDraw.Draw(self.image, "RGBA").line(_flat(self._placed(points)), color, thickness)

    def glow(self, center: complex, radius: float, color: str) -> None:
        """A soft light."""
        middle, side = self._placed([center])[0], round(2 * radius * abs(self.unit))
        corner = round(middle.real - side / 2), round(middle.imag - side / 2)
        self.image.paste(color, corner, _falloff().resize((side, side), Image.Resampling.NEAREST))

    def _placed(self, points: Points) -> Array:
        return np.asarray(points, np.complex128) * self.unit + self.origin


_CIRCLE = np.exp(2j * np.pi * np.arange(64) / 64)


def rounded(points: Points) -> Array:
    """A closed outline with its corners cut to curves (Chaikin). A repeated point stays sharp."""
    outline = np.asarray(points, np.complex128)
    for _ in range(3):
        step = np.roll(outline, -1) - outline
        outline = np.stack([outline + step / 4, outline + 3 * step / 4], axis=1).ravel()
    return outline


def mix(first: str, second: str, share: float) -> str:
    """The colour ``share`` of the way from ``first`` to ``second``."""
    channels = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


def _flat(points: Array) -> list[float]:
    coordinates: list[float] = points.view(np.float64).tolist()
    return coordinates


def _gradient(colors: Sequence[str], size: tuple[int, int]) -> Image.Image:
    stops = np.array([ImageColor.getrgb(color) for color in colors])
    places = np.linspace(0, len(stops) - 1, size[1])
    column = np.dstack([np.interp(places, range(len(stops)), channel) for channel in stops.T])
    strip = Image.fromarray(column.round().astype(np.uint8).reshape(-1, 1, 3))
    return strip.resize(size, Image.Resampling.NEAREST)


@functools.cache
def _falloff() -> Image.Image:
    axis = np.linspace(-1, 1, 512)
    closeness = (1 - np.hypot(axis, axis[:, None])).clip(0)
    return Image.fromarray((230 * closeness**2).astype(np.uint8))
