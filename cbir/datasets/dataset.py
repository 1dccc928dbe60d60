"""A dataset is a folder of pictures and a way to label them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cbir.datasets.labelling import Labelling, labelling
from cbir.datasets.records import home, saving, write_atomically
from cbir.datasets.tables import read_table
from cbir.datasets.walk import walk
from cbir.errors import CbirError

_ATTACHED = "labels.csv"


@dataclass(frozen=True)
class Dataset:
    """Pictures under ``root``, which is resolved."""

    name: str
    root: Path
    key: str | None = None
    """Its key on the list of datasets, whether or not it has been added."""

    @property
    def attached_labels(self) -> Path | None:
        """The stored copy of the table given to ``attach_labels``, if there is one."""
        table = home(self.key) / _ATTACHED if self.key else None
        return table if table and os.path.isfile(table) else None  # noqa: PTH113

    def labels(self, paths: Sequence[str]) -> list[str | None]:
        """The class of each of the dataset's relative paths, or None where it has none."""
        return self.labelling(paths).labels

    def labelling(self, paths: Sequence[str]) -> Labelling:
        """``labels``, with their source and the rows that match no picture."""
        return labelling(self.root, paths, self.attached_labels)

    def attach_labels(self, table: bytes) -> None:
        """Label by a CSV of file and class from now on; one that does not fit changes nothing."""
        if self.key is None:
            raise CbirError("Labels can be attached only to a dataset from open_dataset.")
        read_table(table, walk(self.root).paths)
        write_atomically(home(self.key) / _ATTACHED, table)

    def detach_labels(self) -> None:
        """Go back to the labels that the folder itself gives."""
        if table := self.attached_labels:
            with saving():
                table.unlink(missing_ok=True)
