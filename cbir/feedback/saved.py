"""Marks as a JSON file that outlives renames, and opens on any copy of the data.

``pictures`` gives the content hash of every path that the query and the rounds name. A picture is
found by its hash, so a mark follows a renamed file and never passes to other content.
"""

import json
import math
from dataclasses import dataclass
from typing import Any

from cbir.errors import CbirError
from cbir.feedback.marks import Marks
from cbir.feedback.rounds import History, Round
from cbir.indexing.collection import Collection
from cbir.indexing.keys import DIGEST_BYTES

KIND = "cbir-lab marks"
FORMAT = 1
MAX_BYTES = 8 << 20
MAX_PICTURES = 10_000


@dataclass(frozen=True)
class Saved:
    """What a file holds, in the numbers of the collection that it was read for."""

    history: History
    query: int | None
    """None for a query from outside the collection, or one that is no longer in it."""
    missing: tuple[str, ...]
    """The paths whose pictures are not in the collection; their marks are left out."""


def encode_marks(collection: Collection, history: History, query: int | None = None) -> bytes:
    """The file's content."""
    paths = collection.paths
    named = history.draft.marked.union(*(entry.marks.marked for entry in history.rounds))

    def written(marks: Marks) -> dict[str, Any]:
        return {
            "relevant": sorted(paths[image] for image in marks.relevant),
            "irrelevant": sorted(paths[image] for image in marks.irrelevant),
        }

    record = {
        "kind": KIND,
        "format": FORMAT,
        "dataset": collection.dataset.name,
        "query": None if query is None else paths[query],
        "marks": written(history.draft),
        "rounds": [written(r.marks) | {"weights": dict(r.weights)} for r in history.rounds],
        "pictures": {
            paths[image]: collection.digest(image).hex()
            for image in sorted(named if query is None else named | {query})
        },
    }
    return json.dumps(record, indent=1).encode()


def decode_marks(collection: Collection, content: bytes) -> Saved:
    """The marks of a file that ``encode_marks`` made; ``CbirError`` for any other file."""
    if len(content) > MAX_BYTES:
        raise CbirError(f"A file of marks is at most {MAX_BYTES >> 20} MB; this is not one.")
    try:
        record = json.loads(content)
        if record["kind"] != KIND:
            raise ValueError(record["kind"])
        if record["format"] > FORMAT:
            raise CbirError("These marks were saved by a newer CBIR Lab. Upgrade to open them.")
        if len(record["pictures"]) > MAX_PICTURES:
            raise CbirError(f"A file of marks names at most {MAX_PICTURES:,} pictures.")
        return _saved(collection, record)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as e:
        raise CbirError("This is not a file of marks saved by CBIR Lab, or it is damaged.") from e


def _saved(collection: Collection, record: dict[str, Any]) -> Saved:
    found = {path: _find(collection, path, text) for path, text in record["pictures"].items()}

    def images(paths: list[str]) -> list[int]:
        return [image for path in paths if (image := found[path]) is not None]

    def marks(written: dict[str, Any]) -> Marks:
        return Marks.of(images(written["relevant"]), images(written["irrelevant"]))

    rounds = tuple(Round(marks(entry), _weights(entry["weights"])) for entry in record["rounds"])
    missing = tuple(path for path, image in found.items() if image is None)
    return Saved(History(rounds, marks(record["marks"])), found.get(record["query"]), missing)


def _find(collection: Collection, path: str, text: str) -> int | None:
    digest, image = bytes.fromhex(text), collection.numbers.get(path)
    if len(digest) != DIGEST_BYTES:
        raise ValueError(text)
    if image is not None and collection.digest(image) == digest:
        return image
    return next(iter(collection.with_digest(digest)), None)


def _weights(written: dict[str, Any]) -> tuple[tuple[str, float], ...]:
    weights = tuple((spec, float(weight)) for spec, weight in written.items())
    if not all(0 <= weight < math.inf for _, weight in weights):
        raise ValueError(weights)
    return weights
