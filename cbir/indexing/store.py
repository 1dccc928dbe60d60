"""The feature cache: checksummed bytes under text keys, in diskcache.

Nothing depends on it for a right answer. A damaged entry is a miss, a damaged database is
replaced, and with a full or read-only folder the work goes on in memory.
"""

import contextlib
import functools
import logging
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import diskcache
import numpy as np
from diskcache.core import DBNAME, MODE_BINARY, MODE_RAW

from cbir.arrays import Array
from cbir.folders import cache_folder
from cbir.indexing.codec import decode_arrays, encode_arrays

Result = TypeVar("Result")

_CHECKSUM_BYTES = 4
_UNUSABLE_FOLDER = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}
_log = logging.getLogger("cbir")


class _BytesOnlyDisk(diskcache.Disk):  # type: ignore[misc]
    """diskcache unpickles any row that says it is a pickle; this reads such a row as a miss."""

    def get(self, key: Any, raw: bool) -> Any:
        return key

    def fetch(self, mode: int, filename: Any, value: Any, read: bool) -> memoryview | None:
        # Writable buffers: a read-only array would make numba compile every scan twice.
        if mode == MODE_RAW and isinstance(value, bytes):
            return memoryview(bytearray(value))
        if mode == MODE_BINARY and isinstance(filename, str):
            return np.fromfile(Path(self._directory, filename), np.uint8).data
        return None


class Store:
    """Safe to share between threads and processes. ``problem`` says why nothing is being saved."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem: str | None = None
        self._cache: diskcache.Cache | None = None
        self._warned = False
        self._opening = threading.Lock()

    def get(self, key: str) -> memoryview | None:
        """The bytes under ``key``, if they are there and whole."""
        entry: memoryview | None = self._attempt(lambda cache: cache.get(key, retry=True))
        if entry is None:
            return None
        content = entry[:-_CHECKSUM_BYTES]
        return content if entry[-_CHECKSUM_BYTES:] == _checksum(key, content) else None

    def put(self, entries: Mapping[str, bytes], owner: str) -> None:
        """Save all of ``entries`` or none. ``owner`` groups them for ``size`` and ``clear``."""

        def write(cache: diskcache.Cache) -> None:
            with cache.transact(retry=True):
                for key, content in entries.items():
                    cache.set(key, content + _checksum(key, content), tag=owner)
            self.problem = None

        if entries:
            self._attempt(write)

    def get_arrays(self, key: str) -> dict[str, Array] | None:
        """The arrays under ``key``, if they are there and whole."""
        content = self.get(key)
        return None if content is None else decode_arrays(content)

    def put_arrays(self, key: str, arrays: Mapping[str, Array], owner: str) -> None:
        """Save named arrays."""
        self.put({key: encode_arrays(arrays)}, owner)

    def size(self, owner: str | None = None) -> int:
        """Bytes held, in all or for one owner."""

        def measure(cache: diskcache.Cache) -> int:
            if owner is None:
                return int(cache.volume())
            total = "SELECT TOTAL(size) + TOTAL(LENGTH(value)) FROM Cache WHERE tag = ?"
            with contextlib.closing(sqlite3.connect(self.folder / DBNAME)) as database:
                return int(database.execute(total, (owner,)).fetchone()[0])

        return self._attempt(measure) or 0

    def clear(self, owner: str | None = None) -> None:
        """Forget everything, or what one owner saved."""
        if owner is None:
            self._attempt(lambda cache: cache.clear(retry=True))
        else:
            self._attempt(lambda cache: cache.evict(owner, retry=True))

    def _attempt(self, action: Callable[[diskcache.Cache], Result]) -> Result | None:
        for _ in range(2):
            cache = None
            try:
                cache = self._opened()
                return action(cache)
            except (OSError, diskcache.Timeout) as error:
                self._report(error)
                break
            # A damaged database can hold anything, so diskcache can raise anything.
            except (sqlite3.Error, ValueError, TypeError, LookupError, AssertionError) as error:
                if _is_folder_fault(error):
                    self._report(error)
                    break
                self._discard(cache)
        return None

    def _opened(self) -> diskcache.Cache:
        with self._opening:
            if self._cache is None:
                self._cache = diskcache.Cache(
                    self.folder,
                    disk=_BytesOnlyDisk,
                    eviction_policy="none",
                    cull_limit=0,
                    tag_index=True,
                    sqlite_mmap_size=0,  # a mapped file that is cut short kills the process
                    sqlite_synchronous=0,  # whatever a power cut damages is made again
                )
            return self._cache

    def _discard(self, damaged: diskcache.Cache | None) -> None:
        with self._opening:
            if self._cache is damaged:
                if damaged is not None:
                    damaged.close()
                self._cache = None
                shutil.rmtree(self.folder, ignore_errors=True)

    def _report(self, error: Exception) -> None:
        self.problem = (
            f"The cache in {self.folder} cannot be used ({error}), so features are extracted "
            "afresh each time. Free some space, or set CBIR_CACHE_DIR to a writable folder."
        )
        if not self._warned:
            self._warned = True
            _log.warning("%s", self.problem)


def open_store() -> Store:
    """The store in the user's cache folder."""
    return _store_in(cache_folder() / "features")


_store_in = functools.lru_cache(maxsize=8)(Store)


def _checksum(key: str, content: bytes | memoryview) -> bytes:
    # The key is summed too, so a row that a damaged index points to wrongly is a miss.
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(_CHECKSUM_BYTES, "little")


def _is_folder_fault(error: BaseException | None) -> bool:
    # A failed write makes diskcache's rollback fail in turn, which hides the first error.
    while error is not None:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNUSABLE_FOLDER:
            return True
        error = error.__context__
    return False
