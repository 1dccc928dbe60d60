"""A dataset kept in step with its folder."""

import os
import threading
import time
from collections.abc import Iterable, Sequence

import numpy as np

from cbir.arrays import Pixels
from cbir.datasets import Dataset, Listing, Skipped, open_dataset, walk
from cbir.errors import CbirError, CollectionChanged
from cbir.indexing.collection import Collection
from cbir.indexing.harvest import Harvest
from cbir.indexing.keys import dataset_key, folder_owner
from cbir.indexing.manifest import Manifest
from cbir.indexing.memo import taking_turns
from cbir.indexing.results import Results
from cbir.indexing.shelf import Shelf
from cbir.indexing.store import open_store
from cbir.indexing.workers import Workers
from cbir.methods import registry
from cbir.methods.base import Method, Ranker
from cbir.progress import Progress, silent

# Listing more files than this would slow every search, so a listing is trusted for a moment.
_FILES_ALWAYS_LISTED = 5_000
_SECONDS_TRUSTED_PER_FILE = 1e-4
_ATTEMPTS = 5


class Index:
    """The features of a folder, an archive or a built-in collection; threads may share it.

    Nothing is extracted until it is needed, and nothing twice. Every ``build`` and ``search``
    notices changed, added and removed files. Past 5,000 files, a listing of the folder is trusted
    for a second per 10,000 files unless ``refresh`` is called; with ``list_in_background`` no call
    waits for the next listing, and a change shows one call later.
    """

    def __init__(
        self,
        dataset: str | os.PathLike[str] | Dataset,
        *,
        workers: int | None = None,
        dask: str | None = None,
        progress: Progress = silent,
        list_in_background: bool = False,
    ) -> None:
        self.dataset = open_dataset(dataset, progress)
        self.store = open_store()
        self.decoded = 0
        """How many files this index has decoded."""
        self._workers = Workers(workers, dask)
        self._progress = progress
        self._owner = folder_owner(self.dataset.root)
        self._manifest: Manifest | None = None
        self._collection: Collection | None = None
        self._listed_at: float | None = None
        self._list_in_background = list_in_background
        self._updating = threading.RLock()

    def __len__(self) -> int:
        return len(self.build(()))

    @property
    def skipped(self) -> Sequence[Skipped]:
        """The files that are left out, each with its reason."""
        return self.build(()).skipped

    def build(
        self, methods: Iterable[str | Ranker] = registry.SEVEN, progress: Progress | None = None
    ) -> Collection:
        """The pictures as they are now, with ``methods`` ready to search.

        A method that fails does not stop the others: see ``Collection.failure``.
        """
        rankers = list(map(registry.method, [methods] if isinstance(methods, str) else methods))
        parts = [part for ranker in rankers if not ranker.unavailable() for part in ranker.parts]
        parts = list({part.feature_key: part for part in parts}.values())
        attempts_left = _ATTEMPTS
        while True:
            harvest = Harvest(
                self.dataset.root, self.store, self._workers, progress or self._progress
            )
            try:
                collection = self._current(parts, harvest)
                collection.load(rankers, harvest.progress, harvest)
                return collection
            except CollectionChanged as change:
                self.refresh(change.path)
                if not (attempts_left := attempts_left - 1):
                    raise
            finally:
                self.decoded += harvest.decoded

    def search(
        self,
        query: str | os.PathLike[str] | Pixels,
        method: str | Ranker = "primitives",
        top: int = 20,
    ) -> Results:
        """The ``top`` pictures closest to a file or pixels; a file of the dataset is left out."""
        if top < 1:
            raise CbirError(f"top must be at least 1, not {top}.")
        ranker = registry.method(method)
        collection = self.build([ranker])
        return Results(collection, collection.query(query).ranking(ranker), top)

    def refresh(self, suspect: str | None = None) -> None:
        """Have the next ``build`` list the folder, and read ``suspect`` whatever its dates say."""
        self._listed_at = None
        if (manifest := self._manifest) is not None and suspect in manifest.paths:
            manifest.distrust(manifest.paths.index(suspect))

    def cache_size(self) -> int:
        """The bytes that this dataset holds in the cache."""
        return self.store.size(self._owner)

    def clear_cache(self) -> None:
        """Forget this dataset's features and thumbnails. Its files are not touched."""
        with self._updating:
            self.store.clear(self._owner)
            self._manifest = self._collection = self._listed_at = None

    def _current(self, methods: Sequence[Method], harvest: Harvest) -> Collection:
        collection, listed_at = self._collection, self._listed_at
        if collection is None or listed_at is None or len(collection) <= _FILES_ALWAYS_LISTED:
            return self._listed(methods, harvest)
        if time.monotonic() - listed_at < _SECONDS_TRUSTED_PER_FILE * len(collection):
            return collection
        if not self._list_in_background:
            return self._listed(methods, harvest)
        self._listed_at = time.monotonic()
        threading.Thread(target=self._list_quietly, args=[methods], daemon=True).start()
        return collection

    def _listed(self, methods: Sequence[Method], harvest: Harvest) -> Collection:
        with taking_turns(self._updating, harvest.progress):
            self._collection = self._updated(walk(self.dataset.root), methods, harvest)
            self._listed_at = time.monotonic()
            return self._collection

    def _list_quietly(self, methods: Sequence[Method]) -> None:
        try:
            self._listed(methods, Harvest(self.dataset.root, self.store, self._workers, silent))
        except CbirError:
            self.refresh()  # the next call meets the error itself, and can show it

    def _updated(self, listing: Listing, methods: Sequence[Method], harvest: Harvest) -> Collection:
        key = dataset_key(self._owner, "manifest")
        manifest, before = self._manifest, self._collection
        if manifest is None:
            saved = self.store.get_arrays(key)
            manifest = Manifest.empty() if saved is None else Manifest.from_arrays(saved)
        if not manifest.describes(listing):
            manifest, unread = manifest.carried_to(listing)
            harvest.read([manifest.paths[position] for position in unread], methods)
            for position in unread:
                path = manifest.paths[position]
                manifest.fill(position, harvest.digests.get(path), harvest.unreadable.get(path))
            self.store.put_arrays(key, manifest.to_arrays(), self._owner)
        if before is not None and manifest is self._manifest:
            paths, digests = before.paths, before.shelf.digests
        else:
            paths, digests = manifest.members()
        skipped = [*listing.skipped, *(Skipped(*item) for item in manifest.unreadable.items())]
        if not paths:
            raise CbirError(_nothing_readable(self.dataset, skipped))
        self._manifest = manifest
        labels = self.dataset.labels(paths)
        if before is None or not np.array_equal(digests, before.shelf.digests):
            shelf = Shelf(self.dataset.root, digests, self.store)
        elif (paths, labels, skipped) == (before.paths, before.labels, before.skipped):
            return before
        else:
            shelf = before.shelf
        return Collection(self.dataset, paths, labels, skipped, shelf)


def _nothing_readable(dataset: Dataset, skipped: Sequence[Skipped]) -> str:
    if not skipped:
        return f"There are no pictures in {dataset.root}."
    first = skipped[0]
    return (
        f"None of the {len(skipped):,} files in {dataset.root} can be read. "
        f"The first, {first.path}: {first.reason}"
    )
