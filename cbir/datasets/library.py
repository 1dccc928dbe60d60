"""The datasets that the user has: listing, opening, adding and removing them."""

import difflib
import os
import shutil
from dataclasses import replace
from pathlib import Path

from cbir.datasets.archives import archive_stem, forget_unpacked, unpacked
from cbir.datasets.dataset import Dataset
from cbir.datasets.names import existing_path, readable, required_path
from cbir.datasets.records import Entry, Kind, added_entries, home, key_for, save_entry, saving
from cbir.datasets.walk import walk
from cbir.errors import CbirError
from cbir.progress import Progress, silent


def list_datasets() -> list[Entry]:
    """The built-in collections, whose keys are their names, then the added datasets."""
    from cbir.datasets.builtin import BUILT_IN

    built_in = [Entry(name, name, "built-in", None, about) for name, about in BUILT_IN.items()]
    return built_in + added_entries()


def find_listed(key: str) -> Entry:
    """The entry with this key. The key is only ever compared, so it may come from a link."""
    for entry in list_datasets():
        if entry.key == key:
            return entry
    raise CbirError("That dataset is not on the list. Add it on the Datasets page.")


def open_listed(key: str, progress: Progress = silent) -> Dataset:
    """A dataset on the list, and nothing else; built or unpacked now if need be."""
    return _open(find_listed(key), progress)


def open_dataset(source: str | os.PathLike[str] | Dataset, progress: Progress = silent) -> Dataset:
    """A folder, an archive, a built-in name, or the name or key of an added dataset.

    A folder or archive that exists wins over a name.
    """
    if isinstance(source, Dataset):
        return source
    if path := existing_path(source):
        return _open(_entry_for(path), progress)
    wanted, entries = os.fspath(source), list_datasets()
    for entry in entries:
        if wanted in (entry.key, entry.name):
            return _open(entry, progress)
    names = [entry.name for entry in entries]
    close = difflib.get_close_matches(wanted[:80], names, 1)
    hint = f"Did you mean {close[0]}?" if close else f"The datasets are: {', '.join(names)}."
    raise CbirError(f"There is no folder, archive or dataset “{readable(wanted)[:300]}”. {hint}")


def add_dataset(source: str | os.PathLike[str], progress: Progress = silent) -> Entry:
    """Put a folder or an archive on the list; one that is already there keeps its entry."""
    entry = _entry_for(required_path(source))
    return entry if entry in added_entries() else enlist(entry, progress)


def enlist(entry: Entry, progress: Progress = silent) -> Entry:
    """Save a new entry under a name of its own, once its source has proved to hold pictures."""
    if not walk(_open(entry, progress).root).paths:
        raise CbirError(f"There are no pictures in “{entry.name}”.")
    entry = replace(entry, name=_unused_name(entry.name))
    save_entry(entry)
    return entry


def remove_dataset(key: str) -> None:
    """Take a dataset off the list, with the copies made for it. The user's files stay."""
    entry = find_listed(key)
    if entry.source is None:
        raise CbirError("A built-in collection cannot be removed.")
    discard(entry)


def discard(entry: Entry) -> None:
    """Delete everything that was stored for an entry, listed or not."""
    if entry.source is not None:
        forget_unpacked(entry.source)
    if home(entry.key).exists():
        with saving():
            shutil.rmtree(home(entry.key))


def _unused_name(name: str) -> str:
    taken = {entry.name for entry in list_datasets()}
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 2))
    return name if name not in taken else next(n for n in numbered if n not in taken)


def _entry_for(path: Path) -> Entry:
    for entry in added_entries():
        if entry.source is not None and entry.source.resolve() == path:
            return entry
    kind: Kind = "folder" if path.is_dir() else "archive"
    name = readable((path.name if kind == "folder" else archive_stem(path.name)) or str(path))
    return Entry(key_for(name, path), name, kind, path)


def _open(entry: Entry, progress: Progress) -> Dataset:
    if entry.source is None:
        from cbir.datasets.builtin import build_collection

        root = build_collection(entry.key, progress)
    elif os.path.isdir(entry.source):  # noqa: PTH112
        root = entry.source
    elif os.path.exists(entry.source):  # noqa: PTH110
        root = unpacked(entry.source, progress)
    else:
        raise CbirError(
            f"{readable(str(entry.source))} is no longer there. Connect its drive, or remove the "
            "dataset on the Datasets page and add it from where it is now."
        )
    return Dataset(entry.name, root.resolve(), entry.key)
