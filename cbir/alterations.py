"""Named changes to a picture, for robustness tests, derived datasets and live queries."""

import io
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageFilter

from cbir.arrays import Pixels, as_pixels
from cbir.errors import CbirError

Steps: TypeAlias = tuple[tuple[str, float], ...]
"""(name, amount) pairs, applied in order."""

VERSION = 1
"""In the key of every cached result of changed pictures: raise it whenever their pixels change."""
MOST_STEPS = 16
SHUFFLE_SEED = 2002


@dataclass(frozen=True)
class Alteration:
    """One kind of change, whose strength is a single number."""

    name: str
    title: str
    unit: str
    """Follows the amount directly: "°", "%", " px"."""
    low: float
    high: float
    step: float
    """For a slider. Where it is 1 or more, amounts are whole numbers."""
    neutral: float
    """The amount that changes nothing."""
    levels: tuple[float, ...]
    """Amounts worth testing, mildest first."""
    help: str
    change: Callable[[Pixels, float], Pixels]

    @property
    def is_switch(self) -> bool:
        """Whether it is only on (1) or off (0)."""
        return (self.low, self.high, self.step) == (0, 1, 1)

    def check(self, amount: float) -> float:
        """``amount``, if this change can take it."""
        whole = self.step >= 1
        if not self.low <= amount <= self.high or (whole and amount != round(amount)):
            raise CbirError(
                f"{self.title} takes a {'whole ' if whole else ''}number from {self.low:g} to "
                f"{self.high:g}, not {amount:g}."
            )
        return float(amount)

    def apply(self, pixels: Pixels, amount: float) -> Pixels:
        """The changed picture; ``pixels`` stay as they are."""
        pixels = as_pixels(pixels)
        if self.check(amount) == self.neutral:
            return pixels
        return as_pixels(self.change(pixels, amount))

    def label(self, amount: float) -> str:
        """For a caption: "Rotate 30°"."""
        return self.title if self.is_switch else f"{self.title} {amount:g}{self.unit}"


