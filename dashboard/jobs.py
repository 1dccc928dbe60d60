"""Long work on background threads. Jobs belong to the server, so every tab sees the same ones."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from cbir.errors import Cancelled, CbirError
from cbir.progress import Progress

# A resumed job races through what is cached, so only the recent pace predicts the rest.
_PACE_SECONDS = 10
_SECONDS_BEFORE_ESTIMATE = 1
_FINISHED_JOBS_KEPT = 256

_log = logging.getLogger("cbir")


@dataclass(frozen=True)
class Status:
    """A job at one moment."""

    state: Literal["running", "stopping", "done", "cancelled", "failed"] = "running"
    stage: str = "Starting"
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    error: str | None = None
    """Why it failed, in plain text that may hold users' names."""

    @property
    def active(self) -> bool:
        """Whether its thread is still at work."""
        return self.state in ("running", "stopping")

    @property
    def fraction(self) -> float:
        """Of the current stage, from 0 to 1."""
        return min(1, self.done / self.total) if self.total else 0

    @property
    def text(self) -> str:
        """As in "Indexing: 320 of 900, about 12 s left"."""
        if self.state == "stopping":
            return "Stopping…"
        if not self.total:
            return f"{self.stage}…"
        left = "" if self.seconds_left is None else f", about {_duration(self.seconds_left)} left"
        return f"{self.stage}: {self.done:,} of {self.total:,}{left}"


class Job:
    """Runs ``work``, which reports its progress and is stopped through that callback."""

    def __init__(
        self, work: Callable[[Progress], object], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._status = Status()
        self._clock = clock
        self._pace: deque[tuple[float, int]] = deque()
        self._stop = threading.Event()
        self._is_withdrawn = False
        self._thread = threading.Thread(target=self._run, args=[work], name="cbir-job", daemon=True)
        self._thread.start()

    @property
    def status(self) -> Status:
        """How it stands now."""
        status = self._status
        stopping = status.active and self._stop.is_set()
        return replace(status, state="stopping") if stopping else status

    def cancel(self) -> None:
        """Stop at the next report of progress. What is finished is kept."""
        self._stop.set()

    def withdraw(self) -> None:
        """Cancel, and once it has ended let it be as if it had never been started."""
        self._is_withdrawn = True
        self.cancel()

    @property
    def is_forgotten(self) -> bool:
        """Whether it was withdrawn and has ended."""
        return self._is_withdrawn and not self._status.active

    def wait(self, seconds: float | None = None) -> Status:
        """The status once the job has ended, or after ``seconds``."""
        self._thread.join(seconds)
        return self.status

    def _run(self, work: Callable[[Progress], object]) -> None:
        try:
            work(self._report)
        except Cancelled:
            self._status = replace(self._status, state="cancelled")
        except CbirError as error:
            self._status = replace(self._status, state="failed", error=str(error))
        except BaseException as error:
            _log.exception("A background job failed.")
            cause = f"Something unexpected went wrong ({type(error).__name__}: {error})."
            self._status = replace(self._status, state="failed", error=cause)
        else:
            self._status = replace(self._status, state="done")

    def _report(self, stage: str, done: int, total: int) -> None:
        now, before, pace = self._clock(), self._status, self._pace
        if (stage, total) != (before.stage, before.total) or done < before.done:
            pace.clear()
        if done:  # the wait for the first result includes compiling
            pace.append((now, done))
        while len(pace) > 2 and now - pace[1][0] > _PACE_SECONDS:
            pace.popleft()
        since, done_then = pace[0] if pace else (now, done)
        seconds_left = None
        if done > done_then and now - since >= _SECONDS_BEFORE_ESTIMATE:
            seconds_left = (total - done) * (now - since) / (done - done_then)
        self._status = Status("running", stage, done, total, seconds_left)
        if self._stop.is_set():
            raise Cancelled


_jobs: dict[Hashable, Job] = {}
_starting = threading.Lock()


def start_job(key: Hashable, work: Callable[[Progress], object]) -> Job:
    """The job that is active under ``key``, or else a new one."""
    with _starting:
        if key not in _jobs or not _jobs[key].status.active:
            finished = [old for old, job in _jobs.items() if not job.status.active]
            for old in finished[:-_FINISHED_JOBS_KEPT]:
                del _jobs[old]
            _jobs.pop(key, None)
            _jobs[key] = Job(work)
        return _jobs[key]


def find_job(key: Hashable) -> Job | None:
    """The latest job under ``key``, active or ended."""
    job = _jobs.get(key)
    return None if job is None or job.is_forgotten else job


def jobs_on(root: Path) -> dict[tuple[Hashable, ...], Job]:
    """The jobs on a dataset, oldest first: those whose key is a tuple that starts with its root."""
    with _starting:
        jobs = [(key, job) for key, job in _jobs.items() if not job.is_forgotten]
    return {key: job for key, job in jobs if isinstance(key, tuple) and key[0] == root}


def stop_jobs(root: Path) -> None:
    """Cancel the jobs on a dataset, wait for them, and forget them."""
    jobs = jobs_on(root).values()
    for job in jobs:
        job.withdraw()
    for job in jobs:
        job.wait()


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
