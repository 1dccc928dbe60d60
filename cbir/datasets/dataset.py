"""A dataset is a folder of pictures and a way to label them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cbir.datasets.layouts import layout_labels


@dataclass(frozen=True)
class Dataset:
    """Pictures under ``root``, which is resolved."""

    name: str
    root: Path
    key: str | None = None
    """Its key on the list of datasets, whether or not it has been added."""

    def labels(self, paths: Sequence[str]) -> list[str | None]:
        """The class of each of the dataset's relative paths, or None where it has none."""
        return layout_labels(paths)