def _rotate(pixels: Pixels, degrees: float) -> Pixels:
    if degrees % 90 == 0:
        return np.rot90(pixels, int(degrees // 90))
    height, width, _ = pixels.shape
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    across, down = (max(1, int(side)) for side in _upright_crop(width, height, abs(sin), abs(cos)))
    left = (width - cos * across + sin * down) / 2
    top = (height - sin * across - cos * down) / 2
    return np.array(
        Image.fromarray(pixels).transform(
            (across, down),
            Image.Transform.AFFINE,
            (cos, -sin, left, sin, cos, top),
            Image.Resampling.BILINEAR,
        )
    )


def _upright_crop(width: int, height: int, sin: float, cos: float) -> tuple[float, float]:
    """The sides of the largest upright rectangle inside a turned one."""
    short, long = sorted((width, height))
    # Only two corners touch the picture's edges, unless it is nearly square or barely turned.
    if short <= 2 * sin * cos * long + 1e-9:
        sides = short / (2 * sin), short / (2 * cos)
        return sides if width >= height else sides[::-1]
    determinant = cos * cos - sin * sin
    return (width * cos - height * sin) / determinant, (height * cos - width * sin) / determinant


def _translate(pixels: Pixels, percent: float) -> Pixels:
    shift = round(pixels.shape[1] * percent / 100)
    padded = np.pad(pixels, ((0, 0), (abs(shift), abs(shift)), (0, 0)), mode="symmetric")
    left = abs(shift) - shift
    return padded[:, left : left + pixels.shape[1]]


def _scale(pixels: Pixels, percent: float) -> Pixels:
    height, width = _sides(pixels, percent)
    return np.array(Image.fromarray(pixels).resize((width, height), Image.Resampling.BICUBIC))


def _crop(pixels: Pixels, percent: float) -> Pixels:
    height, width = _sides(pixels, percent)
    top, left = (pixels.shape[0] - height) // 2, (pixels.shape[1] - width) // 2
    return pixels[top : top + height, left : left + width]


def _sides(pixels: Pixels, percent: float) -> list[int]:
    return [max(1, round(side * percent / 100)) for side in pixels.shape[:2]]


def _mirror(pixels: Pixels, _: float) -> Pixels:
    return pixels[:, ::-1]


def _brightness(pixels: Pixels, percent: float) -> Pixels:
    table = [min(255, round(level * (1 + percent / 100))) for level in range(256)]
    return np.array(Image.fromarray(pixels).point(table * 3))


def _hue(pixels: Pixels, degrees: float) -> Pixels:
    # Not through 8-bit HSV, whose rounding would move colours between bins by itself.
    red, green, blue = np.moveaxis(pixels, 2, 0).astype(np.float32)
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    divisor = np.maximum(chroma, 1)
    sextant = np.select(
        [value == red, value == green],
        [(green - blue) / divisor, (blue - red) / divisor + 2],
        (red - green) / divisor + 4,
    )
    turned = np.empty_like(pixels)
    for channel, start in enumerate((5, 3, 1)):
        position = sextant + np.float32(start + degrees / 60)
        position -= 6 * np.floor(position / 6)
        drop = np.minimum(position, 4 - position).clip(0, 1)
        turned[..., channel] = np.rint(value - chroma * drop)
    return turned


def _blur(pixels: Pixels, deviation: float) -> Pixels:
    return np.array(Image.fromarray(pixels).filter(ImageFilter.GaussianBlur(deviation)))


def _jpeg(pixels: Pixels, quality: float) -> Pixels:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=int(quality))
    return np.array(Image.open(buffer))


def shuffle_blocks(pixels: Pixels, blocks: float, seed: int = SHUFFLE_SEED) -> Pixels:
    """Move every cell of a ``blocks`` × ``blocks`` grid to another's place.

    Each pixel is kept: the few rows and columns that do not fill a cell stay where they are.
    """
    height, width, _ = pixels.shape
    rows, columns = min(int(blocks), height), min(int(blocks), width)
    tall, wide = height // rows, width // columns
    shuffled = pixels.copy()
    grid = shuffled[: rows * tall, : columns * wide]
    cells = grid.reshape(rows, tall, columns, wide, 3).swapaxes(1, 2).reshape(-1, tall, wide, 3)
    # RandomState's stream is frozen, so a link shows the same picture under any numpy.
    cycle = np.random.RandomState(seed).permutation(len(cells))
    moved = np.empty_like(cells)
    moved[cycle] = cells[np.roll(cycle, 1)]
    grid[:] = moved.reshape(rows, columns, tall, wide, 3).swapaxes(1, 2).reshape(grid.shape)
    return shuffled


ALTERATIONS: Mapping[str, Alteration] = {
    alteration.name: alteration
    for alteration in (
        Alteration(
            "rotate", "Rotate", "°", -360, 360, 1, 0, (10, 45, 90, 180),
            "Anticlockwise. Between right angles, the largest upright crop with no empty corner.",
            _rotate,
        ),
        Alteration(
            "translate", "Translate", "%", -50, 50, 1, 0, (5, 15, 30),
            "To the right, by this share of the width; the gap is filled by reflection.",
            _translate,
        ),
        Alteration(
            "scale", "Scale", "%", 5, 200, 1, 100, (80, 60, 40, 20),
            "The same view with each side at this share of its length.",
            _scale,
        ),
        Alteration(
            "crop", "Crop", "%", 10, 100, 1, 100, (80, 60, 40),
            "Keep the middle, with each side at this share of its length.",
            _crop,
        ),
        Alteration("mirror", "Mirror", "", 0, 1, 1, 0, (1,), "Swap left and right.", _mirror),
        Alteration(
            "brightness", "Brightness", "%", -90, 100, 1, 0, (-15, 15, -40, 40),
            "Red, green and blue grow or shrink by this share.",
            _brightness,
        ),
        Alteration(
            "hue", "Hue", "°", -180, 180, 1, 0, (10, 30, 90),
            "Turn the colour wheel; saturation and value stay.",
            _hue,
        ),
        Alteration(
            "blur", "Blur", " px", 0, 16, 0.5, 0, (1, 3, 8),
            "A Gaussian blur of this deviation.",
            _blur,
        ),
        Alteration(
            "jpeg", "JPEG quality", "", 1, 100, 1, 100, (50, 20, 5),
            "Compress as a JPEG; 100 leaves the picture as it is.",
            _jpeg,
        ),
        Alteration(
            "shuffle", "Shuffle", " blocks a side", 1, 64, 1, 1, (2, 4, 16),
            "Cut into a grid and move every block, the same way each time.",
            shuffle_blocks,
        ),
    )
}  # fmt: skip


def parse_alterations(text: str) -> Steps:
    """Read "rotate:30,mirror,hue:-40". A switch needs no amount; empty text changes nothing."""
    parts = [part.partition(":") for part in text.split(",") if part.strip()]
    steps = []
    for name, colon, amount in parts:
        alteration = _named(name.strip().lower())
        try:
            number = 1.0 if alteration.is_switch and not colon else float(amount)
        except ValueError:
            raise CbirError(
                f"{alteration.title} needs a number, as in "
                f"{alteration.name}:{alteration.levels[0]:g}."
            ) from None
        steps.append((alteration.name, number))
    return _checked(steps)


def format_alterations(steps: Iterable[tuple[str, float]]) -> str:
    """The text that ``parse_alterations`` reads, without the steps that change nothing."""
    return ",".join(f"{name}:{amount:g}" for name, amount in _checked(steps))


def describe_alterations(steps: str | Iterable[tuple[str, float]]) -> str:
    """For a caption: "Rotate 30°, Hue 40°"."""
    return ", ".join(ALTERATIONS[name].label(amount) for name, amount in _steps(steps))


def alter(pixels: Pixels, steps: str | Iterable[tuple[str, float]]) -> Pixels:
    """``pixels`` after each of ``steps``: text such as "rotate:30,hue:40", or (name, amount)."""
    pixels = as_pixels(pixels)
    for name, amount in _steps(steps):
        pixels = ALTERATIONS[name].apply(pixels, amount)
    return pixels


def _steps(steps: str | Iterable[tuple[str, float]]) -> Steps:
    return parse_alterations(steps) if isinstance(steps, str) else _checked(steps)


def _checked(steps: Iterable[tuple[str, float]]) -> Steps:
    checked = [(name, _named(name).check(amount)) for name, amount in steps]
    if len(checked) > MOST_STEPS:
        raise CbirError(f"A picture takes at most {MOST_STEPS} changes, not {len(checked)}.")
    largest, size = ALTERATIONS["scale"].high, 100.0
    for name, amount in checked:
        size *= amount / 100 if name == "scale" else 1
        if size > largest:
            raise CbirError(f"Together, the changes may scale a picture to {largest:g}% at most.")
    return tuple((name, amount) for name, amount in checked if amount != ALTERATIONS[name].neutral)


def _named(name: str) -> Alteration:
    if name not in ALTERATIONS:
        raise CbirError(
            f"There is no change called {name[:40]!r}. Choose from {', '.join(ALTERATIONS)}."
        )
    return ALTERATIONS[name]
