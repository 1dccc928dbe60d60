"""Zip and tar archives, unpacked into the cache."""

import contextlib
import hashlib
import lzma
import os
import shutil
import stat
import tarfile
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from cbir.datasets.names import is_hidden, readable
from cbir.datasets.walk import MAX_DEPTH, walk
from cbir.errors import CbirError
from cbir.folders import cache_folder
from cbir.progress import Progress, silent

ARCHIVE_ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
MAX_ENTRIES = 500_000
MAX_UNPACKED_BYTES = 50_000_000_000
MAX_EXPANSION = 100
"""Times its own size, for an archive that unpacks to more than ``FREE_EXPANSION_BYTES``."""
FREE_EXPANSION_BYTES = 250_000_000

_BYTES_PER_ENTRY = 4096  # what even an empty file takes on disk
_MAX_HEADER_BYTES = 1 << 20
_MAX_DIRECTORY_BYTES = MAX_ENTRIES * 256
_ENTRIES_PER_REPORT = 64
_ABANDONED_SECONDS = 24 * 3600
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError)


class _Refusal(Exception):
    """Why an archive is not unpacked."""


@dataclass(frozen=True)
class _Member:
    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None
    """None for folders, symbolic links and devices, which are never created."""


def unpacked(archive: Path, progress: Progress = silent) -> Path:
    """The folder that holds an archive's files; unpacked again if either has changed."""
    try:
        status = archive.stat()
        home = _home(archive)
        version = home / f"{status.st_size}-{status.st_mtime_ns}"
        if not _is_whole(version):
            _unpack(archive, version, progress)
        return (version / "files").resolve()
    except _Refusal as refusal:
        cause = str(refusal)
    except (*_DAMAGE, RecursionError) as error:
        cause = f"it is damaged or incomplete ({error})"
    except NotImplementedError:
        cause = "its kind of compression cannot be read; unpack it yourself and add the folder"
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
    raise CbirError(readable(f"Cannot unpack {archive.name}: {cause}."))


def forget_unpacked(archive: Path) -> None:
    """Delete the cache's copy of an archive's files."""
    shutil.rmtree(_home(archive), ignore_errors=True)


def archive_stem(name: str) -> str:
    """A file's name without an archive's ending."""
    ending = next(filter(name.lower().endswith, ARCHIVE_ENDINGS), "")
    return name[: len(name) - len(ending)] or name


