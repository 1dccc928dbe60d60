"""Listing and labelling 100,000 files, which every opening pays, against a bare walk."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import bare_walk, best_time
from cbir.datasets import open_dataset, walk
from cbir.datasets.labelling import _parsed
from cbir.datasets.tables import write_table

FILES = 100_000
CLASSES = 100


def measure(title: str, name: Callable[[int], str], with_table: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        paths = list(map(name, range(FILES)))
        for path in paths:
            Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, path).touch()
        if with_table:
            classes = [f"class {number % CLASSES}" for number in range(FILES)]
            Path(scratch, "labels.csv").write_bytes(write_table(paths, classes))

        def list_and_label() -> None:
            _parsed.cache_clear()
            dataset = open_dataset(scratch)
            assert len(set(dataset.labels(walk(dataset.root).paths))) == CLASSES

        bare = best_time(lambda: bare_walk(scratch), clock=time.process_time)
        ours = best_time(list_and_label, clock=time.process_time)
    print(f"{title:22} {ours * 1e3:5.0f} ms, {ours / bare:.2f}x a bare walk ({bare * 1e3:.0f} ms)")


def main() -> None:
    print("The whole of reopening may take 3x a bare walk with stat. Of that:")
    measure("classes as folders", lambda number: f"train/{number % CLASSES}/{number}.jpg", False)
    measure("flat, with labels.csv", lambda number: f"{number}.jpg", True)


if __name__ == "__main__":
    main()
