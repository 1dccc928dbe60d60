"""The 166 HSV colours of Smith and Chang: 18 hues × 3 saturations × 3 values, then 4 greys.

Their thresholds are ours. A pixel is grey if its saturation or value is under a tenth; other
saturations and values are cut into thirds; hue levels are centred on red, 20°, 40° and so on.
"""

import itertools

import numpy as np

from cbir.arrays import Array, Pixels, as_pixels
from cbir.kernels import kernel
from cbir.methods.color_spaces import hsv_to_rgb

COLOR_COUNT = 166
HUE_COUNT, SHADE_COUNT = 18, 9
_FIRST_GREY = HUE_COUNT * SHADE_COUNT
_THIRDS = (0.22, 0.5, 0.83)  # the middle of each level; the first starts at a tenth

_HSV = np.array(
    [
        *itertools.product(range(0, 360, 20), _THIRDS, _THIRDS),
        *((0, 0, (level + 0.5) / 4) for level in range(4)),
    ]
)
_HUE_NAMES = (
    *("red", "red-orange", "orange", "yellow", "lime", "leaf green"),
    *("green", "emerald", "sea green", "cyan", "sky blue", "azure"),
    *("blue", "indigo", "violet", "magenta", "pink", "crimson"),
)
PALETTE = hsv_to_rgb(_HSV)
COLOR_NAMES = (
    *(
        f"{value} {saturation} {hue}"
        for hue in _HUE_NAMES
        for saturation in ("greyish", "muted", "vivid")
        for value in ("dark", "medium", "light")
    ),
    *("black", "dark grey", "light grey", "white"),
)


def palette_numbers(pixels: Pixels) -> Array:
    """Each pixel's colour of the 166."""
    return _quantize(as_pixels(pixels).ravel()).reshape(pixels.shape[:2])


def palette_shares(pixels: Pixels) -> Array:
    """The share of the pixels that each colour takes."""
    numbers = palette_numbers(pixels).ravel()
    return np.asarray(np.bincount(numbers, minlength=COLOR_COUNT) / len(numbers), np.float32)


def cone_points() -> Array:
    """The colours in the HSV cone, whose height and radius are 1."""
    hue, saturation, value = np.radians(_HSV[:, 0]), _HSV[:, 1], _HSV[:, 2]
    return np.stack([saturation * value * np.cos(hue), saturation * value * np.sin(hue), value], 1)


@kernel()
def _quantize(flat: Array) -> Array:
    # A float32 quotient of small integers is exact wherever it is whole, so no level is misjudged.
    numbers = np.empty(len(flat) // 3, np.uint8)
    real = np.float32
    for pixel in range(len(numbers)):
        red, green = real(flat[3 * pixel]), real(flat[3 * pixel + 1])
        blue = real(flat[3 * pixel + 2])
        top = max(red, green, blue)
        spread = top - min(red, green, blue)
        turn = real(4) * spread + red - green
        turn = real(2) * spread + blue - red if green == top else turn
        turn = real(6) * spread + green - blue if red == top else turn
        hue = np.floor(real(3) * turn / spread + real(0.5))
        hue = hue - real(18) if hue >= real(18) else hue
        saturation = real(real(3) * spread >= top) + real(real(3) * spread >= real(2) * top)
        value = real(top >= real(85)) + real(top >= real(170))
        is_grey = (real(10) * spread < top) | (top < real(25.5))
        grey = real(_FIRST_GREY) + np.floor(top / real(64))
        numbers[pixel] = np.int32(grey if is_grey else real(9) * hue + real(3) * saturation + value)
    return numbers
