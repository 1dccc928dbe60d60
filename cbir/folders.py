"""Where CBIR Lab keeps things."""

import os
from pathlib import Path

import platformdirs

APP_NAME = "cbir-lab"


def cache_folder() -> Path:
    """What can be made again: features, thumbnails, built-in collections, unpacked archives."""
    return _folder(os.environ.get("CBIR_CACHE_DIR") or platformdirs.user_cache_dir(APP_NAME))


def data_folder() -> Path:
    """What cannot be made again: the dataset list, labels, marks, uploads and sketches."""
    return _folder(os.environ.get("CBIR_DATA_DIR") or platformdirs.user_data_dir(APP_NAME))


def _folder(text: str) -> Path:
    return Path(text).expanduser().absolute()
