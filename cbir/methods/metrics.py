"""Named distances between fixed-length features.

Each is exactly 0 from a feature to itself, finite for zero vectors, and computed row by row, so
that it does not depend on a row's place in the gallery.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cbir.arrays import Array
from cbir.kernels import ANY_ORDER, kernel

_LONGEST_INT32_SUM = 2**15


@dataclass(frozen=True)
class Metric:
    """``scan(query, rows)`` gives distances; ``terms(a, b)`` add up to one, or to its square."""

    loop: Callable[[Array, Array, Any], Array]
    """Takes the query, the rows, and a zero of the type in which to add up."""
    terms: Callable[[Array, Array], Array]
    formula: str
    squared: bool = False
    exact_on_integers: bool = False

    def scan(self, query: Array, rows: Array, add_in: Any = None) -> Array:
        """The float32 distance from ``query`` to each row.

        ``add_in`` is a narrower and so faster type in which every total is known to fit.
        """
        if query.shape != rows.shape[1:]:
            raise ValueError(f"A feature of shape {query.shape} cannot meet rows of {rows.shape}.")
        common = np.result_type(query, rows)
        if common == np.float16:  # numba has no half precision
            common = np.dtype(np.float32)
        short_integers = common.kind in "iu" and common.itemsize <= 2
        in_integers = self.exact_on_integers and short_integers and len(query) <= _LONGEST_INT32_SUM
        add_in = add_in or (np.int32 if in_integers else np.result_type(common, np.float32).type)
        return self.loop(read_only(query, common), read_only(rows, common), add_in(0))


def read_only(array: Array, dtype: Any = None) -> Array:
    """A contiguous read-only view: numba would compile a scan again for each other kind."""
    view = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


@kernel(fastmath=ANY_ORDER)
def _l1(query: Array, rows: Array, zero: Any) -> Array:
    number = type(zero)  # numba widens every integer result to 64 bits unless told otherwise
    distances = np.empty(len(rows), np.float32)
    for image in range(len(rows)):
        total = zero
        for component in range(len(query)):
            gap = number(number(query[component]) - number(rows[image, component]))
            total = number(total + abs(gap))
        distances[image] = total
    return distances


@kernel(fastmath=ANY_ORDER)
def _l2(query: Array, rows: Array, zero: Any) -> Array:
    number = type(zero)
    distances = np.empty(len(rows), np.float32)
    for image in range(len(rows)):
        total = zero
        for component in range(len(query)):
            gap = number(query[component]) - number(rows[image, component])
            total += gap * gap
        distances[image] = np.sqrt(total)
    return distances


@kernel(fastmath=ANY_ORDER)
def _intersection(query: Array, rows: Array, zero: Any) -> Array:
    number = type(zero)
    mass = 0.0
    for component in range(len(query)):
        mass += abs(float(query[component]))
    distances = np.empty(len(rows), np.float32)
    for image in range(len(rows)):
        missing = zero
        for component in range(len(query)):
            gap = number(number(query[component]) - number(rows[image, component]))
            missing = number(missing + (gap if gap > zero else zero))
        distances[image] = missing / mass if mass else 0.0
    return distances


@kernel(fastmath=ANY_ORDER)
def _cosine(query: Array, rows: Array, zero: Any) -> Array:
    number = type(zero)
    distances = np.empty(len(rows), np.float32)
    for image in range(len(rows)):
        # All three sums share one loop, so they round alike when the row is the query.
        product, our_square, their_square = zero, zero, zero
        for component in range(len(query)):
            ours, theirs = number(query[component]), number(rows[image, component])
            product += ours * theirs
            our_square += ours * ours
            their_square += theirs * theirs
        lengths = np.sqrt(np.float64(our_square) * np.float64(their_square))
        if lengths:
            distances[image] = (lengths - product) / lengths if product < lengths else 0.0
        else:
            distances[image] = our_square != their_square
    return distances


@kernel(fastmath=ANY_ORDER)
def _chi2(query: Array, rows: Array, zero: Any) -> Array:
    number = type(zero)
    distances = np.empty(len(rows), np.float32)
    for image in range(len(rows)):
        total = zero
        for component in range(len(query)):
            ours, theirs = number(query[component]), number(rows[image, component])
            size = abs(ours) + abs(theirs)
            total += (ours - theirs) * (ours - theirs) / (size if size > zero else number(1))
        distances[image] = total / 2
    return distances


def _intersection_terms(query: Array, match: Array) -> Array:
    mass = np.abs(query).sum()
    return np.asarray(np.maximum(query - match, 0) / mass if mass else np.zeros(len(query)))


def _cosine_terms(query: Array, match: Array) -> Array:
    ours, theirs = np.linalg.norm(query), np.linalg.norm(match)
    gaps = query / (ours or 1) - match / (theirs or 1)
    return np.asarray(gaps**2 / (2 if ours and theirs else 1))


def _chi2_terms(query: Array, match: Array) -> Array:
    sizes = np.abs(query) + np.abs(match)
    return np.asarray((query - match) ** 2 / np.where(sizes > 0, sizes, 1) / 2)


METRICS = {
    "l1": Metric(
        _l1, lambda a, b: np.abs(a - b), r"d = \sum_i |q_i - s_i|", exact_on_integers=True
    ),
    "l2": Metric(_l2, lambda a, b: (a - b) ** 2, r"d = \sqrt{\sum_i (q_i - s_i)^2}", squared=True),
    "intersection": Metric(
        _intersection,
        _intersection_terms,
        r"d = 1 - \frac{\sum_i \min(q_i, s_i)}{\sum_i q_i}",
        exact_on_integers=True,
    ),
    "cosine": Metric(_cosine, _cosine_terms, r"d = 1 - \frac{q \cdot s}{\|q\| \, \|s\|}"),
    "chi2": Metric(_chi2, _chi2_terms, r"d = \frac{1}{2} \sum_i \frac{(q_i - s_i)^2}{q_i + s_i}"),
}
