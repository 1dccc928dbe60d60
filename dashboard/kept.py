"""What is too large for a URL, kept on disk under a key that the URL holds.

A key is the hash of its content, so a link always means the same thing and tabs never clash.
"""

import contextlib
import hashlib
import io
import re

from PIL import Image

from cbir.arrays import Pixels, as_pixels
from cbir.datasets.records import write_atomically
from cbir.folders import data_folder

_KEY_LENGTH = 16


def keep(content: bytes, kind: str) -> str:
    """Save ``content`` among the files of its ``kind``, such as ``png``, and return its key."""
    key = _key(content)
    if recall(key, kind) is None:
        write_atomically(data_folder() / "views" / f"{key}.{kind}", content)
    return key


def recall(key: str, kind: str) -> bytes | None:
    """What ``keep`` saved, if it is there and whole. ``key`` may come from a link."""
    if re.fullmatch(f"[0-9a-f]{{{_KEY_LENGTH}}}", key):
        with contextlib.suppress(OSError):
            content = (data_folder() / "views" / f"{key}.{kind}").read_bytes()
            return content if _key(content) == key else None
    return None


def keep_picture(pixels: Pixels) -> str:
    """Save a picture without loss, and return its key."""
    buffer = io.BytesIO()
    Image.fromarray(as_pixels(pixels)).save(buffer, "PNG", compress_level=1)
    return keep(buffer.getvalue(), "png")


def _key(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_KEY_LENGTH]
