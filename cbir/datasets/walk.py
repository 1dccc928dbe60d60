"""Listing the picture files under a folder."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cbir.arrays import Array


@dataclass(frozen=True)
class Skipped:
    """A file that is not in the collection, and why."""

    path: str
    reason: str


@dataclass(frozen=True, eq=False)
class Listing:
    """Candidate pictures, in any order that repeats while the folder is unchanged."""

    paths: list[str]
    """Relative to the root, with forward slashes."""
    stamps: Array
    """int64 of shape (n, 3): size, and the times of modification and of change in ns."""
    skipped: list[Skipped]


def walk(root: Path) -> Listing:
    """Every file under ``root`` that may be a picture."""
    files = [p for p in root.rglob("*") if p.suffix.lower() in (".jpg", ".png")]
    stamps = [(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, files)]
    paths = [file.relative_to(root).as_posix() for file in files]
    return Listing(paths, np.array(stamps, np.int64).reshape(-1, 3), [])
