"""In how many positions of a sliding window each colour occurs."""

import math

import numpy as np

from cbir.arrays import Array, Pixels, as_pixels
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
    height, width, _ = as_pixels(pixels).shape
    step = 2 ** max(0, math.floor(math.log2(width * height) / 2 - 7.5))
    rows, columns = max(height // step, 1), max(width // step, 1)
    return at_least(pixels[::step, ::step][:rows, :columns], window)


def window_shares(bins: Array, window: int) -> Array:
    """For each bin, the share of window positions in which it occurs."""
    height, width = bins.shape
    rows, columns = height - window + 1, width - window + 1
    # Each step joins two overlapping or touching runs, so a window takes a few steps each way.
    runs = sorted({min(2**power, window) for power in range(window.bit_length() + 1)})
    shifts = np.outer((1, width), np.diff(runs)).astype(np.int64).ravel()
    own_bits, bits, spare, corners = np.zeros((4, -(-bins.size // 8) * 8), np.uint8)
    corners[: bins.size].reshape(bins.shape)[:rows, :columns] = 0xFF
    _fill_own_bits(bins.ravel(), own_bits)
    counts = np.zeros((BINS // 8, 8), np.int64)
    # Eight colours at a time, a bit each.
    for group in np.flatnonzero(bin_shares(bins).reshape(-1, 8).any(axis=1)).tolist():
        _spread_bits(bins.ravel(), own_bits, 8 * group, shifts, bits, spare)
        bits &= corners
        _count_bits(bits.view(np.uint64), counts[group])
    return np.asarray(counts.ravel() / (rows * columns))


def share_codes(shares: Array) -> Array:
    """MPEG-7's 8-bit code of each share, which is finest for rare colours."""
    codes = np.minimum(np.interp(shares, _SHARES, _CODES), 255)
    return np.where(shares > 0, codes, 0).astype(np.uint8)


@kernel()
def _fill_own_bits(bins: Array, own_bits: Array) -> None:
    for pixel in range(len(bins)):
        own_bits[pixel] = np.uint32(1) << np.uint32(bins[pixel] & 7)


@kernel()
def _spread_bits(
    bins: Array, own_bits: Array, first: int, shifts: Array, bits: Array, spare: Array
) -> None:
    """Set each colour's bit at the top left corner of every window that holds the colour.

    The shifts are even in number, so the result is left in ``bits``.
    """
    for pixel in range(len(bins)):
        bits[pixel] = own_bits[pixel] * (np.uint8(bins[pixel] & 0xF8) == np.uint8(first))
    for shift in shifts:
        shifted = bits[shift:]
        for pixel in range(len(shifted)):
            spare[pixel] = bits[pixel] | shifted[pixel]
        bits, spare = spare, bits


@kernel()
def _count_bits(words: Array, counts: Array) -> None:
    """For each of a byte's bits, how many bytes of ``words`` have it set."""
    for start in range(0, len(words), _WORDS_A_TALLY):
        run = words[start : start + _WORDS_A_TALLY]
        for bit in range(8):
            tallies = np.uint64(0)  # eight of one byte each
            for word in range(len(run)):
                tallies += (run[word] >> np.uint64(bit)) & _LOWEST_BITS
            pairs = (tallies & _EVEN_BYTES) + ((tallies >> np.uint64(8)) & _EVEN_BYTES)
            counts[bit] += np.int64((pairs * _ADD_QUARTERS) >> np.uint64(48))
