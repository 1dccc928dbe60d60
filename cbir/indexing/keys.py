"""The names of things in the cache."""

import hashlib
import os
from pathlib import Path

from cbir.images import LOADER_VERSION, THUMBNAIL_SIDE
from cbir.methods.base import Method

DIGEST_BYTES = 16


def content_digest(content: bytes) -> bytes:
    """What identifies a picture, whatever its name."""
    return hashlib.sha256(content).digest()[:DIGEST_BYTES]


def folder_owner(root: Path) -> str:
    """What groups a dataset's entries."""
    return content_digest(os.fsencode(root)).hex()[:16]


def feature_key(digest: bytes, method: Method) -> str:
    """One picture's feature: by content, loader version, method version and parameters."""
    return f"{digest.hex()}/{LOADER_VERSION}/{method.feature_key}"


def thumbnail_key(digest: bytes) -> str:
    """One picture's thumbnail."""
    return f"{digest.hex()}/{LOADER_VERSION}/{THUMBNAIL_SIDE}px"


def dataset_key(owner: str, name: str) -> str:
    """Something of a whole dataset. A newer one replaces it, so changes leave no litter."""
    return f"folder/{owner}/{LOADER_VERSION}/{name}"
