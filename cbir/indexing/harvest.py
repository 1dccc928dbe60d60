"""Getting features for files: from the cache where possible, else from workers."""

import contextlib
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from cbir.arrays import Array
from cbir.errors import ImageError, MethodError
from cbir.images import read_file
from cbir.indexing.codec import encode_arrays
from cbir.indexing.extraction import Job, Outcome, run_jobs, versions_of
from cbir.indexing.keys import content_digest, feature_key, folder_owner, thumbnail_key
from cbir.indexing.store import Store
from cbir.indexing.workers import Workers
from cbir.methods.base import Method
from cbir.methods.guards import method_failure
from cbir.progress import Progress

_BATCH_FILES = 32
_BATCH_BYTES = 8 << 20
_FILES_WORTH_PROCESSES = 2_000


class Harvest:
    """One run of indexing. Each finished batch is saved, so a stopped run resumes."""

    def __init__(self, root: Path, store: Store, workers: Workers, progress: Progress) -> None:
        self.root, self.store, self.workers, self.progress = root, store, workers, progress
        self.features: dict[str, dict[bytes, Array]] = {}
        """By feature key, then by digest."""
        self.failures: dict[str, MethodError] = {}
        self.digests: dict[str, bytes] = {}
        """Of the files that were read, by path."""
        self.unreadable: dict[str, str] = {}
        """The reason, by path."""
        self.decoded = 0

    def lacking(self, digest: bytes, methods: Sequence[Method]) -> tuple[Method, ...]:
        """Those of ``methods`` that must still be extracted for this content."""
        return tuple(m for m in self._working(methods) if not self._recall(digest, m))

    def read(self, paths: Sequence[str], methods: Sequence[Method]) -> None:
        """Read each file, and extract what the cache lacks of its thumbnail and features."""
        if not paths:
            return
        submitted: deque[tuple[list[tuple[str, Job]], int]] = deque()

        def jobs() -> Iterator[list[Job]]:
            for batch, reached in self._batches(paths, methods):
                submitted.append((batch, reached))
                yield [job for _, job in batch]

        self.progress("Indexing", 0, len(paths))
        outcomes = self.workers.map(run_jobs, jobs(), len(paths) >= _FILES_WORTH_PROCESSES)
        with contextlib.closing(outcomes):
            for batch_outcomes in outcomes:
                batch, reached = submitted.popleft()
                entries: dict[str, bytes] = {}
                for (path, job), outcome in zip(batch, batch_outcomes, strict=True):
                    entries |= self._keep(path, job, outcome)
                self.store.put(entries, folder_owner(self.root))
                self.progress("Indexing", reached, len(paths))

    def _batches(
        self, paths: Sequence[str], methods: Sequence[Method]
    ) -> Iterator[tuple[list[tuple[str, Job]], int]]:
        batch: list[tuple[str, Job]] = []
        size = 0
        for count, path in enumerate(paths, 1):
            if job := self._job(path, methods):
                batch.append((path, job))
                size += len(job.content)
            if count % _BATCH_FILES == 0 or size >= _BATCH_BYTES or count == len(paths):
                yield batch, count
                batch, size = [], 0

    def _job(self, path: str, methods: Sequence[Method]) -> Job | None:
        try:
            content = read_file(self.root / path)
        except ImageError as error:
            self.digests.pop(path, None)
            self.unreadable[path] = str(error)
            return None
        digest = self.digests[path] = content_digest(content)
        needs_thumbnail = self.store.get(thumbnail_key(digest)) is None
        # Content with no thumbnail is new, and looking for each of its features would be in vain.
        lacking = self._working(methods) if needs_thumbnail else self.lacking(digest, methods)
        if not lacking and not needs_thumbnail:
            return None
        return Job(content, lacking, needs_thumbnail, versions_of(lacking))

    def _keep(self, path: str, job: Job, outcome: Outcome) -> dict[str, bytes]:
        self.decoded += 1
        if outcome.unreadable is not None:
            self.unreadable[path] = outcome.unreadable
            if outcome.worth_retrying:
                del self.digests[path]
            return {}
        digest = self.digests[path]
        entries = {} if outcome.thumbnail is None else {thumbnail_key(digest): outcome.thumbnail}
        for method, feature in zip(job.methods, outcome.features, strict=True):
            if isinstance(feature, str):
                self.failures.setdefault(method.feature_key, method_failure(method, path, feature))
            else:
                self.features.setdefault(method.feature_key, {})[digest] = feature
                entries[feature_key(digest, method)] = encode_arrays({"": feature})
        return entries

    def _working(self, methods: Sequence[Method]) -> tuple[Method, ...]:
        return tuple(method for method in methods if method.feature_key not in self.failures)

    def _recall(self, digest: bytes, method: Method) -> bool:
        known = self.features.setdefault(method.feature_key, {})
        if digest not in known and (saved := self.store.get_arrays(feature_key(digest, method))):
            known[digest] = saved[""]
        return digest in known
