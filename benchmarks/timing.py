"""The unit of every benchmark: one plain decode of a photo, measured in the same run."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image


def real_data() -> Path:
    """The folder that holds corel900 and flowers500."""
    if not (folder := os.environ.get("CBIR_TEST_DATA")):
        sys.exit("Set CBIR_TEST_DATA to the folder that holds corel900.")
    return Path(folder).resolve()


def corel_files() -> list[Path]:
    return sorted((real_data() / "corel900").glob("*/*.jpg"))


def best_time(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The shortest of several runs, in seconds. ``time.thread_time`` measures one core."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def decode_time(files: Sequence[Path] | None = None) -> float:
    """Seconds for one full decode of one of ``files``, by default corel900's."""
    chosen = files or corel_files()

    def decode_all() -> None:
        for file in chosen:
            np.asarray(Image.open(file).convert("RGB"))

    return best_time(decode_all, clock=time.thread_time) / len(chosen)


def bare_walk(folder: Path | str) -> None:
    """The least that noticing a changed file can cost."""
    for entry in os.scandir(folder):
        if entry.is_dir():
            bare_walk(entry.path)
        else:
            entry.stat()
