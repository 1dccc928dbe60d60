"""A dataset is a folder of pictures and a way to label them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cbir.progress import Progress, silent


@dataclass(frozen=True)
class Dataset:
    """Pictures under ``root``, which is resolved."""

    name: str
    root: Path

    def labels(self, paths: Sequence[str]) -> list[str | None]:
        """The class of each relative path, or None where it has none."""
        return [path.rpartition("/")[0] or None for path in paths]


def open_dataset(source: str | os.PathLike[str] | Dataset, progress: Progress = silent) -> Dataset:
    """A folder, an archive, a built-in name or the name of an added dataset."""
    if isinstance(source, Dataset):
        return source
    root = Path(source).resolve()
    return Dataset(root.name, root)
