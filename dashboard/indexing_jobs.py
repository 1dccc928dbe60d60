"""Indexing in the background: a job for each dataset and set of methods."""

from collections.abc import Iterable

from cbir.indexing.index import Index
from cbir.methods import registry
from cbir.methods.base import Ranker
from cbir.progress import Progress

from .jobs import Job, find_job, jobs_on, start_job


def start_indexing(index: Index, methods: Iterable[str | Ranker] = registry.SEVEN) -> Job:
    """Make ``methods`` ready in the background. After a cancel, this resumes."""
    rankers = list(map(registry.method, methods))

    def work(progress: Progress) -> None:
        collection = index.build(rankers, progress)
        for failure in filter(None, map(collection.failure, rankers)):
            raise failure

    return start_job((index.dataset.root, frozenset(rankers)), work)


def indexing_job(index: Index, methods: Iterable[str | Ranker] = registry.SEVEN) -> Job | None:
    """The latest job that ``start_indexing`` made for just these methods."""
    return find_job((index.dataset.root, frozenset(map(registry.method, methods))))


def indexing_jobs(index: Index) -> dict[frozenset[Ranker], Job]:
    """The latest job for each set of methods on this dataset, oldest first."""
    jobs = jobs_on(index.dataset.root).items()
    return {key[1]: job for key, job in jobs if isinstance(key[1], frozenset)}
