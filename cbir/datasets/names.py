"""Names and paths as people type them, and as a page can show them."""

import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from cbir.errors import CbirError

_HIDDEN = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})
# Windows allows these in names; the other surrogates stand for bytes.
_HALF_CHARACTERS = re.compile(r"[\ud800-\udc7f\udd00-\udfff]")
_QUOTES = "\"'“”‘’"


def readable(name: str) -> str:
    r"""A name that can be printed or sent: bytes that are not UTF-8 appear as ``\xe9``."""
    encoded = _HALF_CHARACTERS.sub("\ufffd", name).encode(errors="surrogateescape")
    return unicodedata.normalize("NFC", encoded.decode(errors="backslashreplace"))


def is_hidden(name: str) -> bool:
    """Whether a file manager would hide this file or folder."""
    return name[0] == "." or name in _HIDDEN


def existing_path(typed: str | os.PathLike[str]) -> Path | None:
    """What a typed or pasted path names: with ``~``, quotes, escaped spaces or as a file URL."""
    text = os.fspath(typed)
    bare = text.strip().strip(_QUOTES)
    if not bare:
        return None
    spellings = [text, text.strip(), bare, re.sub(r"\\(.)", r"\1", bare)]
    if bare.startswith("file:///"):
        spellings.append(re.sub(r"^/(?=\w:)", "", unquote(urlsplit(bare).path)))
    expanded = map(os.path.expanduser, spellings)
    return next((Path(path).resolve() for path in filter(os.path.exists, expanded)), None)


def required_path(typed: str | os.PathLike[str]) -> Path:
    """``existing_path``, or an error that says what was not found."""
    if (path := existing_path(typed)) is None:
        raise CbirError(f"There is no folder or archive at “{readable(os.fspath(typed))[:300]}”.")
    return path
