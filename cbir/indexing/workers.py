"""Where extraction runs: threads on this machine, or a Dask cluster."""

import contextlib
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from cbir.errors import CbirError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 256
_CONNECT_SECONDS = 10


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    """``count`` threads (by default one a core), or the cluster whose scheduler is at ``dask``."""

    count: int | None = None
    dask: str | None = None

    def __post_init__(self) -> None:
        if self.count is not None and not 1 <= self.count <= MAX_WORKERS:
            raise CbirError(f"workers must be from 1 to {MAX_WORKERS}, not {self.count}.")

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result]:
        """Results in order. Items are drawn only a little ahead, so memory stays bounded."""
        pending: deque[Future[Result]] = deque()
        with self._executor() as (executor, width):
            try:
                for item in items:
                    pending.append(executor.submit(work, item))
                    if len(pending) > 2 * width:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                for future in pending:
                    future.cancel()

    @contextlib.contextmanager
    def _executor(self) -> Iterator[tuple[Executor, int]]:
        if self.dask is not None:
            with _cluster(self.dask) as executor_and_width:
                yield executor_and_width
        else:
            # Threads suffice: Pillow and every kernel release the GIL.
            count = self.count or core_count()
            with ThreadPoolExecutor(count, "cbir-extract") as executor:
                yield executor, count


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        import distributed
    except ImportError as error:
        raise CbirError('Dask needs the cluster extra: pip install ".[cluster]"') from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CbirError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            raise CbirError(f"The Dask scheduler at {address} has no workers.") from error
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (distributed.KilledWorker, OSError) as error:
            raise CbirError(
                f"The Dask cluster failed ({error}). What is done is kept; run the command again."
            ) from error
