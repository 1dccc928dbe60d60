"""Calling a method so that its faults become messages."""

import contextlib
from collections.abc import Iterator

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.errors import CbirError, MethodError
from cbir.methods.base import Method

MAX_FEATURE_VALUES = 1_000_000


def checked_feature(method: Method, pixels: Pixels) -> Array:
    """``method.extract``, raising ``MethodError`` with the cause for anything unusable."""
    try:
        # A copy, so that a method which writes into its input cannot mislead the next.
        returned = method.extract(pixels.copy())
        feature = np.asarray(returned)
    except (Exception, SystemExit) as error:
        raise MethodError(_cause(error)) from error
    if feature.dtype.kind not in "biuf":
        raise MethodError(f"extract returned {type(returned).__name__}, not an array of numbers")
    if not 0 < feature.size <= MAX_FEATURE_VALUES:
        raise MethodError(
            f"extract returned {feature.size:,} numbers; the limit is 1 to {MAX_FEATURE_VALUES:,}"
        )
    if feature.ndim != 2 or type(method).distances is Method.distances:
        feature = feature.ravel()
    if feature.dtype not in (np.uint8, np.int8, np.int16, np.float32):
        with np.errstate(over="ignore"):
            feature = feature.astype(np.float32)
    if feature.dtype.kind == "f" and not np.isfinite(feature).all():
        raise MethodError("extract returned NaN or infinity")
    return feature


def method_failure(method: Method, image: str, cause: object) -> MethodError:
    """The error that names the method, the image and the cause."""
    return MethodError(f"Method {method.name} failed on {image}: {cause}.")


def shape_mismatch(feature: Array, expected: Array) -> str | None:
    """Why ``feature`` cannot be compared with ``expected``, if it cannot."""
    if feature.ndim == expected.ndim and feature.shape[-1] == expected.shape[-1]:
        return None
    return (
        f"its feature has length {feature.shape[-1]} where other images have "
        f"{expected.shape[-1]}; the length must not depend on the image"
    )


@contextlib.contextmanager
def blaming(method: Method, image: str) -> Iterator[None]:
    """Turn whatever is raised inside into ``method_failure``."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise method_failure(method, image, _cause(error)) from error


def checked_distances(distances: Array, count: int) -> Array:
    """``distances``, unless they are not ``count`` finite numbers."""
    if distances.shape != (count,) or not np.isfinite(distances).all():
        raise MethodError("distances did not return one finite number for each image")
    return distances


def _cause(error: BaseException) -> str:
    kind = "" if isinstance(error, CbirError) else f"{type(error).__name__}: "
    return f"{kind}{error}".rstrip(".")
