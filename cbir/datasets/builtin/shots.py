"""The pictures of the ``photos`` collection: new views of the photos inside scikit-image."""

import cmath
import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from random import Random

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from cbir.alterations import alter
from cbir.arrays import Pixels
from cbir.datasets.builtin.canvas import HEIGHT, WIDTH
from cbir.errors import CbirError, ImageError
from cbir.images import load_image

# The colours that black, mid-grey and white become.
_TONES = {
    "mono": ("#000000", "#808080", "#ffffff"),
    "terracotta": ("#2a0d06", "#bd5c3a", "#fff6e6"),
    "green": ("#06180a", "#4f8f2f", "#f0fac0"),
}
# Gains of red, green and blue.
_LIGHTS = {
    "day": (1, 1, 1),
    "warm": (1.14, 1, 0.76),
    "cool": (0.82, 0.98, 1.22),
    "dim": (0.66, 0.66, 0.72),
    "bright": (1.3, 1.3, 1.3),
}


@dataclass(frozen=True)
class Shot:
    """Everything that decides a picture. A view is a photo's file, and x, y and width in it."""

    seed: str
    view: Mapping[str, str | float]
    zoom: float = 1
    turn: float = 0
    light: str = "day"
    on: Mapping[str, str | float] | None = None
    """Another view, on which this one lies as a print."""
    change: str = ""

    def paint(self) -> Pixels:
        """The picture."""
        random = Random(self.seed)
        picture = _lit(_framed(self.view, self.zoom, self.turn, random), self.light)
        if self.on:
            picture = _laid_on(_framed(self.on, 1, 0, random), picture, random)
        return alter(np.array(picture), self.change)


def _framed(
    view: Mapping[str, str | float], zoom: float, turn: float, random: Random
) -> Image.Image:
    photo = _photo(str(view["file"]))
    direction = cmath.rect(1, math.radians(turn))
    sin, cos = abs(direction.imag), abs(direction.real)
    reach = WIDTH * cos + HEIGHT * sin, WIDTH * sin + HEIGHT * cos
    scale = min(
        float(view["width"]) / zoom / WIDTH, photo.width / reach[0], photo.height / reach[1]
    )
    x, y = (
        min(
            max(float(view[axis]) + random.uniform(-0.08, 0.08) * scale * WIDTH, margin),
            side - margin,
        )
        for axis, side, margin in zip("xy", photo.size, (r * scale / 2 for r in reach), strict=True)
    )
    # An affine transform only samples, so a view that shrinks is taken large and averaged.
    factor = 2 if scale > 1.2 else 1
    step = direction * scale / factor
    corner = complex(x, y) - direction * scale * complex(WIDTH, HEIGHT) / 2
    matrix = step.real, -step.imag, corner.real, step.imag, step.real, corner.imag
    resampling = Image.Resampling.BILINEAR if factor > 1 else Image.Resampling.BICUBIC
    size = WIDTH * factor, HEIGHT * factor
    picture = photo.transform(size, Image.Transform.AFFINE, matrix, resampling).reduce(factor)
    return _lit(picture, str(view["tone"])) if "tone" in view else picture


def _lit(picture: Image.Image, light: str) -> Image.Image:
    if light in _TONES:
        black, middle, white = _TONES[light]
        return ImageOps.colorize(picture.convert("L"), black, white, middle)
    return picture.point(_gain_table(_LIGHTS[light]))


def _gain_table(gains: Sequence[float]) -> list[int]:
    # Gains above 1 roll off towards white, as film does, instead of clipping.
    levels = np.linspace(0, 1, 256)
    curves = [1 - (1 - levels) ** (gain**2) if gain > 1 else levels * gain for gain in gains]
    return [round(255 * level) for level in np.concatenate(curves)]


def _laid_on(ground: Image.Image, picture: Image.Image, random: Random) -> Image.Image:
    share = random.uniform(0.5, 0.62)
    sheet = ImageOps.expand(ImageOps.scale(picture, share), 6, "#fbf8f1").convert("RGBA")
    sheet = ImageOps.expand(sheet, 12, (0, 0, 0, 0))
    sheet = sheet.rotate(random.uniform(-12, 12), Image.Resampling.BICUBIC, expand=True)
    left, top = (
        round(random.random() * (a - b)) for a, b in zip(ground.size, sheet.size, strict=True)
    )
    shadow = sheet.getchannel("A").filter(ImageFilter.BoxBlur(5)).point(lambda alpha: alpha // 2)
    ground.paste("black", (left + 3, top + 5), shadow)
    ground.paste(sheet, (left, top), sheet)
    return ground


@functools.lru_cache(4)
def _photo(file: str) -> Image.Image:
    # Not through skimage.data, which downloads whatever it lacks.
    path = str(resources.files("skimage") / "data" / file)
    try:
        return Image.fromarray(load_image(path, 1024))
    except ImageError as error:
        raise CbirError(
            f"The photos collection is made from scikit-image's {file}, which cannot be read "
            f"({error}). Reinstall scikit-image, or use the teaching collection."
        ) from error
