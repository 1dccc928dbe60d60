"""Where pictures come from: folders, archives, built-in collections and downloads."""

from cbir.datasets.dataset import Dataset, open_dataset
from cbir.datasets.walk import Listing, Skipped, walk

__all__ = ["Dataset", "Listing", "Skipped", "open_dataset", "walk"]
