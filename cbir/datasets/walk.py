"""Listing the picture files under a folder."""

import os
from collections import Counter, deque
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cbir.arrays import Array
from cbir.datasets.names import is_hidden, readable
from cbir.errors import CbirError
from cbir.folders import cache_folder
from cbir.images import is_picture
from cbir.images.files import UNKNOWN_FORMAT

MAX_FILES = 1_000_000
MAX_DEPTH = 64

PICTURE_ENDINGS = frozenset(
    {"jpg", "jpeg", "jpe", "jfif", "mpo", "png", "gif", "webp", "tif", "tiff", "bmp"}
    | {"heic", "heif", "hif", "avif", "jp2", "j2k", "pbm", "pgm", "ppm", "pnm"}
)
# Raw files begin as TIFFs do, but only a preview of them would be read.
_RAW_ENDINGS = frozenset({"arw", "cr2", "cr3", "dng", "nef", "orf", "pef", "raf", "rw2", "srw"})
# Nobody takes these for pictures, so they are not worth reporting.
_SIDECAR_ENDINGS = frozenset(
    {"aae", "csv", "db", "html", "ini", "json", "md", "tsv", "txt", "xlsx", "xml", "xmp", "yaml"}
)
# Opening every one of 100,000 annotation files would slow each reopening several times.
_FILES_OPENED_PER_ENDING = 200
_LATEST_NS = 2**63 - 1


@dataclass(frozen=True)
class Skipped:
    """A file that is not in the collection, and why."""

    path: str
    reason: str


@dataclass(frozen=True, eq=False)
class Listing:
    """Candidate pictures, in any order that repeats while the folder is unchanged."""

    paths: list[str]
    """Relative to the root, with forward slashes."""
    stamps: Array
    """int64 of shape (n, 3): size, and the times of modification and of change in ns."""
    skipped: list[Skipped]


def walk(root: Path) -> Listing:
    """Every file under ``root`` that may be a picture. Links are followed to each folder once."""
    try:
        return _Walker(root).listing()
    except OSError as error:
        raise CbirError(
            f"The folder {readable(str(root))} cannot be read: {_reason(error)}. "
            "If it is on another drive, connect that."
        ) from error


class _Walker:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.paths: list[str] = []
        self.stamps: list[int] = []
        self.skipped: list[Skipped] = []
        self.folders: deque[str] = deque()
        self.entries = 0
        self.opened: Counter[str] = Counter()
        self.endings_with_pictures: set[str] = set()
        # Entering a folder above the root, or the cache, would bring in pictures from elsewhere.
        outside = filter(os.path.exists, [*root.parents, cache_folder()])
        self.visited = {_identity(folder) for folder in outside}

    def listing(self) -> Listing:
        self.visited.add(_identity(self.root))
        self._scan("")
        while self.folders:
            folder = self.folders.popleft()
            try:
                self._enter(folder)
            except OSError as error:
                self.skipped.append(Skipped(folder, _reason(error)))
        try:
            stamps = np.array(self.stamps, np.int64)
        except OverflowError:  # a date before 1678 or after 2262
            stamps = np.array([value % _LATEST_NS for value in self.stamps], np.int64)
        return Listing(self.paths, stamps.reshape(-1, 3), self.skipped)

    def _enter(self, folder: str) -> None:
        identity = _identity(self.root / folder)
        if identity in self.visited:
            if (self.root / folder).is_symlink():
                self.skipped.append(Skipped(folder, "a link that loops or repeats a folder"))
        elif folder.count("/") > MAX_DEPTH:
            self.skipped.append(Skipped(folder, f"the limit is {MAX_DEPTH} folders deep"))
        else:
            self.visited.add(identity)
            self._scan(folder)

    def _scan(self, folder: str) -> None:
        paths, stamps = self.paths, self.stamps
        with os.scandir(self.root / folder) as entries:
            for self.entries, entry in enumerate(entries, self.entries + 1):  # noqa: B020
                if self.entries > MAX_FILES:
                    raise CbirError(
                        f"{readable(str(self.root))} holds more than {MAX_FILES:,} files, "
                        "which is the limit. Choose a folder inside it."
                    )
                name = entry.name
                if is_hidden(name):
                    continue
                try:
                    if not entry.is_file():
                        self._not_a_file(entry, folder + name)
                    elif name.rpartition(".")[2].lower() in PICTURE_ENDINGS or self._is_misnamed(
                        entry, folder + name
                    ):
                        status = entry.stat()
                        paths.append(folder + name)
                        stamps += status.st_size, status.st_mtime_ns, status.st_ctime_ns
                except OSError as error:
                    self.skipped.append(Skipped(folder + name, _reason(error)))

    def _not_a_file(self, entry: os.DirEntry[str], path: str) -> None:
        if not entry.is_dir():
            reason = "a link to no file" if entry.is_symlink() else "it is not a regular file"
            self.skipped.append(Skipped(path, reason))
        elif entry.is_symlink():
            self.folders.append(f"{path}/")  # last, so that a folder is known by its own name
        else:
            self.folders.appendleft(f"{path}/")

    def _is_misnamed(self, entry: os.DirEntry[str], path: str) -> bool:
        _, dot, ending = entry.name.lower().rpartition(".")
        ending = ending if dot else ""
        if ending in _RAW_ENDINGS:
            self.skipped.append(Skipped(path, "a camera's raw file; export it as JPEG or TIFF"))
            return False
        self.opened[ending] += 1
        if self.opened[ending] > _FILES_OPENED_PER_ENDING:
            found = ending in self.endings_with_pictures
        elif found := is_picture(entry.path):
            self.endings_with_pictures.add(ending)
        if not found and ending not in _SIDECAR_ENDINGS:
            self.skipped.append(Skipped(path, UNKNOWN_FORMAT))
        return found


def _identity(folder: Path) -> tuple[int, int] | Path:
    status = folder.stat()
    # Some network drives number every folder 0.
    return (status.st_dev, status.st_ino) if status.st_ino else folder.resolve()


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
