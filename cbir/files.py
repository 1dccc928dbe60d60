"""Writing a file whole or not at all."""

import os
import uuid
from collections.abc import Iterable
from pathlib import Path

from cbir.errors import CbirError


def replace_file(file: Path, pieces: Iterable[bytes], draft_folder: Path | None = None) -> None:
    """Write a hidden draft, by default beside ``file``, and rename it. May raise ``OSError``."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = (draft_folder or file.parent) / f".{uuid.uuid4().hex}.draft"
    try:
        with draft.open("wb") as stream:
            stream.writelines(pieces)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def write_file(file: Path, pieces: Iterable[bytes]) -> None:
    """``replace_file`` for a path that the user chose: a failure is a message that names it."""
    try:
        replace_file(file, pieces)
    except OSError as error:
        raise CbirError(f"Cannot write {file}: {error.strerror or error}.") from error
