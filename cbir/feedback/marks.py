"""What a user has said of the results."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cbir.errors import CbirError
from cbir.indexing.collection import Collection
from cbir.indexing.ranking import Ranking

MAX_MARKS = 1_000
"""``learned`` inverts a matrix with a row for each mark, so its time grows with their cube."""


@dataclass(frozen=True)
class Marks:
    """Image numbers marked relevant or irrelevant. ``earlier | later`` accumulates rounds."""

    relevant: frozenset[int] = frozenset()
    irrelevant: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        if len(self) > MAX_MARKS:
            raise CbirError(
                f"Feedback takes at most {MAX_MARKS:,} marks. Clear some, or start over."
            )

    @classmethod
    def of(cls, relevant: Iterable[int] = (), irrelevant: Iterable[int] = ()) -> "Marks":
        """Marks from any lists of image numbers; one in both lists is irrelevant."""
        rejected = frozenset(map(int, irrelevant))
        return cls(frozenset(map(int, relevant)) - rejected, rejected)

    @property
    def marked(self) -> frozenset[int]:
        """Every image with a mark."""
        return self.relevant | self.irrelevant

    def __or__(self, later: "Marks") -> "Marks":
        return Marks(
            self.relevant - later.irrelevant | later.relevant,
            self.irrelevant - later.relevant | later.irrelevant,
        )

    def __len__(self) -> int:
        return len(self.marked)


def papers_marks(
    collection: Collection, ranking: Ranking, label: str, earlier: Marks | None = None
) -> Marks:
    """Mark as Shih and Chen's user does: up to 10 relevant images of the top 50."""
    seen = (earlier or Marks()).marked
    top = ranking.order[:50].tolist()
    return Marks.of([i for i in top if collection.labels[i] == label and i not in seen][:10])


def top_marks(
    collection: Collection,
    ranking: Ranking,
    label: str,
    earlier: Marks | None = None,
    count: int = 20,
) -> Marks:
    """Mark the first ``count`` unmarked images as relevant or not, by their class."""
    seen = list((earlier or Marks()).marked)
    head = ranking.order[: count + len(seen)]
    top = head[~np.isin(head, seen)][:count].tolist()
    return Marks.of(
        (image for image in top if collection.labels[image] == label),
        (image for image in top if collection.labels[image] != label),
    )
