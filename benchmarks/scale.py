"""Indexing, reopening, searching and memory at 1,000, 10,000 and 100,000 images.

``python -m benchmarks.scale [COUNT]...``. Each size starts from an empty cache. That is left beside
the collection, as ``generatedCOUNT.cache``: point ``CBIR_CACHE_DIR`` at it for other benchmarks.
"""

import contextlib
import os
import resource
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cbir
from benchmarks.collections import generated_collection
from benchmarks.timing import bare_walk, best_time, decode_time
from cbir.errors import Cancelled
from cbir.feedback.learners import learner
from cbir.feedback.marks import top_marks

QUERIES = 30
MOST_FOR_ONE_WORKER = 10_000


def use_cache_of(root: Path, empty: bool = False) -> None:
    cache = root.with_suffix(".cache")
    if empty:
        shutil.rmtree(cache, ignore_errors=True)
    os.environ["CBIR_CACHE_DIR"] = str(cache)


def indexing(root: Path, workers: int, most: int) -> dict[str, float]:
    """Seconds an image, stopping after ``most`` images."""
    use_cache_of(root.with_name("warm-up"), empty=True)
    cbir.Index("teaching").build([*cbir.SEVEN, "best"])  # compile first
    use_cache_of(root, empty=True)

    def stop_in_time(stage: str, done: int, total: int) -> None:
        if most <= done < total:
            raise Cancelled

    index, start = cbir.Index(root, workers=workers), time.perf_counter()
    with contextlib.suppress(Cancelled):
        index.build(cbir.SEVEN, stop_in_time)
    return {f"index {workers}": (time.perf_counter() - start) / index.decoded}


def graph(root: Path) -> dict[str, float]:
    best, index = cbir.method("best"), cbir.Index(root)
    beyond_the_seven = best_time(lambda: index.build(best.parts), 1)
    return {"features": beyond_the_seven, "graph": best_time(lambda: index.build([best]), 1)}


def serving(root: Path) -> dict[str, float]:
    seven = [cbir.method(name) for name in cbir.SEVEN]
    times = {
        "walk": best_time(lambda: bare_walk(root), 5),
        "reopen": best_time(lambda: cbir.Index(root).build([]), 5),
        "reopen seven": best_time(lambda: cbir.Index(root).build(seven), 5),
    }
    collection = cbir.Index(root).build(seven)

    def search(image: int) -> None:
        query = collection.query(image)
        for method in seven:
            query.ranking(method).top(20)

    times["search"] = median_time(search, len(collection))
    return times | {"memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024}


def refining(root: Path) -> dict[str, float]:
    best = cbir.method("best")
    collection = cbir.Index(root).build(learner("learned").needs)
    queries = [collection.query(image) for image in sample(len(collection))]
    marks = {
        query.member: top_marks(collection, query.ranking(best), collection.labels[query.member])
        for query in queries
    }
    pixels = {query.member: query.pixels for query in queries}
    del queries
    work: dict[str, Callable[[int], object]] = {
        "best": lambda image: collection.query(image).ranking(best).top(20),
        "best outside": lambda image: collection.query(pixels[image]).ranking(best).top(20),
    }
    for name in ("learned", "proportional"):
        work[name] = lambda image, name=name: (
            learner(name).refine(collection.query(image), marks[image]).ranking.top(20)
        )
    return {name: median_time(one, len(collection)) for name, one in work.items()}


def sample(count: int) -> range:
    return range(0, count, count // QUERIES)


def median_time(work: Callable[[int], object], count: int) -> float:
    times = []
    for image in sample(count):
        start = time.perf_counter()
        work(image)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def alone(stage: Callable[..., dict[str, float]], *arguments: object) -> dict[str, float]:
    """Run in a fresh process, so that neither memory nor caches carry over."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(stage, *arguments).result()


def main() -> None:
    before = None
    for count in map(int, sys.argv[1:] or (1_000, 10_000, 100_000)):
        root = generated_collection(count)
        decode = decode_time()
        t = alone(indexing, root, 1, MOST_FOR_ONE_WORKER) | alone(indexing, root, 2, count)
        use_cache_of(root)
        t |= alone(serving, root) | alone(graph, root) | alone(refining, root)
        print(f"\n{count:,} images; a decode takes {decode * 1e3:.2f} ms")
        for name, value, target in (
            ("Indexing, decodes an image, one worker", t["index 1"] / decode, ""),
            ("Indexing, decodes an image, two workers", t["index 2"] / decode, ""),
            ("  against the size before", before and t["index 2"] / before["index 2"], "<= 1.2"),
            ("Two workers against one", t["index 1"] / t["index 2"], ">= 1.7"),
            ("Reopening against a bare walk", t["reopen"] / t["walk"], "<= 3"),
            ("  with the seven's features loaded", t["reopen seven"] / t["walk"], "<= 3"),
            ("Search with all seven, decodes", t["search"] / decode, "<= 150"),
            ("Peak memory with the seven, GB", t["memory"] / 1e9, "<= 1.5"),
            ("Features of best, decodes an image", t["features"] / count / decode, ""),
            ("Its graph against its features", t["graph"] / t["features"], "<= 1"),
            ("Search with best, decodes", t["best"] / decode, "<= 400"),
            ("  from outside pixels", t["best outside"] / decode, "<= 400"),
            ("Search and a learned round, decodes", t["learned"] / decode, "<= 400"),
            ("Search and a proportional round, decodes", t["proportional"] / decode, "<= 400"),
        ):
            if value is not None:
                print(f"{name:44}{value:8.2f}  {target}", flush=True)
        before = t


if __name__ == "__main__":
    main()
