"""What a zip or tar archive holds, checked against the limits before anything is written."""

import contextlib
import os
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from cbir.datasets.names import is_hidden, readable
from cbir.datasets.walk import MAX_DEPTH
from cbir.errors import CbirError
from cbir.progress import Progress

MAX_ENTRIES = 500_000
MAX_UNPACKED_BYTES = 50_000_000_000
MAX_EXPANSION = 100
"""Times its own size, for an archive that unpacks to more than ``FREE_EXPANSION_BYTES``."""
FREE_EXPANSION_BYTES = 250_000_000

_BYTES_PER_ENTRY = 4096  # what even an empty file takes on disk
_MAX_HEADER_BYTES = 1 << 20
_MAX_DIRECTORY_BYTES = MAX_ENTRIES * 256
ENTRIES_PER_REPORT = 64


class Refusal(Exception):
    """Why an archive is not unpacked."""


@dataclass(frozen=True)
class Member:
    """An entry of an archive."""

    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None
    """None for folders, symbolic links and devices, which are never created."""
    twin: str = ""
    """The earlier member that a hard link repeats."""


def member_path(name: str) -> Path | None:
    """Where a name from an archive or an upload belongs below its folder; None if it is hidden."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    if ".." in parts or (os.name == "nt" and any(PureWindowsPath(p).drive for p in parts)):
        raise CbirError(f"The name “{readable(name)[:200]}” leads outside its folder.")
    if len(parts) > MAX_DEPTH + 1:
        raise CbirError(f"A file lies more than {MAX_DEPTH} folders deep, which is the limit.")
    return None if not parts or any(map(is_hidden, parts)) else Path(*parts)


def checked(
    members: Iterator[Member], packed: int, progress: Progress
) -> tuple[list[tuple[Path, Member]], int]:
    """The files to write with their paths, and the bytes that they need."""
    files, total = [], 0
    for count, member in enumerate(members, 1):
        total += max(member.size, _BYTES_PER_ENTRY)
        _check_entries(count)
        if total > MAX_UNPACKED_BYTES:
            raise Refusal(f"it holds more than {MAX_UNPACKED_BYTES / 1e9:g} GB, the limit")
        if total > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed):
            raise Refusal(f"it unpacks to more than {MAX_EXPANSION} times its size, the limit")
        if count % ENTRIES_PER_REPORT == 0:
            progress("Checking the archive", min(total, packed), packed)
        if member.open is not None:
            files.append(member)
    return [(path, file) for file in files if (path := member_path(file.name))], total


def _check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise Refusal(f"it has more than {MAX_ENTRIES:,} entries, the limit")


@contextlib.contextmanager
def opened(archive: Path) -> Iterator[Iterator[Member]]:
    """An archive's members, whatever its ending."""
    if not archive.is_file():
        raise Refusal("it is not a regular file")
    try:
        tar = tarfile.open(archive, tarinfo=_BoundedTarInfo)  # noqa: SIM115
    except tarfile.ReadError:
        with _opened_zip(archive) as zip_file:
            yield _zip_members(zip_file)
    else:
        with tar:
            yield _tar_members(tar)


class _BoundedTarInfo(tarfile.TarInfo):
    def _proc_member(self, tar: tarfile.TarFile) -> Any:
        # tarfile reads a long name or an extended header whole, whatever size it claims.
        if self.size < 0 or (not self.isreg() and self.size > _MAX_HEADER_BYTES):
            raise Refusal("one of its headers is too long")
        return super()._proc_member(tar)  # type: ignore[misc]


def _tar_members(tar: tarfile.TarFile) -> Iterator[Member]:
    regular: dict[str, tarfile.TarInfo] = {}
    for info in tar:
        if info.isreg():
            regular[info.name] = info
        # tar stores the second of two hard links as a reference to the first.
        content = regular.get(info.linkname) if info.islnk() else info if info.isreg() else None
        opener = partial(tar.extractfile, content) if content else None
        yield Member(info.name, (content or info).size, opener, info.linkname * info.islnk())
    # tarfile takes a header that is cut short or damaged for the end.
    tar.fileobj.seek(tar.offset)
    # Reading past the padding also has the decompressor verify its checksum.
    if not tar.fileobj.read(_MAX_HEADER_BYTES).startswith(bytes(tarfile.BLOCKSIZE)):
        raise tarfile.ReadError("it ends too soon")


def _opened_zip(archive: Path) -> zipfile.ZipFile:
    with archive.open("rb") as file:
        # ZipFile parses the whole directory before it says how long that is.
        end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if not end:
        raise Refusal("it is not a complete zip or tar archive")
    entries, directory_bytes = end[4:6]
    _check_entries(entries)
    if directory_bytes > _MAX_DIRECTORY_BYTES:
        raise Refusal(f"its list of entries is over {_MAX_DIRECTORY_BYTES // 10**6} MB, the limit")
    try:
        # macOS writes UTF-8 names without the flag that says so.
        return zipfile.ZipFile(archive, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(archive)


def _zip_members(archive: zipfile.ZipFile) -> Iterator[Member]:
    for info in archive.infolist():
        if info.flag_bits & 1:
            raise Refusal("it needs a password; unpack it yourself and add the folder")
        # zipfile puts no bound on the memory that the other kinds take.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError
        is_file = not (
            info.filename.endswith(("/", "\\")) or stat.S_ISLNK(info.external_attr >> 16)
        )
        yield Member(
            info.filename, info.file_size, partial(archive.open, info) if is_file else None
        )
