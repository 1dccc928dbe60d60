"""The unit of indexing work: the same on a local thread and on a cluster's worker."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.errors import CbirError, ImageError, MethodError
from cbir.images import encode_jpeg, load_image
from cbir.methods.base import Method

MAX_FEATURE_VALUES = 1_000_000


@dataclass(frozen=True)
class Job:
    """A file's bytes and what to make of them. It names no path, so it needs no shared disk."""

    content: bytes
    methods: tuple[Method, ...]
    thumbnail: bool


@dataclass(frozen=True)
class Outcome:
    """For each of the job's methods a feature, or the cause of its failure."""

    features: list[Array | str] = field(default_factory=list)
    thumbnail: bytes | None = None
    unreadable: str | None = None


def run_jobs(jobs: Sequence[Job]) -> list[Outcome]:
    """Decode each file once, for all of its methods."""
    return [_run(job) for job in jobs]


def checked_feature(method: Method, pixels: Pixels) -> Array:
    """``method.extract``, raising ``MethodError`` with the cause for anything unusable."""
    try:
        # A copy, so that a method which writes into its input cannot mislead the next.
        returned = method.extract(pixels.copy())
        feature = np.asarray(returned)
    except CbirError as error:
        raise MethodError(str(error).rstrip(".")) from error
    except (Exception, SystemExit) as error:
        raise MethodError(f"{type(error).__name__}: {error}") from error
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


def _run(job: Job) -> Outcome:
    try:
        pixels = load_image(job.content)
    except ImageError as error:
        return Outcome(unreadable=str(error))
    features: list[Array | str] = []
    for method in job.methods:
        try:
            features.append(checked_feature(method, pixels))
        except MethodError as error:
            features.append(str(error))
    return Outcome(features, encode_jpeg(pixels) if job.thumbnail else None)
