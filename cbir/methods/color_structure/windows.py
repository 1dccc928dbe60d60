"""In how many positions of a sliding window each colour occurs."""

import math

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel
from cbir.methods.counting import BINS, bin_shares
from cbir.methods.sampling import at_least

_SHARES = (0, 0.037, 0.08, 0.195, 0.32, 1)
_CODES = (1, 26, 46, 81, 116, 256)
_LOWEST_BITS = np.uint64(0x0101010101010101)
_EVEN_BYTES = np.uint64(0x00FF00FF00FF00FF)
_ADD_QUARTERS = np.uint64(0x0001000100010001)
_WORDS_A_TALLY = 224  # a byte counts to 255


def subsampled(pixels: Pixels, window: int) -> Pixels:
    """Every K-th pixel, so that the window covers a like part of a picture of any size."""
    height, width, _ = pixels.shape
    step = 2 ** max(0, math.floor(math.log2(width * height) / 2 - 7.5))
    rows, columns = max(height // step, 1), max(width // step, 1)
    return at_least(pixels[::step, ::step][:rows, :columns], window)


def window_shares(bins: Array, window: int) -> Array:
    """For each bin, the share of window positions in which it occurs."""
    height, width = bins.shape
    rows, columns = height - window + 1, width - window + 1
    corners = np.zeros(-(-bins.size // 8) * 8, np.uint8)
    corners[: bins.size].reshape(bins.shape)[:rows, :columns] = 0xFF
    # Each step joins two overlapping or touching runs, so a window takes a few steps each way.
    runs = np.minimum(2 ** np.arange(window.bit_length() + 1), window)
    steps = np.trim_zeros(np.diff(runs))
    shifts = np.concatenate([steps, steps * width])
    counts = _count_windows(bins.reshape(-1), bin_shares(bins) > 0, shifts, corners.view(np.uint64))
    return np.asarray(counts / (rows * columns))


def share_codes(shares: Array) -> Array:
    """MPEG-7's 8-bit code of each share, which is finest for rare colours."""
    codes = np.minimum(np.interp(shares, _SHARES, _CODES), 255)
    return np.where(shares > 0, codes, 0).astype(np.uint8)


@kernel()
def _count_windows(bins: Array, present: Array, shifts: Array, corners: Array) -> Array:
    """Eight colours at a time, a bit each: spread each bit over the windows that hold its pixel.

    ``corners`` masks the pixels that are the top left corner of a window.
    """
    counts = np.zeros(BINS, np.int64)
    bits, spare = np.zeros(8 * len(corners), np.uint8), np.zeros(8 * len(corners), np.uint8)
    own_bit = np.empty(len(bins), np.uint8)
    for pixel in range(len(bins)):
        own_bit[pixel] = np.uint32(1) << np.uint32(bins[pixel] & 7)
    for first in range(0, BINS, 8):
        wanted = False
        for color in range(first, first + 8):
            wanted |= present[color]
        if not wanted:
            continue
        for pixel in range(len(bins)):
            in_group = np.uint8(bins[pixel] & 0xF8) == np.uint8(first)
            bits[pixel] = own_bit[pixel] * in_group
        for shift in shifts:
            shifted = bits[shift:]
            for pixel in range(len(shifted)):
                spare[pixel] = bits[pixel] | shifted[pixel]
            bits, spare = spare, bits
        words = bits.view(np.uint64)
        for word in range(len(words)):
            words[word] &= corners[word]
        for bit in range(8):
            if present[first + bit]:
                counts[first + bit] = _count_bit(words, np.uint64(bit))
    return counts


@kernel()
def _count_bit(words: Array, bit: np.uint64) -> int:
    """How many bytes of ``words`` have that bit set, counted in eight one-byte tallies."""
    count = 0
    for start in range(0, len(words), _WORDS_A_TALLY):
        run = words[start : start + _WORDS_A_TALLY]
        tallies = np.uint64(0)
        for word in range(len(run)):
            tallies += (run[word] >> bit) & _LOWEST_BITS
        pairs = (tallies & _EVEN_BYTES) + ((tallies >> np.uint64(8)) & _EVEN_BYTES)
        count += int(np.int64((pairs * _ADD_QUARTERS) >> np.uint64(48)))
    return count
