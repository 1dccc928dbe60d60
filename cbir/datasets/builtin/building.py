"""Painting a built-in collection into the cache folder."""

import contextlib
import functools
import io
import tempfile
from pathlib import Path

from PIL import Image

from cbir.datasets.builtin.recipes import Recipe, recipe
from cbir.errors import CbirError
from cbir.files import replace_file
from cbir.folders import cache_folder
from cbir.progress import Progress, silent


def build_collection(name: str, progress: Progress = silent) -> Path:
    """The collection's folder, after painting whichever of its pictures are missing or cut short.

    A picture appears whole or not at all, and always with the same bytes. So there is no lock:
    processes may build at once, and the next call finishes the work of one that was killed.
    """
    collection = recipe(name)
    with contextlib.suppress(OSError):
        return _complete(collection, cache_folder(), progress)
    try:
        return _complete(collection, Path(_spare_folder().name), progress)
    except OSError as error:
        raise CbirError(
            f"The {name} collection cannot be written to {cache_folder()} ({error.strerror}). "
            "Free some space, or set CBIR_CACHE_DIR to a folder that you can write to."
        ) from error


@functools.cache
def _spare_folder() -> "tempfile.TemporaryDirectory[str]":
    """Stands in for a full or read-only cache folder until the process ends."""
    return tempfile.TemporaryDirectory(prefix="cbir-", ignore_cleanup_errors=True)


def _complete(collection: Recipe, folder: Path, progress: Progress) -> Path:
    root = folder / "collections" / collection.version / collection.name
    missing = [path for path in collection.pictures if not _is_whole(root / path)]
    for done, path in enumerate(missing):
        progress(f"Making the {collection.name} collection", done, len(missing))
        if not _is_whole(root / path):
            _paint(collection, path, root)
    return root.resolve()


def _is_whole(file: Path) -> bool:
    try:
        content = file.read_bytes()
    except OSError:
        return False
    return content.startswith(b"\xff\xd8") and content.endswith(b"\xff\xd9")


def _paint(collection: Recipe, path: str, root: Path) -> None:
    jpeg = io.BytesIO()
    Image.fromarray(collection.picture(path).paint()).save(jpeg, "JPEG", quality=92, subsampling=0)
    replace_file(root / path, [jpeg.getvalue()], draft_folder=root.parent)
