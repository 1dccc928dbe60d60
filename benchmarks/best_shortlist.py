"""What `best` loses by cutting its walks short, on a labelled set of 10,000.

``python -m benchmarks.best_shortlist [COUNT]``. Cutting each walk to its likeliest places is the
only shortlist: the neighbours are exact, and every statistic is taken from all images. The uncut
walks fill an N × N table, about 3 GB at 10,000.
"""

import sys

import numpy as np

import cbir
from benchmarks.collections import generated_collection
from cbir.evaluation.metrics import average_precision, hit_ranks
from cbir.fusion.best import Best
from cbir.indexing.collection import Collection

QUERIES = 500


class Uncut(Best):
    def reach(self, count: int) -> int:
        return count


def mean_average_precision(collection: Collection, best: Best) -> float:
    classes = collection.class_numbers
    # Images are numbered by hash, so the first few hundred are a fair sample.
    orders = (collection.query(image).ranking(best).order for image in range(QUERIES))
    hits = (hit_ranks(order, classes, classes[image]) for image, order in enumerate(orders))
    return float(np.mean(list(map(average_precision, hits))))


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 10_000
    whole = cbir.Index(generated_collection(count)).build(Best().parts)
    # A subset keeps its graph in memory only, and out of the cache.
    cut, uncut = (
        mean_average_precision(whole.subset(range(count)), best) for best in (Best(), Uncut())
    )
    print(f"{count:,} images, {QUERIES} queries")
    print(f"mAP with walks cut to {Best().reach(count):,} places  {cut:.4f}")
    print(f"mAP with whole walks             {uncut:.4f}")
    print(f"Cost of cutting                  {uncut - cut:+.4f}  <= 0.01")


if __name__ == "__main__":
    main()
