"""Where extraction runs: threads or processes on this machine, or a Dask cluster."""

import contextlib
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from cbir.errors import CbirError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 256
# One process saves what all extract, and cannot keep up with more.
_MOST_PROCESSES_UNASKED = 8
_CONNECT_SECONDS = 10

_limiting_blas = threading.Lock()


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    """``count`` workers (by default one a core), or the cluster whose scheduler is at ``dask``."""

    count: int | None = None
    dask: str | None = None

    def __post_init__(self) -> None:
        if self.count is not None and not 1 <= self.count <= MAX_WORKERS:
            raise CbirError(f"workers must be from 1 to {MAX_WORKERS}, not {self.count}.")

    def map(
        self, work: Callable[[Item], Result], items: Iterable[Item], processes: bool = False
    ) -> Generator[Result]:
        """Results in order. Items are drawn only a little ahead, so memory stays bounded.

        ``processes`` take a second to start, but then never wait for each other's GIL.
        """
        pending: deque[Future[Result]] = deque()
        with self._executor(processes) as (executor, width):
            try:
                for item in items:
                    pending.append(executor.submit(work, item))
                    if len(pending) > 2 * width:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                if not processes:  # stopping processes drops their work
                    for future in pending:
                        future.cancel()

    def _executor(self, processes: bool) -> contextlib.AbstractContextManager[tuple[Executor, int]]:
        if self.dask is not None:
            return _cluster(self.dask)
        if processes and (count := self.count or min(core_count(), _MOST_PROCESSES_UNASKED)) > 1:
            return _processes(count)
        return _threads(self.count or core_count())


@contextlib.contextmanager
def _threads(count: int) -> Iterator[tuple[Executor, int]]:
    from threadpoolctl import threadpool_limits

    with contextlib.ExitStack() as stack:
        # BLAS threads inside ours only contend. The limit is the process's, so one pool holds it.
        if _limiting_blas.acquire(blocking=False):
            stack.callback(_limiting_blas.release)
            stack.enter_context(threadpool_limits(1, "blas"))
        yield stack.enter_context(ThreadPoolExecutor(count, "cbir-worker")), count


@contextlib.contextmanager
def _processes(count: int) -> Iterator[tuple[Executor, int]]:
    # Unlike multiprocessing, loky does not run the user's script again, and can send a plugin.
    import loky

    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    executor = loky.ProcessPoolExecutor(
        count, initializer=_follow_parent, initargs=(os.getpid(),), env=one_thread
    )
    try:
        yield executor, count
    except BrokenExecutor as error:
        raise CbirError(
            "A worker process died, perhaps for lack of memory. What is done is kept; try again, "
            "or use `cbir index --workers 1`."
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl+C to the parent, and end if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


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
