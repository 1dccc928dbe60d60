"""Where pictures come from: folders, archives, built-in collections and downloads."""

from cbir.datasets.dataset import Dataset
from cbir.datasets.library import (
    add_dataset,
    find_listed,
    list_datasets,
    open_dataset,
    open_listed,
    remove_dataset,
)
from cbir.datasets.names import readable
from cbir.datasets.records import Entry
from cbir.datasets.walk import Listing, Skipped, walk

__all__ = [
    "Dataset",
    "Entry",
    "Listing",
    "Skipped",
    "add_dataset",
    "find_listed",
    "list_datasets",
    "open_dataset",
    "open_listed",
    "readable",
    "remove_dataset",
    "walk",
]