def member_path(name: str) -> Path | None:
    """Where a name from an archive or an upload belongs below its folder; None if it is hidden."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    if ".." in parts or (os.name == "nt" and any(PureWindowsPath(p).drive for p in parts)):
        raise CbirError(f"The name “{readable(name)[:200]}” leads outside its folder.")
    if len(parts) > MAX_DEPTH + 1:
        raise CbirError(f"A file lies more than {MAX_DEPTH} folders deep, which is the limit.")
    return None if not parts or any(map(is_hidden, parts)) else Path(*parts)


def _home(archive: Path) -> Path:
    return cache_folder() / "archives" / hashlib.sha256(os.fsencode(archive)).hexdigest()[:16]


def _inventory(version: Path) -> bytes:
    sizes = walk(version / "files").stamps[:, 0]
    return f"{len(sizes)} {sizes.sum()}".encode()


def _is_whole(version: Path) -> bool:
    try:
        return (version / "inventory").read_bytes() == _inventory(version)
    except (OSError, CbirError):
        return False


def _unpack(archive: Path, version: Path, progress: Progress) -> None:
    with _opened(archive) as members:
        files, total = _checked(members, archive.stat().st_size, progress)
        version.parent.mkdir(parents=True, exist_ok=True)
        if total > shutil.disk_usage(version.parent).free:
            raise _Refusal(f"it needs {total / 1e9:.1f} GB in {cache_folder()}, more than is free")
        with tempfile.TemporaryDirectory(prefix=".", dir=version.parent) as scratch:
            draft = Path(scratch, "draft")
            (draft / "files").mkdir(parents=True)
            for done, (path, member) in enumerate(files):
                if done % _ENTRIES_PER_REPORT == 0:
                    progress("Unpacking", done, len(files))
                _write(member, draft / "files" / path)
            (draft / "inventory").write_bytes(_inventory(draft))
            _install(draft, version)
    progress("Unpacking", len(files), len(files))


def _checked(
    members: Iterator[_Member], packed: int, progress: Progress
) -> tuple[list[tuple[Path, _Member]], int]:
    files, total = [], 0
    for count, member in enumerate(members, 1):
        total += max(member.size, _BYTES_PER_ENTRY)
        _check_entries(count)
        if total > MAX_UNPACKED_BYTES:
            raise _Refusal(f"it holds more than {MAX_UNPACKED_BYTES / 1e9:g} GB, the limit")
        if total > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed):
            raise _Refusal(f"it unpacks to more than {MAX_EXPANSION} times its size, the limit")
        if count % _ENTRIES_PER_REPORT == 0:
            progress("Checking the archive", min(total, packed), packed)
        if member.open is not None:
            files.append(member)
    return [(path, file) for file in files if (path := member_path(file.name))], total


def _check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise _Refusal(f"it has more than {MAX_ENTRIES:,} entries, the limit")


def _write(member: _Member, target: Path) -> None:
    if member.open is not None and (source := member.open()) is not None:
        target.parent.mkdir(parents=True, exist_ok=True)
        with source, target.open("wb") as file:
            shutil.copyfileobj(source, file)


def _install(draft: Path, version: Path) -> None:
    if _is_whole(version):  # another process was quicker
        return
    for old in version.parent.iterdir():
        if not is_hidden(old.name) or time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    try:
        draft.rename(version)
    except OSError:
        if not _is_whole(version):
            raise


@contextlib.contextmanager
def _opened(archive: Path) -> Iterator[Iterator[_Member]]:
    if not archive.is_file():
        raise _Refusal("it is not a regular file")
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
            raise _Refusal("one of its headers is too long")
        return super()._proc_member(tar)  # type: ignore[misc]


def _tar_members(tar: tarfile.TarFile) -> Iterator[_Member]:
    regular: dict[str, tarfile.TarInfo] = {}
    for info in tar:
        if info.isreg():
            regular[info.name] = info
        # tar stores the second of two hard links as a reference to the first.
        content = regular.get(info.linkname) if info.islnk() else info if info.isreg() else None
        yield _Member(
            info.name, (content or info).size, content and partial(tar.extractfile, content)
        )
    # tarfile takes a header that is cut short or damaged for the end.
    tar.fileobj.seek(tar.offset)
    if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("it ends too soon")


def _opened_zip(archive: Path) -> zipfile.ZipFile:
    with archive.open("rb") as file:
        # ZipFile parses the whole directory before it says how long that is.
        end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if not end:
        raise _Refusal("it is not a complete zip or tar archive")
    entries, directory_bytes = end[4:6]
    _check_entries(entries)
    if directory_bytes > _MAX_DIRECTORY_BYTES:
        raise _Refusal(f"its list of entries is over {_MAX_DIRECTORY_BYTES // 10**6} MB, the limit")
    try:
        # macOS writes UTF-8 names without the flag that says so.
        return zipfile.ZipFile(archive, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(archive)


def _zip_members(archive: zipfile.ZipFile) -> Iterator[_Member]:
    for info in archive.infolist():
        if info.flag_bits & 1:
            raise _Refusal("it needs a password; unpack it yourself and add the folder")
        is_file = not (
            info.filename.endswith(("/", "\\")) or stat.S_ISLNK(info.external_attr >> 16)
        )
        yield _Member(
            info.filename, info.file_size, partial(archive.open, info) if is_file else None
        )
