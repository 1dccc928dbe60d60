"""A bounded memory of recent results, shared between threads."""

import contextlib
import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from cbir.progress import Progress

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Drops the least recently used values once their sizes pass ``budget``."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._values: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._total = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        """The value under ``key``, if it is still held."""
        with self._lock:
            if key not in self._values:
                return None
            self._values.move_to_end(key)
            return self._values[key][0]

    def put(self, key: Hashable, value: Value, size: int = 1) -> Value:
        """Hold ``value``, and return it. The newest value stays whatever its size."""
        with self._lock:
            self._total += size - self._values.pop(key, (value, 0))[1]
            self._values[key] = (value, size)
            while self._total > self._budget and len(self._values) > 1:
                self._total -= self._values.popitem(last=False)[1][1]
        return value


@contextlib.contextmanager
def taking_turns(lock: "threading.RLock", progress: Progress) -> Iterator[None]:
    """Hold ``lock``. The wait is reported, so that it shows and can be cancelled."""
    while not lock.acquire(timeout=0.25):
        progress("Waiting for indexing that is under way", 0, 0)
    try:
        yield
    finally:
        lock.release()
