"""Datasets whose files CBIR Lab keeps itself: dropped files and downloads."""

import contextlib
import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

from cbir.datasets.archives import ARCHIVE_ENDINGS, archive_stem
from cbir.datasets.catalogue import Offer, fetch
from cbir.datasets.library import discard, enlist
from cbir.datasets.members import member_path
from cbir.datasets.names import readable
from cbir.datasets.records import Entry, added_entries, home, key_for, saving
from cbir.errors import CbirError
from cbir.progress import Progress, silent

_ARCHIVE = "archive"


def add_files(
    files: Sequence[tuple[str, bytes | memoryview]], name: str = "", progress: Progress = silent
) -> Entry:
    """Copy named files into a new dataset: pictures, perhaps with folders, or one archive."""
    archives = [file for file, _ in files if file.lower().endswith(ARCHIVE_ENDINGS)]
    is_archive = len(archives) == len(files) == 1
    if not is_archive and any("/" not in file for file in archives):
        raise CbirError("Drop an archive on its own: each archive becomes one dataset.")
    paths = [member_path(file) for file, _ in files]
    name = readable(name.strip()) or _name_for([path for path in paths if path], is_archive)
    key = key_for(name, secrets.token_hex())
    source = home(key) / "files"
    entry = Entry(key, name, "dropped", source / paths[0] if is_archive and paths[0] else source)
    with _all_or_nothing(entry):
        source.mkdir(parents=True)
        for done, (path, (_, content)) in enumerate(zip(paths, files, strict=True)):
            progress("Copying", done, len(files))
            if path is not None:
                _save(content, source / path)
        return enlist(entry, progress)


def download_key(offer: Offer) -> str:
    """The key that an offer has on the list once it is downloaded."""
    return key_for(offer.name, offer.checksum or offer.url)


def add_download(offer: Offer, progress: Progress = silent) -> Entry:
    """Download an offer and put it on the list. Clearing the cache needs no second download."""
    key = download_key(offer)
    if listed := [entry for entry in added_entries() if entry.key == key]:
        return listed[0]
    archive = home(key) / _ARCHIVE
    entry = Entry(key, offer.name, "download", archive)
    with _all_or_nothing(entry):
        fetch(offer, archive, progress)
        return enlist(entry, progress)


@contextlib.contextmanager
def _all_or_nothing(entry: Entry) -> Iterator[None]:
    try:
        with saving():
            yield
    except BaseException:
        discard(entry)
        raise


def _name_for(paths: Sequence[Path], is_archive: bool) -> str:
    tops = {path.parts[0] for path in paths}
    if len(tops) == 1 and (is_archive or len(paths[0].parts) > 1):
        return readable(archive_stem(tops.pop()))
    return "Dropped pictures"


def _save(content: bytes | memoryview, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    free, number = target, 1
    while free.exists():  # files dropped from two folders may share a name
        number += 1
        free = target.with_stem(f"{target.stem} ({number})")
    free.write_bytes(content)
