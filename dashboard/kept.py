"""What is too large for a URL, kept on disk under a key that the URL holds.

A key is the hash of its content, so a link always means the same thing and tabs never clash.
"""

import contextlib
import hashlib
import io
import re
from pathlib import Path

from PIL import Image

from cbir.arrays import Pixels, as_pixels
from cbir.datasets.records import saving, write_atomically
from cbir.folders import data_folder

_KEY_LENGTH = 16


def keep(content: bytes, kind: str) -> str:
    """Save ``content`` among the files of its ``kind``, such as ``png``, and return its key."""
    key = _key(content)
    if recall(key, kind) is None:
        write_atomically(_folder() / f"{key}.{kind}", content)
    return key


def recall(key: str, kind: str) -> bytes | None:
    """What ``keep`` saved, if it is there and whole. ``key`` may come from a link."""
    if re.fullmatch(f"[0-9a-f]{{{_KEY_LENGTH}}}", key):
        with contextlib.suppress(OSError):
            content = (_folder() / f"{key}.{kind}").read_bytes()
            return content if _key(content) == key else None
    return None


def keep_picture(pixels: Pixels) -> str:
    """Save a picture without loss, and return its key."""
    buffer = io.BytesIO()
    Image.fromarray(as_pixels(pixels)).save(buffer, "PNG", compress_level=1)
    return keep(buffer.getvalue(), "png")


def forget_all() -> None:
    """Delete everything that ``keep`` saved."""
    with saving():
        for file in _folder().glob("[0-9a-f]" * _KEY_LENGTH + ".*"):
            file.unlink(missing_ok=True)


def _folder() -> Path:
    return data_folder() / "views"


def _key(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_KEY_LENGTH]
