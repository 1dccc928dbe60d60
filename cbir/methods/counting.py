"""Histograms of pixels that are numbered from 0 to 255."""

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel

BINS = 256


def bin_totals(bins: Array, weights: Array) -> Array:
    """The sum of the uint8 ``weights`` in each bin: ``np.bincount``, several times faster."""
    tallies = np.zeros((4, BINS), np.int64)
    _tally(bins.ravel(), weights.ravel(), tallies)
    return np.asarray(tallies.sum(axis=0))


def bin_shares(bins: Array) -> Array:
    """The plain histogram of ``bins``, adding up to 1."""
    return bin_totals(bins, np.ones_like(bins)) / bins.size


@kernel()
def _tally(bins: Array, weights: Array, tallies: Array) -> None:
    """Neighbours often share a bin, so they take turns among four tallies and need not wait."""
    whole = len(bins) // 4
    for group in range(whole):
        for turn in range(4):
            tallies[turn, bins[4 * group + turn]] += weights[4 * group + turn]
    for pixel in range(4 * whole, len(bins)):
        tallies[0, bins[pixel]] += weights[pixel]
