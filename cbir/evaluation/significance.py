"""How sure a mean over queries is. Each function takes queries × columns, and is seeded."""

from collections.abc import Iterator

import numpy as np

from cbir.arrays import Array

LEVEL = 0.05
RESAMPLES = 2_000
FLIPS = 4_999
_DRAWS_AT_ONCE = 250_000


def bootstrap_intervals(values: Array, seed: int = 0) -> Array:
    """The 95% percentile interval of each column's mean: columns × (low, high)."""
    count, random = len(values), np.random.default_rng(seed)
    means = []
    for rounds in _batches(RESAMPLES, count):
        drawn = random.integers(count, size=(rounds, count)) + count * np.arange(rounds)[:, None]
        times_drawn = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        means.append(times_drawn.astype(np.float64) @ values / count)
    return np.asarray(np.quantile(np.concatenate(means), (LEVEL / 2, 1 - LEVEL / 2), axis=0).T)


def paired_p_values(differences: Array, seed: int = 0) -> Array:
    """Fisher's two-sided randomisation test that each column of differences has mean zero."""
    count, random = len(differences), np.random.default_rng(seed)
    total = differences.sum(axis=0)
    # Sums that are equal but for rounding must count as reaching the observed one.
    observed = np.abs(total) - 1e-9
    as_large = np.zeros(differences.shape[1])
    for rounds in _batches(FLIPS, count):
        flipped = random.integers(2, size=(rounds, count), dtype=bool).astype(np.float64)
        as_large += (np.abs(total - 2 * (flipped @ differences)) >= observed).sum(axis=0)
    return (as_large + 1) / (FLIPS + 1)


def holm(p_values: Array) -> Array:
    """p-values corrected for being several, by Holm's step-down rule."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)


def p_text(p: float) -> str:
    """A p-value for a table. The test cannot resolve much below 0.01 once it is corrected."""
    return "<0.01" if p < 0.01 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def p_words(p: float) -> str:
    """As in "p = 0.31" or "p < 0.01", kept on one line."""
    text = p_text(p)
    return "\N{NO-BREAK SPACE}".join(("p", "<" if text[0] == "<" else "=", text.lstrip("<")))


def _batches(rounds: int, count: int) -> Iterator[int]:
    size = max(1, _DRAWS_AT_ONCE // count)
    for start in range(0, rounds, size):
        yield min(size, rounds - start)
