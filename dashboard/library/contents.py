"""What a dataset holds, found without waiting for it to be indexed."""

import contextlib
import functools
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cbir.datasets import Dataset, Skipped, walk
from cbir.datasets.labelling import Labelling
from cbir.errors import Cancelled, ImageError
from cbir.images import THUMBNAIL_SIDE, load_image
from cbir.indexing.collection import Collection
from cbir.indexing.index import Index
from cbir.indexing.memo import Memo

from ..indexing_jobs import indexing_jobs
from ..thumbnails import pixels_uri, thumbnail_uri

_SECONDS_OF_PATIENCE = 1.0

_latest: "Memo[tuple[Contents, object]]" = Memo(1)


@dataclass(frozen=True, eq=False)
class Contents:
    """Pictures are numbered as in ``paths``. Until every file is read, there is no collection."""

    dataset: Dataset
    paths: Sequence[str]
    skipped: Sequence[Skipped]
    labelling: Labelling
    collection: Collection | None = None

    @functools.cached_property
    def groups(self) -> list[tuple[str | None, list[int]]]:
        """Each class with its pictures, by name; last, under None, those that have no class."""
        groups: defaultdict[str | None, list[int]] = defaultdict(list)
        for image in sorted(range(len(self.paths)), key=self.paths.__getitem__):
            groups[self.labelling.labels[image]].append(image)
        return sorted(groups.items(), key=lambda item: (item[0] is None, (item[0] or "").lower()))

    @property
    def class_count(self) -> int:
        """How many classes there are."""
        return sum(label is not None for label, _ in self.groups)

    def thumbnails(self, images: Sequence[int]) -> list[str]:
        """Data URIs. Before indexing, those that cannot be made in a moment are empty."""
        if self.collection is not None:
            return [thumbnail_uri(self.collection, image) for image in images]
        deadline = time.monotonic() + _SECONDS_OF_PATIENCE
        files = (self.dataset.root / self.paths[image] for image in images)
        return [_preview(file) if time.monotonic() < deadline else "" for file in files]


def contents_of(index: Index, has_cache: bool) -> Contents:
    """From the index where that takes only a moment; otherwise from a listing of the folder."""
    dataset = index.dataset
    jobs = indexing_jobs(index).values()
    if has_cache or any(job.status.state != "running" for job in jobs):
        is_held_up = any(job.status.active or job.status.state == "cancelled" for job in jobs)
        if collection := _collection(index, 0 if is_held_up else _SECONDS_OF_PATIENCE):
            return _indexed(collection)
    listing = walk(dataset.root)
    return Contents(dataset, listing.paths, listing.skipped, dataset.labelling(listing.paths))


def _collection(index: Index, patience: float) -> Collection | None:
    began: list[float] = []

    def give_up_in_time(stage: str, done: int, total: int) -> None:
        began.append(time.monotonic())
        if began[-1] - began[0] >= patience and (done < total or not total):
            raise Cancelled

    try:
        return index.build((), give_up_in_time)
    except Cancelled:
        return None


def _indexed(collection: Collection) -> Contents:
    known = _latest.get(collection)
    if known is None or known[1] != _label_sources(known[0]):
        dataset, paths = collection.dataset, collection.paths
        contents = Contents(
            dataset, paths, collection.skipped, dataset.labelling(paths), collection
        )
        known = _latest.put(collection, (contents, _label_sources(contents)))
    return known[0]


def _label_sources(contents: Contents) -> object:
    """New labels make a new collection, but a table can come, go or change and give the same."""
    dataset = contents.dataset
    stamps = []
    for path in filter(None, (dataset.root, dataset.attached_labels, contents.labelling.table)):
        with contextlib.suppress(OSError):
            status = path.stat()
            stamps.append((path, status.st_ino, status.st_mtime_ns, status.st_size))
    return stamps


def _preview(file: Path) -> str:
    try:
        return pixels_uri(load_image(file, THUMBNAIL_SIDE))
    except ImageError:
        return ""
