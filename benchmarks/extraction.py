"""What each method costs to extract on one core, in decodes of the same corel900 photos.

``python -m benchmarks.extraction [METHOD...]``. The peers are LIRE and MPEG-7's reference software
(XM); a target is half the cost of the faster one.
"""

import sys
import time
from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from benchmarks.timing import best_time, corel_files, decode_time
from cbir.arrays import Pixels
from cbir.images import load_image
from cbir.methods.base import Method
from cbir.methods.registry import SEVEN, method, method_names

PEERS = {
    "color_layout": 1.25,
    "scalable_color": 4.0,
    "color_structure": 32,
    "dominant_color": 50,
    "correlogram": 56,
}
FURTHER_METHODS = (
    *("color_histogram", "color_set", "fuzzy_regions", "wavelet_moments", "water_filling"),
    *("wdsch", "dseh", "ccsh"),
)
TARGETS = {name: cost / 2 for name, cost in PEERS.items()} | dict.fromkeys(FURTHER_METHODS, 5)
SEVEN_TARGET = 7
SECONDS_A_RUN = 2


def extraction_time(methods: Sequence[Method], photos: Sequence[Pixels]) -> float:
    """Seconds a photo for all of ``methods``; slow ones get an even sample of the photos."""

    def extract(some: Sequence[Pixels]) -> None:
        for pixels in some:
            for each in methods:
                each.extract(pixels)

    once = best_time(lambda: extract(photos[:1]), repeats=2, clock=time.process_time)
    sample = photos[:: int(once * len(photos) / SECONDS_A_RUN) + 1]
    return best_time(lambda: extract(sample), clock=time.process_time) / len(sample)


def report(name: str, decodes: float, target: float | None) -> None:
    verdict = f"{target:8.2f}  {'met' if decodes <= target else 'MISSED'}" if target else ""
    faster = f", {PEERS[name] / decodes:.0f}× its fastest peer" if name in PEERS else ""
    print(f"{name:18}{decodes:8.2f}{verdict}{faster}", flush=True)


def main(names: Sequence[str]) -> None:
    files = corel_files()[::3]
    photos = [load_image(file) for file in files]
    decode = decode_time(files)
    print(f"One decode: {decode * 1e3:.2f} ms\n{'':18}{'decodes':>8}{'target':>8}")
    for name in names or method_names():
        ranker = method(name)
        if obstacle := ranker.unavailable():
            print(f"{name:18}not measured: {obstacle}")
        else:
            report(name, extraction_time(ranker.parts, photos) / decode, TARGETS.get(name))
    if not names:
        seven = extraction_time([method(name) for name in SEVEN], photos)
        report("the seven together", seven / decode, SEVEN_TARGET)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1:])
