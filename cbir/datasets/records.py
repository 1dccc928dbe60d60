"""The list of added datasets: a folder each in the data folder, so that none can harm another."""

import contextlib
import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from cbir.errors import CbirError
from cbir.files import replace_file
from cbir.folders import data_folder

FORMAT = 1
Kind: TypeAlias = Literal["built-in", "folder", "archive", "dropped", "download"]

_RECORD = "dataset.json"


@dataclass(frozen=True)
class Entry:
    """A dataset on the list. ``key`` is safe in a URL; ``name`` is the user's own text."""

    key: str
    name: str
    kind: Kind
    source: Path | None = None
    """The folder or archive; None for a built-in collection."""
    description: str = ""


def home(key: str) -> Path:
    """Where a dataset's record, attached labels and dropped or downloaded files are kept."""
    return data_folder() / "datasets" / key


def key_for(name: str, identity: str | Path) -> str:
    """A key that hints at ``name`` and is particular to ``identity``."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    hint = "-".join(re.findall(r"[a-z0-9]+", letters))[:32].rstrip("-") or "dataset"
    return f"{hint}-{hashlib.sha256(os.fsencode(identity)).hexdigest()[:8]}"


def added_entries() -> list[Entry]:
    """Every record that can be read, by name."""
    entries = []
    for file in home("").glob(f"*/{_RECORD}"):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads(file.read_bytes())
            source = file.parent / record["source"]
            entries.append(Entry(file.parent.name, str(record["name"]), record["kind"], source))
    return sorted(entries, key=lambda entry: (entry.name.casefold(), entry.key))


def save_entry(entry: Entry) -> None:
    """Write a record. Files kept beside it are named relatively, so the data folder may move."""
    source, folder = entry.source or Path(), home(entry.key)
    if source.is_relative_to(folder):
        source = source.relative_to(folder)
    record = {"format": FORMAT, "name": entry.name, "kind": entry.kind, "source": str(source)}
    write_atomically(folder / _RECORD, json.dumps(record, indent=2).encode())


def write_atomically(file: Path, content: bytes) -> None:
    """Replace a file of the data folder whole or not at all."""
    with saving():
        replace_file(file, [content])


@contextlib.contextmanager
def saving() -> Iterator[None]:
    """Turn a failure to write in the data folder into a message."""
    try:
        yield
    except OSError as error:
        raise CbirError(
            f"Cannot save in {data_folder()}: {(error.strerror or str(error)).lower()}. "
            "Free some space, or set CBIR_DATA_DIR to a writable folder."
        ) from error
