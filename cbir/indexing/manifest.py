"""What each file of a folder held when it was last read, so that unchanged files are not read."""

import json
import time
from dataclasses import dataclass
from typing import Self

import numpy as np

from cbir.arrays import Array
from cbir.datasets import Listing
from cbir.indexing.codec import decode_text, encode_text
from cbir.indexing.keys import DIGEST_BYTES

# A file written twice within one tick of the file system's clock keeps its stamp (FAT's is 2 s).
_SETTLING_NS = 2_000_000_000
_DISTRUSTED = -1


@dataclass(frozen=True, eq=False)
class Manifest:
    """A listing with the digest of each file, and the reason for each that is unreadable."""

    paths: list[str]
    stamps: Array
    digests: Array
    unreadable: dict[str, str]

    @classmethod
    def empty(cls) -> Self:
        """The manifest of a folder never seen."""
        return cls([], np.empty((0, 3), np.int64), np.empty((0, DIGEST_BYTES), np.uint8), {})

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> Self:
        """The manifest of ``to_arrays``."""
        paths = decode_text(arrays["paths"]).split("\0")[: len(arrays["stamps"])]
        unreadable = json.loads(decode_text(arrays["unreadable"]))
        return cls(paths, arrays["stamps"], arrays["digests"], unreadable)

    def to_arrays(self) -> dict[str, Array]:
        """For the store."""
        return {
            "paths": encode_text("\0".join(self.paths)),
            "stamps": self.stamps,
            "digests": self.digests,
            "unreadable": encode_text(json.dumps(self.unreadable)),
        }

    def describes(self, listing: Listing) -> bool:
        """Whether nothing has changed."""
        return self.paths == listing.paths and np.array_equal(self.stamps, listing.stamps)

    def carried_to(self, listing: Listing) -> tuple[Self, list[int]]:
        """A manifest of ``listing`` with what still holds, and the positions left to ``fill``."""
        position_of = {path: position for position, path in enumerate(self.paths)}
        before = np.array([position_of.get(path, -1) for path in listing.paths], np.int64)
        same = before >= 0
        same[same] = (self.stamps[before[same]] == listing.stamps[same]).all(axis=1)
        digests = np.zeros((len(before), DIGEST_BYTES), np.uint8)
        digests[same] = self.digests[before[same]]
        kept = {self.paths[position] for position in before[same].tolist()}
        unreadable = {path: why for path, why in self.unreadable.items() if path in kept}
        stamps = listing.stamps.copy()
        stamps[(abs(stamps[:, 1:] - time.time_ns()) < _SETTLING_NS).any(axis=1)] = _DISTRUSTED
        manifest = type(self)(listing.paths, stamps, digests, unreadable)
        return manifest, np.flatnonzero(~same).tolist()

    def fill(self, position: int, digest: bytes | None, unreadable: str | None) -> None:
        """Record a file just read. One with no digest is tried again next time."""
        if digest is None:
            self.distrust(position)
        else:
            self.digests[position] = np.frombuffer(digest, np.uint8)
        if unreadable is not None:
            self.unreadable[self.paths[position]] = unreadable

    def distrust(self, position: int) -> None:
        """Have a file read again, whatever its stamp."""
        self.stamps[position] = _DISTRUSTED

    def members(self) -> tuple[list[str], Array]:
        """The readable files and their digests, ordered by digest so that names decide nothing."""
        high, low = self.digests.view(">u8").astype(np.uint64).T
        order = np.argsort(high)
        if (np.diff(high[order]) == 0).any():  # copies: only among them do names set the order
            order = np.lexsort((np.array(self.paths, object), low, high))
        if self.unreadable:
            order = order[[self.paths[i] not in self.unreadable for i in order.tolist()]]
        return [self.paths[position] for position in order.tolist()], self.digests[order]
