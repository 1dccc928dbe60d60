"""What is put to the test: a collection, and rankers of which any one may fail."""

import contextlib
import os
from collections.abc import Hashable, Iterable, Iterator
from typing import TypeAlias, TypeVar

from cbir.datasets import Dataset
from cbir.errors import Cancelled, CbirError, CollectionChanged
from cbir.indexing.collection import Collection
from cbir.indexing.index import Index
from cbir.methods import registry
from cbir.methods.base import Ranker
from cbir.progress import Progress

Source: TypeAlias = str | os.PathLike[str] | Dataset | Index | Collection
Methods: TypeAlias = str | Ranker | Iterable[str | Ranker]
Key = TypeVar("Key", bound=Hashable)


def rankers_of(methods: Methods) -> list[Ranker]:
    """One method or several, by name or as objects; each once."""
    listed = [methods] if isinstance(methods, str | Ranker) else methods
    if not (rankers := list(dict.fromkeys(map(registry.method, listed)))):
        raise CbirError("Choose at least one method.")
    return rankers


def collection_of(source: Source, rankers: Iterable[Ranker], progress: Progress) -> Collection:
    """The pictures of ``source``, with the features that ``rankers`` need; then see ``ready``."""
    parts = [part for ranker in rankers if not ranker.unavailable() for part in ranker.parts]
    if isinstance(source, Collection):
        source.load(parts, progress)
        return source
    index = source if isinstance(source, Index) else Index(source, progress=progress)
    return index.build(parts, progress)


def ready(collection: Collection, ranker: Ranker, progress: Progress) -> None:
    """Prepare one ranker for searching, or raise why it cannot be used."""
    collection.load([ranker], progress)
    if failure := collection.failure(ranker):
        raise failure


@contextlib.contextmanager
def noting_failure(failures: dict[Key, str], key: Key, name: str) -> Iterator[None]:
    """Keep the message of whatever goes wrong under ``key``, so that the others go on."""
    try:
        yield
    except (Cancelled, CollectionChanged):
        raise
    except CbirError as error:
        failures[key] = str(error)
    except Exception as error:
        failures[key] = f"{name} failed: {type(error).__name__}: {error}."
