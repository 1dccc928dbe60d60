"""The 4-bit histogram and its Haar transform."""

import functools

import numpy as np

from cbir.arrays import Array
from cbir.methods.counting import BINS

_THRESHOLDS = np.array([1, 3, 10, 22, 41, 67, 102, 145, 198, 262, 336, 422, 520, 630, 753])
_SHAPE = (4, 4, 16)
_VALUE, _SATURATION, _HUE = range(3)
_STEPS = (_HUE, _SATURATION, _VALUE, _HUE, _SATURATION, _VALUE, _HUE, _HUE)  # finest first


def share_codes(shares: Array) -> Array:
    """MPEG-7's 4-bit code of each share, which is finest for rare colours."""
    scaled = np.floor(shares * 2047 + 0.5)
    return np.asarray(np.searchsorted(_THRESHOLDS, scaled, "right"), np.uint8)


def haar_transform(codes: Array, count: int) -> Array:
    """The ``count`` coarsest coefficients of a histogram."""
    return np.asarray(np.einsum("cb,b->c", _basis()[:count], codes.astype(np.int16)))


def rebuilt(coefficients: Array) -> Array:
    """The histogram that the coarsest coefficients describe."""
    basis = _basis()[: len(coefficients)]
    return np.asarray((coefficients / np.abs(basis).sum(axis=1)) @ basis)


def coefficient_colors(bin_colors: Array) -> Array:
    """For each coefficient, the mean colour of the bins that it adds."""
    added = _basis() > 0
    return np.asarray(added @ bin_colors.astype(float) / added.sum(axis=1)[:, None], np.uint8)


@functools.cache
def coefficient_names() -> tuple[str, ...]:
    """What each coefficient compares: "H 0–1 less 2–3, S 0–1, V 2–3", in levels."""
    names = ["total"]
    for signs in _basis()[1:].reshape(-1, *_SHAPE):
        added, taken = (map(_span, np.nonzero(signs == sign)) for sign in (1, -1))
        parts = [
            f"{axis} {plus}" if plus == minus else f"{axis} {plus} less {minus}"
            for axis, plus, minus in zip("VSH", added, taken, strict=True)
        ]
        names.append(", ".join(reversed(parts)))
    return tuple(names)


def _span(levels: Array) -> str:
    low, high = levels.min(), levels.max()
    return f"{low}–{high}" if high > low else f"{low}"


@functools.cache
def _basis() -> Array:
    """One row of +1, −1 and 0 over the bins for each coefficient, coarsest first."""
    sums = np.eye(BINS, dtype=np.int16).reshape(*_SHAPE, BINS)
    rows = []
    for axis in _STEPS:
        even, odd = (sums.take(range(start, sums.shape[axis], 2), axis) for start in (0, 1))
        rows.append((even - odd).reshape(-1, BINS))
        sums = even + odd
    return np.concatenate([sums.reshape(1, BINS), *reversed(rows)])
