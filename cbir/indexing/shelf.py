"""The packed features of one set of files: in memory, else in the cache, else extracted."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from cbir.arrays import Array
from cbir.errors import CollectionChanged, MethodError
from cbir.indexing.harvest import Harvest
from cbir.indexing.keys import content_digest, dataset_key, folder_owner
from cbir.indexing.memo import Memo, taking_turns
from cbir.indexing.store import Store
from cbir.methods.base import Method
from cbir.methods.gallery import Gallery
from cbir.methods.guards import method_failure, shape_mismatch
from cbir.progress import Progress

# At 100,000 images, room for the seven, for best, and for a few more settings.
_MEMORY_BYTES = 2 << 30


class Shelf:
    """Arrays that belong to exactly these contents, in this order."""

    def __init__(self, root: Path, digests: Array, store: Store, persistent: bool = True) -> None:
        self.root, self.digests, self.store = root, digests, store
        self.fingerprint = content_digest(digests.tobytes())
        self.failures: dict[str, MethodError] = {}
        """By feature key."""
        self._persistent = persistent
        self._owner = folder_owner(root)
        self._memory: Memo[Mapping[str, Array]] = Memo(_MEMORY_BYTES)
        self._locks: dict[str, threading.RLock] = {}

    def holds(self, name: str) -> bool:
        """Whether ``recall`` should succeed, found without loading anything."""
        if self._memory.get(name) is not None:
            return True
        made_from = self._persistent and self.store.get(dataset_key(self._owner, f"{name}/of"))
        return bytes(made_from or b"") == self.fingerprint

    def recall(self, name: str) -> Mapping[str, Array] | None:
        """The arrays kept under ``name``."""
        if (arrays := self._memory.get(name)) is not None or not self.holds(name):
            return arrays
        saved = self.store.get_arrays(dataset_key(self._owner, name))
        if saved is None or not np.array_equal(saved.pop("digests"), self.digests):
            return None
        return self._remember(name, saved)

    def keep(self, name: str, arrays: Mapping[str, Array]) -> Mapping[str, Array]:
        """Keep arrays under ``name``, and return them."""
        if self._persistent:
            key = dataset_key(self._owner, name)
            self.store.put_arrays(key, {**arrays, "digests": self.digests}, self._owner)
            self.store.put({f"{key}/of": self.fingerprint}, self._owner)
        return self._remember(name, arrays)

    def made(
        self, name: str, make: Callable[[], Mapping[str, Array]], progress: Progress
    ) -> Mapping[str, Array]:
        """The arrays under ``name``; if there are none, one thread makes them."""
        if (arrays := self.recall(name)) is not None:
            return arrays
        with self._making([name], progress):
            return self.recall(name) or self.keep(name, make())

    def stock(self, paths: Sequence[str], methods: Sequence[Method], harvest: Harvest) -> None:
        """Make each method's gallery ready, or record its failure. A file is decoded once."""
        lacking = self._lacking(methods)
        with self._making((method.feature_key for method in lacking), harvest.progress):
            if not (lacking := self._lacking(lacking)):
                return
            for method in lacking:
                harvest.features.setdefault(method.feature_key, {}).update(self._former(method))
            digests = [digest.tobytes() for digest in self.digests]
            unread = {}
            for count, (path, digest) in enumerate(zip(paths, digests, strict=True)):
                if harvest.lacking(digest, lacking):
                    unread[path] = digest
                if count % 4096 == 4095:
                    harvest.progress("Gathering features", count, len(paths))
            harvest.read(list(unread), lacking)
            for path, digest in unread.items():
                if harvest.digests.get(path) != digest or path in harvest.unreadable:
                    raise CollectionChanged(path)
            for method in lacking:
                try:
                    self.keep(method.feature_key, _packed(method, paths, digests, harvest))
                except MethodError as failure:
                    self.failures[method.feature_key] = failure

    @contextlib.contextmanager
    def _making(self, names: Iterable[str], progress: Progress) -> Iterator[None]:
        with contextlib.ExitStack() as held:
            for name in sorted(names):  # one order for all threads, so none waits in a circle
                lock = self._locks.setdefault(name, threading.RLock())
                held.enter_context(taking_turns(lock, progress))
            yield

    def _former(self, method: Method) -> dict[bytes, Array]:
        """The features packed before the folder changed: one read in place of one an image."""
        key = dataset_key(self._owner, method.feature_key)
        if not self._persistent or (saved := self.store.get_arrays(key)) is None:
            return {}
        gallery = gallery_from(saved)
        return {digest.tobytes(): gallery[i] for i, digest in enumerate(saved["digests"])}

    def _lacking(self, methods: Sequence[Method]) -> list[Method]:
        distinct = {method.feature_key: method for method in methods}
        return [
            method
            for key, method in distinct.items()
            if key not in self.failures and self.recall(key) is None
        ]

    def _remember(self, name: str, arrays: Mapping[str, Array]) -> Mapping[str, Array]:
        return self._memory.put(name, arrays, sum(array.nbytes for array in arrays.values()))


def gallery_arrays(gallery: Gallery) -> dict[str, Array]:
    """What a shelf keeps of a gallery."""
    offsets = {} if gallery.offsets is None else {"offsets": gallery.offsets}
    return {"rows": gallery.rows, **offsets}


def gallery_from(arrays: Mapping[str, Array]) -> Gallery:
    """The gallery of ``gallery_arrays``."""
    return Gallery(arrays["rows"], arrays.get("offsets"))


def _packed(
    method: Method, paths: Sequence[str], digests: Sequence[bytes], harvest: Harvest
) -> dict[str, Array]:
    if failure := harvest.failures.get(method.feature_key):
        raise failure
    by_digest = harvest.features.pop(method.feature_key)
    features = [by_digest[digest] for digest in digests]
    # The odd one out is the image to name, so compare with a feature of the median length.
    usual = sorted(features, key=lambda feature: feature.shape[-1])[len(features) // 2]
    for path, feature in zip(paths, features, strict=True):
        if cause := shape_mismatch(feature, usual):
            raise method_failure(method, path, cause)
    return gallery_arrays(Gallery.of(features))
