"""The unit of indexing work: the same on a local thread and on a cluster's worker."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cbir.arrays import Array
from cbir.errors import CbirError, ImageError, MethodError
from cbir.images import encode_jpeg, load_image
from cbir.indexing.keys import feature_key, thumbnail_key
from cbir.methods.base import Method
from cbir.methods.guards import checked_feature


@dataclass(frozen=True)
class Job:
    """A file's bytes and what to make of them. It names no path, so it needs no shared disk."""

    content: bytes
    methods: tuple[Method, ...]
    thumbnail: bool
    versions: tuple[str, ...]
    """The sender's ``versions_of(methods)``; a worker whose code differs must not answer."""


@dataclass(frozen=True)
class Outcome:
    """For each of the job's methods a feature, or the cause of its failure."""

    features: list[Array | str] = field(default_factory=list)
    thumbnail: bytes | None = None
    unreadable: str | None = None
    worth_retrying: bool = False


def run_jobs(jobs: Sequence[Job]) -> list[Outcome]:
    """Decode each file once, for all of its methods."""
    return [_run(job) for job in jobs]


def versions_of(methods: Sequence[Method]) -> tuple[str, ...]:
    """What decides the results here, besides the file."""
    return thumbnail_key(b""), *(feature_key(b"", method) for method in methods)


def _run(job: Job) -> Outcome:
    if job.versions != versions_of(job.methods):
        raise CbirError("A worker has another version of CBIR Lab. Install this one on all.")
    try:
        pixels = load_image(job.content)
    except ImageError as error:
        return Outcome(
            unreadable=str(error), worth_retrying=isinstance(error.__cause__, MemoryError)
        )
    features: list[Array | str] = []
    for method in job.methods:
        try:
            features.append(checked_feature(method, pixels))
        except MethodError as error:
            features.append(str(error))
    return Outcome(features, encode_jpeg(pixels) if job.thumbnail else None)
