"""What one query costs against 100,000 images: each scan on one core, then all seven on all cores.

``python -m benchmarks.scans [METHOD...]``. The gallery holds corel900's features, drawn at random
and copied, which cost an exhaustive scan as much as distinct ones. A scan meets its target if it
is twice as fast as its fastest peer (LIRE or MPEG-7's reference software) and as scipy's ``cdist``
on the same array, or takes at most 1.5 times as long as reading its array.
"""

import statistics
import sys
import time
from collections.abc import Callable, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.timing import best_time, corel_files, decode_time
from cbir.arrays import Array
from cbir.images import load_image
from cbir.indexing.query import scan
from cbir.methods.base import Method
from cbir.methods.gallery import Gallery
from cbir.methods.registry import SEVEN, method

IMAGES = 100_000
SEVEN_TARGET = 150
# Nanoseconds a distance, taken on a machine whose decode took PEER_DECODE seconds.
PEERS = {
    "color_layout": 32,
    "scalable_color": 62,
    "color_structure": 895,
    "dominant_color": 1617,
    "correlogram": 3630,
}
PEER_DECODE = 0.67e-3
CDIST_APPLIES = (
    *("color_moments", "correlogram", "color_structure", "scalable_color", "color_histogram"),
    *("fuzzy_regions", "wavelet_moments", "water_filling", "wdsch", "dseh", "ccsh"),
)


def core_time(work: Callable[[], object]) -> float:
    return best_time(work, clock=time.thread_time)


def cdist_time(query: Array, rows: Array) -> float:
    return core_time(lambda: cdist(query[None], rows, "cityblock"))


def report_one_core(
    each: Method, queries: Sequence[Array], gallery: Gallery, decode: float
) -> None:
    ours = statistics.mean(core_time(lambda q=q: each.distances(q, gallery)) for q in queries)
    reading = core_time(gallery.rows.view(np.uint8).max)
    rivals = {}
    if each.name in PEERS:
        rivals["its fastest peer"] = PEERS[each.name] * 1e-9 * IMAGES * decode / PEER_DECODE
    remark = ""
    if each.name in CDIST_APPLIES:
        rivals["cdist"] = cdist_time(queries[0], gallery.rows)
        spared = cdist_time(queries[0], gallery.rows.astype(np.float64))
        remark = f" ({spared / ours:.1f}× if it is given float64)"
    met = all(theirs >= 2 * ours for theirs in rivals.values()) or ours <= 1.5 * reading
    verdict = ("met" if met else "MISSED") if rivals else "no peer"
    ratios = "".join(f", {theirs / ours:.1f}× {name}" for name, theirs in rivals.items())
    print(
        f"{each.spec:18}{ours / decode:8.1f}{ours / IMAGES * 1e9:8.0f}"
        f"{gallery.rows.nbytes / 1e6:6.0f}{ours / reading:9.1f}  {verdict}{ratios}{remark}",
        flush=True,
    )


def main(names: Sequence[str]) -> None:
    files = corel_files()
    photos = [load_image(file) for file in files]
    decode = decode_time(files[::3])
    drawn = np.random.default_rng(0).integers(len(photos), size=IMAGES)
    print(f"One decode: {decode * 1e3:.2f} ms")
    print(f"{'One core':18}{'decodes':>8}{'ns each':>8}{'MB':>6}{'readings':>9}")
    searches = []
    for each in map(method, names or SEVEN):
        features = [each.extract(pixels) for pixels in photos]
        queries, gallery = features[::45], each.pack(features).take(drawn)
        report_one_core(each, queries, gallery, decode)
        searches.append((each, queries, gallery))

    def search(number: int) -> None:
        for each, queries, gallery in searches:
            scan(each, queries[number], gallery)

    costs = [best_time(lambda n=n: search(n)) / decode for n in range(len(queries))]
    mean, megabytes = statistics.mean(costs), sum(g.rows.nbytes for *_, g in searches) / 1e6
    verdict = f"; target {SEVEN_TARGET}: {'met' if mean <= SEVEN_TARGET else 'MISSED'}"
    print(
        f"Together on all cores: {mean:.0f} decodes a query (slowest {max(costs):.0f}), "
        f"{megabytes:.0f} MB{'' if names else verdict}"
    )


if __name__ == "__main__":
    main(sys.argv[1:])
