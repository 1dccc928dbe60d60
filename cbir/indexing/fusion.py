"""The base of searches that need a whole collection, not just a pair of features."""

from typing import TYPE_CHECKING

from cbir.arrays import Array
from cbir.methods.base import Ranker
from cbir.methods.panels import Explanation
from cbir.progress import Progress

if TYPE_CHECKING:
    from cbir.indexing.collection import Collection
    from cbir.indexing.query import Query


class Fusion(Ranker):
    """A ranker built from the methods in its ``parts``."""

    def prepare(self, collection: "Collection", progress: Progress) -> None:
        """Build what is needed beyond the parts' features, through ``collection.derived``."""

    def is_prepared(self, collection: "Collection") -> bool:
        """Whether ``prepare`` has nothing left to do."""
        return True

    def distances(self, query: "Query") -> Array:
        """To each image of the query's collection: finite, lower is closer."""
        raise NotImplementedError

    def explain(self, query: "Query", match: int) -> Explanation:
        """Why image ``match`` lies where it does."""
        raise NotImplementedError
