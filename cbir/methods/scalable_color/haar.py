"""The 4-bit histogram and its Haar transform."""

import functools

import numpy as np

from cbir.arrays import Array
from cbir.methods.hue_bins import BINS

_THRESHOLDS = np.array([1, 3, 10, 22, 41, 67, 102, 145, 198, 262, 336, 422, 520, 630, 753])
AXES = ("value", "saturation", "hue")
STEPS = ("hue", "saturation", "value", "hue", "saturation", "value", "hue", "hue")
"""The axis that each Haar step halves, finest first."""


def share_codes(shares: Array) -> Array:
    """MPEG-7's 4-bit code of each share, which grows about as its 0.4th power."""
    return np.searchsorted(_THRESHOLDS, np.floor(shares * 2047 + 0.5), "right").astype(np.uint8)


@functools.cache
def haar_basis() -> Array:
    """One row of +1, −1 and 0 over the bins for each coefficient, coarsest first."""
    sums = np.eye(BINS, dtype=np.float32).reshape(4, 4, 16, BINS)
    rows = []
    for axis in map(AXES.index, STEPS):
        even, odd = (sums.take(range(start, sums.shape[axis], 2), axis) for start in (0, 1))
        rows.append((even - odd).reshape(-1, BINS))
        sums = even + odd
    return np.concatenate([sums.reshape(1, BINS), *reversed(rows)])


def haar(codes: Array, count: int) -> Array:
    """The ``count`` coarsest coefficients of a histogram."""
    return np.asarray(haar_basis()[:count] @ codes, np.int16)


def rebuilt(coefficients: Array) -> Array:
    """The histogram that the coarsest coefficients describe."""
    basis = haar_basis()[: len(coefficients)]
    return np.asarray((coefficients / np.abs(basis).sum(axis=1)) @ basis)
