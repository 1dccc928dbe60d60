"""Marks as a JSON file that outlives renames, and opens on any copy of the data.

``pictures`` gives the content hash of every path that the query and the rounds name. A picture is
found by its hash, so a mark follows a renamed file and never passes to other content.
Each round holds only what changed since the one before it.
"""

import itertools
import json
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
MAX_NAMED = 10_000
"""Pictures that any round marked, cleared since or not; each may cost a search by its hash."""


@dataclass(frozen=True)
class Saved:
    """What a file holds, in the numbers of the collection that it was read for."""

    history: History
    query: int | None
    """None for a query from outside the collection, or one that is no longer in it."""
    missing: tuple[str, ...]
    """The paths whose pictures are not in the collection; their marks are left out."""


def encode_marks(collection: Collection, history: History, query: int | None = None) -> bytes:
    """The file's content; ``CbirError`` if it would be too large to read back."""
    paths = collection.paths
    named = history.draft.marked.union(*(entry.marks.marked for entry in history.rounds))

    def listed(images: frozenset[int]) -> list[str]:
        return sorted(paths[image] for image in images)

    def gained(earlier: Marks, later: Marks) -> dict[str, Any]:
        return {
            "relevant": listed(later.relevant - earlier.relevant),
            "irrelevant": listed(later.irrelevant - earlier.irrelevant),
        }

    rounds = [
        gained(earlier.marks, later.marks)
        | {
            "cleared": listed(earlier.marks.marked - later.marks.marked),
            "weights": dict(later.weights),
        }
        for earlier, later in itertools.pairwise((Round(), *history.rounds))
    ]
    record: dict[str, Any] = {
        "kind": KIND,
        "format": FORMAT,
        "dataset": collection.dataset.name,
        "query": None if query is None else paths[query],
        "marks": gained(Marks(), history.draft),
        "rounds": rounds,
        "pictures": {
            paths[image]: collection.digest(image).hex()
            for image in sorted(named if query is None else named | {query})
        },
    }
    content = json.dumps(record, indent=1).encode()
    if excess := _excess(content, len(record["pictures"])):
        raise CbirError(f"{excess} This step would pass that: undo a round, or start over.")
    return content


def decode_marks(collection: Collection, content: bytes) -> Saved:
    """The marks of a file that ``encode_marks`` made; ``CbirError`` for any other file."""
    if excess := _excess(content):
        raise CbirError(excess)
    try:
        record = json.loads(content)
        if record["kind"] != KIND:
            raise ValueError(record["kind"])
        if record["format"] > FORMAT:
            raise CbirError("These marks were saved by a newer CBIR Lab. Upgrade to open them.")
        if excess := _excess(content, len(record["pictures"])):
            raise CbirError(excess)
        return _saved(collection, record)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as e:
        raise CbirError("This is not a file of marks saved by CBIR Lab, or it is damaged.") from e


def _excess(content: bytes, named: int = 0) -> str | None:
    """The limit that a file passes, if any: the same for writing and for reading."""
    if len(content) > MAX_BYTES:
        return f"A file of marks is at most {MAX_BYTES >> 20} MB."
    if named > MAX_NAMED:
        return f"A file of marks names at most {MAX_NAMED:,} pictures."
    return None


def _saved(collection: Collection, record: dict[str, Any]) -> Saved:
    found = {path: _find(collection, path, text) for path, text in record["pictures"].items()}

    def present(paths: list[str]) -> set[str]:
        return {path for path in paths if found[path] is not None}

    def marks(relevant: set[str], irrelevant: set[str]) -> Marks:
        return Marks.of((numbers[p] for p in relevant), (numbers[p] for p in irrelevant))

    numbers = {path: image for path, image in found.items() if image is not None}
    # Changes are replayed by path, since two copies of a picture may since have become one.
    relevant: set[str] = set()
    irrelevant: set[str] = set()
    history = History()
    for entry in record["rounds"]:
        liked, disliked, cleared = (
            present(entry[key]) for key in ("relevant", "irrelevant", "cleared")
        )
        relevant = (relevant - disliked - cleared) | liked
        irrelevant = (irrelevant - liked - cleared) | disliked
        weights = tuple((spec, float(weight)) for spec, weight in entry["weights"].items())
        history = History((*history.rounds, Round(marks(relevant, irrelevant), weights)))
    draft = marks(present(record["marks"]["relevant"]), present(record["marks"]["irrelevant"]))
    missing = tuple(path for path, image in found.items() if image is None)
    return Saved(History(history.rounds, draft), found.get(record["query"]), missing)


def _find(collection: Collection, path: str, text: str) -> int | None:
    digest, image = bytes.fromhex(text), collection.numbers.get(path)
    if len(digest) != DIGEST_BYTES:
        raise ValueError(text)
    if image is not None and collection.digest(image) == digest:
        return image
    return next(iter(collection.with_digest(digest)), None)
