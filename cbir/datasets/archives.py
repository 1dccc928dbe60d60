"""Zip and tar archives, unpacked into the cache."""

import contextlib
import gzip
import hashlib
import lzma
import os
import shutil
import tarfile
import tempfile
import threading
import time
import zipfile
import zlib
from pathlib import Path

from cbir.datasets.members import ENTRIES_PER_REPORT, Member, Refusal, checked, member_path, opened
from cbir.datasets.names import is_hidden, readable
from cbir.datasets.walk import walk
from cbir.errors import CbirError
from cbir.folders import cache_folder
from cbir.progress import Progress, silent

ARCHIVE_ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_ABANDONED_SECONDS = 24 * 3600
_DAMAGE = (
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    ValueError,
)

# A page opens its dataset at every click, so a large one is counted only once in a process.
_FILES_CHECKED_EVERY_TIME = 5_000
_large_and_checked: set[Path] = set()
_installing = threading.Lock()


def unpacked(archive: Path, progress: Progress = silent) -> Path:
    """The folder that holds an archive's files; unpacked again if either has changed."""
    try:
        status = archive.stat()
        home = _home(archive)
        version = home / f"{status.st_size}-{status.st_mtime_ns}"
        if not _is_whole(version):
            _unpack(archive, version, progress)
        return (version / "files").resolve()
    except Refusal as refusal:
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


def _home(archive: Path) -> Path:
    return cache_folder() / "archives" / hashlib.sha256(os.fsencode(archive)).hexdigest()[:16]


def _inventory(version: Path) -> bytes:
    sizes = walk(version / "files").stamps[:, 0]
    return f"{len(sizes)} {sizes.sum()}".encode()


def _is_whole(version: Path) -> bool:
    try:
        recorded = (version / "inventory").read_bytes()
        if version in _large_and_checked and (version / "files").is_dir():
            return True
        if recorded != _inventory(version):
            return False
    except (OSError, CbirError):
        return False
    if int(recorded.split()[0]) > _FILES_CHECKED_EVERY_TIME:
        _large_and_checked.add(version)
    return True


def _unpack(archive: Path, version: Path, progress: Progress) -> None:
    with opened(archive) as members:
        files, total = checked(members, archive.stat().st_size, progress)
        version.parent.mkdir(parents=True, exist_ok=True)
        if total > shutil.disk_usage(version.parent).free:
            raise Refusal(f"it needs {total / 1e9:.1f} GB in {cache_folder()}, more than is free")
        with tempfile.TemporaryDirectory(prefix=".", dir=version.parent) as scratch:
            draft = Path(scratch, "draft")
            (draft / "files").mkdir(parents=True)
            for done, (path, member) in enumerate(files):
                if done % ENTRIES_PER_REPORT == 0:
                    progress("Unpacking", done, len(files))
                _write(member, draft / "files", path)
            (draft / "inventory").write_bytes(_inventory(draft))
            _install(draft, version)
    progress("Unpacking", len(files), len(files))


def _write(member: Member, folder: Path, path: Path) -> None:
    target = folder / path
    target.parent.mkdir(parents=True, exist_ok=True)
    # Going back for it would decompress the archive again from its start.
    if (twin := member_path(member.twin)) and (folder / twin).is_file():
        if twin != path:
            shutil.copyfile(folder / twin, target)
    elif member.open is not None and (source := member.open()) is not None:
        with source, target.open("wb") as file:
            shutil.copyfileobj(source, file)


def _install(draft: Path, version: Path) -> None:
    for old in version.parent.iterdir():
        with contextlib.suppress(FileNotFoundError):  # another's draft, just finished
            is_abandoned = time.time() - old.stat().st_mtime > _ABANDONED_SECONDS
            if old != version and (is_abandoned or not is_hidden(old.name)):
                shutil.rmtree(old, ignore_errors=True)
    # Rename before looking: a copy that another has just installed may be in use.
    with _installing:
        try:
            draft.rename(version)
        except OSError:
            if not _is_whole(version):
                shutil.rmtree(version, ignore_errors=True)
                draft.rename(version)
