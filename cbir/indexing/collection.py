"""A dataset's readable pictures at one moment, with their features."""

import contextlib
import operator
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from cbir.arrays import Array, Pixels, as_pixels
from cbir.datasets import Dataset, Skipped
from cbir.errors import CbirError, CollectionChanged, ImageError, MethodError
from cbir.images import LONGEST_SIDE, encode_jpeg, load_image, read_file
from cbir.indexing.fusion import Fusion
from cbir.indexing.harvest import Harvest
from cbir.indexing.keys import content_digest, folder_owner, thumbnail_key
from cbir.indexing.memo import Memo
from cbir.indexing.query import Query
from cbir.indexing.shelf import Shelf, gallery_arrays, gallery_from
from cbir.indexing.workers import Workers
from cbir.methods.base import Method, Ranker
from cbir.methods.gallery import Gallery, Statistics
from cbir.progress import Progress, silent


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    """Made by ``Index.build``; its membership never changes, and threads may share it.

    Images are numbered by the hash of their content, so no name or file order reaches a ranking.
    A number means nothing in another collection: store paths, not numbers.
    """

    dataset: Dataset
    paths: Sequence[str]
    labels: Sequence[str | None]
    skipped: Sequence[Skipped]
    shelf: Shelf
    _whole: "tuple[Collection, Array] | None" = None
    _statistics: Memo[Statistics] = field(default_factory=lambda: Memo(64))

    def __len__(self) -> int:
        return len(self.paths)

    @cached_property
    def classes(self) -> dict[str, int]:
        """Each class's number of images, by name."""
        counts = Counter(label for label in self.labels if label is not None)
        return dict(sorted(counts.items()))

    @cached_property
    def class_numbers(self) -> Array:
        """Each image's position in ``classes``, or -1 where it has no label."""
        number: dict[str | None, int] = {name: n for n, name in enumerate(self.classes)}
        return np.array([number.get(label, -1) for label in self.labels], np.int32)

    @cached_property
    def by_path(self) -> Array:
        """Image numbers in the order in which a person would browse them."""
        return np.array(sorted(range(len(self)), key=self.paths.__getitem__))

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        """Each image's number, by relative path."""
        return {path: number for number, path in enumerate(self.paths)}

    @cached_property
    def duplicates(self) -> list[list[int]]:
        """The groups of images whose files are identical."""
        digests = self.shelf.digests
        groups: defaultdict[bytes, list[int]] = defaultdict(list)
        for image in np.flatnonzero((digests[1:] == digests[:-1]).all(axis=1)).tolist():
            group = groups[self.digest(image)]
            group += [image + 1] if group else [image, image + 1]
        return list(groups.values())

    def digest(self, image: int) -> bytes:
        """The hash of an image's file."""
        return bytes(self.shelf.digests[image])

    def with_digest(self, digest: bytes) -> list[int]:
        """The images whose file has this hash."""
        wanted = np.frombuffer(digest, np.uint8)
        candidates = np.flatnonzero(self.shelf.digests[:, 0] == wanted[0]).tolist()
        return [image for image in candidates if self.digest(image) == digest]

    def pixels(self, image: int, longest_side: int = LONGEST_SIDE) -> Pixels:
        """An image as it was indexed; ``CollectionChanged`` if its file no longer holds that."""
        with contextlib.suppress(ImageError):
            content = read_file(self.dataset.root / self.paths[image])
            if content_digest(content) == self.digest(image):
                return load_image(content, longest_side)
        raise CollectionChanged(self.paths[image])

    def thumbnail(self, image: int) -> bytes:
        """A small JPEG of an image."""
        key = thumbnail_key(self.digest(image))
        if (saved := self.shelf.store.get(key)) is not None:
            return bytes(saved)
        thumbnail = encode_jpeg(self.pixels(image))
        self.shelf.store.put({key: thumbnail}, folder_owner(self.dataset.root))
        return thumbnail

    def query(self, source: int | str | os.PathLike[str] | Pixels) -> Query:
        """A query by image number, pixels or file: a path of its own, or one in the dataset."""
        if isinstance(source, np.ndarray):
            return Query(self, as_pixels(source).copy())
        if isinstance(source, str | os.PathLike):
            return Query(self, self._member_or_pixels(Path(source)))
        return Query(self, range(len(self))[operator.index(source)])

    def load(
        self, rankers: Iterable[Ranker], progress: Progress = silent, harvest: Harvest | None = None
    ) -> None:
        """Make rankers ready to search. One that fails raises ``MethodError`` when it is used."""
        rankers = [ranker for ranker in rankers if not ranker.unavailable()]
        parts = [part for ranker in rankers for part in ranker.parts]
        for part in parts:
            self._borrow(part)
        harvest = harvest or Harvest(self.dataset.root, self.shelf.store, Workers(), progress)
        self.shelf.stock(self.paths, parts, harvest)
        for ranker in rankers:
            if isinstance(ranker, Fusion) and not self.failure(ranker):
                ranker.prepare(self, progress)

    def failure(self, ranker: Ranker) -> MethodError | None:
        """Why a loaded ranker cannot be used, if it cannot."""
        if obstacle := ranker.unavailable():
            return MethodError(obstacle)
        failures = self.shelf.failures
        return next(filter(None, (failures.get(part.feature_key) for part in ranker.parts)), None)

    def is_indexed(self, ranker: Ranker) -> bool:
        """Whether a search would need no extraction."""
        if not all(self.shelf.holds(part.feature_key) for part in ranker.parts):
            return False
        return not isinstance(ranker, Fusion) or ranker.is_prepared(self)

    def gallery(self, method: Method) -> Gallery:
        """Every image's feature, extracted now if need be, with the collection's statistics."""
        while (arrays := self.shelf.recall(method.feature_key)) is None:
            if failure := self.failure(method):
                raise MethodError(str(failure))
            self.load([method])
        gallery = gallery_from(arrays)
        if (statistics := self._statistics.get(method)) is None:
            statistics = self._statistics.put(method, method.statistics(gallery))
        return replace(gallery, statistics=statistics)

    def derived(
        self, name: str, make: Callable[[], Mapping[str, Array]], progress: Progress = silent
    ) -> Mapping[str, Array]:
        """Arrays computed from the whole collection, cached until its pictures change.

        ``name`` must hold everything else that they depend on, the parts' ``feature_key`` too.
        """
        return self.shelf.made(f"derived/{name}", make, progress)

    def has_derived(self, name: str) -> bool:
        """Whether ``derived`` would compute nothing."""
        return self.shelf.holds(f"derived/{name}")

    def subset(self, images: Iterable[int]) -> "Collection":
        """Some of the images as a collection of their own, with its own statistics.

        It borrows the features that the whole has, and extracts any others for its images alone.
        """
        chosen = np.unique(np.fromiter(images, np.int64))
        if len(chosen) == 0:
            raise CbirError("A subset needs at least one image.")
        whole, in_whole = self._whole or (self, np.arange(len(self)))
        return Collection(
            self.dataset,
            [self.paths[image] for image in chosen],
            [self.labels[image] for image in chosen],
            self.skipped,
            Shelf(self.dataset.root, self.shelf.digests[chosen], self.shelf.store, False),
            (whole, in_whole[chosen]),
        )

    def _borrow(self, method: Method) -> None:
        if self._whole is not None and self.shelf.recall(method.feature_key) is None:
            whole, images = self._whole
            if (arrays := whole.shelf.recall(method.feature_key)) is not None:
                taken = gallery_from(arrays).take(images)
                self.shelf.keep(method.feature_key, gallery_arrays(taken))

    def _member_or_pixels(self, path: Path) -> int | Pixels:
        file = path.expanduser()
        if not os.path.exists(file) and path.as_posix() in self.numbers:  # noqa: PTH110
            return self.numbers[path.as_posix()]
        try:
            content = read_file(file)
            for image in self.with_digest(content_digest(content)):
                with contextlib.suppress(OSError):
                    if file.samefile(self.dataset.root / self.paths[image]):
                        return image
            return load_image(content)
        except ImageError as error:
            raise ImageError(f"Cannot read {path}: {error}") from error
