"""From pixels to the feature, a function for each step. Numbers are the paper's equations."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel

CHANNELS = ("H", "S", "V")

DIFFERENCES: dict[str, Callable[[Array, Array], Array]] = {
    "absolute": lambda left, right: np.maximum(left, right) - np.minimum(left, right),
    "clipped": lambda left, right: np.maximum(left, right) - right,
    "wrapped": lambda left, right: left - right,
    "offset": lambda left, right: ((left.astype(np.int16) - right + 256) >> 1).astype(np.uint8),
}
"""Ways to fit the difference of two 8-bit pixels into 8 bits."""

SCALES = {"equations": (1, 1, 1), "unit": (1 / 6, 1, 1 / 255), "degrees": (60, 1, 1 / 255)}
"""Factors on H, S and V as equations 1–3 give them: up to 6, 1 and 255."""

# In bins. Drawn pictures put coefficients exactly on an edge, where rounding must not decide.
_EDGE_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Stages:
    """Everything computed on the way. Arrays start with the channel; blocks go row by row."""

    pixels: Pixels
    difference: Pixels
    hsv: Array
    covered: tuple[slice, slice]
    """The part of the difference image that the blocks cover."""
    coefficients: Array
    """As ``block_dct`` arranges them."""
    raw: Array
    equalized: Array
    weights: Array
    energies: Array
    feature: Array


def hsv_planes(difference: Pixels) -> Array:
    """Equations 1–3. They leave a grey's hue and black's saturation undefined; both are 0."""
    return _hsv(difference.ravel()).reshape(len(CHANNELS), *difference.shape[:2])


def centered_multiple(length: int, blocks: int) -> slice:
    """The longest middle part of ``length`` that divides into equal blocks."""
    start = length % blocks // 2
    return slice(start, start + length // blocks * blocks)


def block_weights(raw: Array, reading: str) -> Array:
    """Equation 10, whose denominator is 1. With an odd number of bins the last has no partner."""
    if reading == "equal":
        return np.ones(raw.shape[:-1])
    differences = raw[..., 1::2] - raw[..., :-1:2]
    return np.asarray((np.abs(differences) if reading == "absolute" else differences).sum(axis=-1))


def equalized_histograms(raw: Array, reading: str, threshold: float) -> Array:
    """Equations 6–9."""
    levels = raw if reading == "none" else raw.cumsum(axis=-1)
    if reading == "merged":
        return _merged(levels.reshape(-1, raw.shape[-1]), threshold).reshape(raw.shape)
    return np.asarray(levels / levels.mean(axis=-1, keepdims=True))


def channel_energies(difference: Pixels, hsv: Array, reading: str, scales: str) -> Array:
    """Equation 13. A flat picture has no energy, and its channels weigh the same."""
    sums = hsv.sum(axis=2).sum(axis=1, dtype=np.float64) * SCALES[scales]
    if reading == "equal" or not sums.any():
        return np.full(len(CHANNELS), 1 / len(CHANNELS))
    return np.asarray(sums / (sums.sum() if reading == "shares" else difference.sum()))


@kernel()
def _hsv(flat: Array) -> Array:
    planes = np.empty((3, len(flat) // 3), np.float32)
    hues, saturations, values = planes[0], planes[1], planes[2]
    real = np.float32
    for pixel in range(len(hues)):
        red, green = real(flat[3 * pixel]), real(flat[3 * pixel + 1])
        blue = real(flat[3 * pixel + 2])
        top = max(red, green, blue)
        spread = top - min(red, green, blue)
        # Equation 3's six cases are the usual three, except that a pure red is 6, not 0.
        turn = real(4) * spread + red - green
        turn = real(2) * spread + blue - red if green == top else turn
        from_red = green - blue + (real(6) * spread if green <= blue else real(0))
        hues[pixel] = (from_red if red == top else turn) / max(spread, real(1))
        saturations[pixel] = spread / max(top, real(1))
        values[pixel] = top
    return planes


@kernel()
def raw_histograms(coefficients: Array, bins: int) -> Array:
    """Equations 4 and 5. If all of a block's coefficients are equal, the first bin takes them."""
    channels, rows, height, columns, width = coefficients.shape
    shares = np.zeros((channels, rows * columns, bins))
    lows, scales = np.empty(columns * width, np.float32), np.empty(columns * width, np.float32)
    highs, numbers = np.empty(columns * width, np.float32), np.empty(columns * width, np.uint32)
    counts = np.empty(columns * bins, np.int32)
    firsts = np.empty(columns * width, np.int32)
    for x in range(len(firsts)):
        firsts[x] = x // width * bins
    last, tolerance = np.float32(bins - 1), np.float32(_EDGE_TOLERANCE)
    # A whole row of blocks is worked at once, since one block's rows are too short for SIMD.
    for channel in range(channels):
        for row in range(rows):
            strip = coefficients[channel, row].reshape(height, columns * width)
            lows[:], highs[:], counts[:] = np.inf, -np.inf, 0
            for y in range(height):
                for x in range(len(lows)):
                    lows[x], highs[x] = min(lows[x], strip[y, x]), max(highs[x], strip[y, x])
            for start in range(0, len(lows), width):
                low, high = lows[start], highs[start]
                for x in range(start, start + width):
                    low, high = min(low, lows[x]), max(high, highs[x])
                lows[start : start + width] = low
                scales[start : start + width] = bins / (high - low) if high > low else 0
            for y in range(height):
                for x in range(len(lows)):
                    position = min((strip[y, x] - lows[x]) * scales[x] + tolerance, last)
                    numbers[x] = firsts[x] + np.int32(position)
                for x in range(len(lows)):
                    counts[numbers[x]] += 1
            found = shares[channel, row * columns : (row + 1) * columns].reshape(-1)
            for number in range(len(counts)):
                found[number] = counts[number] / (height * width)
    return shares


@kernel()
def _merged(levels: Array, threshold: float) -> Array:
    """Equations 7–9: each run of levels within ``threshold`` of its first is added into one."""
    merged = np.zeros_like(levels)
    for block in range(len(levels)):
        run, first, total = 0, levels[block, 0], 0.0
        for level in levels[block]:
            if level - first > threshold + 1e-12:
                run, first = run + 1, level
            merged[block, run] += level
            total += level
        for number in range(run + 1):
            merged[block, number] *= (run + 1) / total
    return merged
