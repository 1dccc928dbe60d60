"""All 900 queries of corel900 for the seven methods, features cached, against the peers."""

import time
import tracemalloc

import cbir
from benchmarks.collections import generated_collection
from benchmarks.timing import best_time, decode_time, real_data
from cbir.evaluation import evaluate

# What LIRE and the MPEG-7 reference software need for their five distance matrices alone.
PEERS_DECODES = 7_500


def main() -> None:
    folder, decode = real_data() / "corel900", decode_time()
    cbir.Index(folder).build()

    def whole_table() -> None:
        evaluate(folder).summary()

    print(f"One decode: {1000 * decode:.2f} ms. Opening, searching, metrics, intervals and tests:")
    for name, clock in (("wall clock", time.perf_counter), ("processor", time.process_time)):
        seconds = best_time(whole_table, clock=clock)
        print(
            f"  {name}: {seconds:.2f} s = {seconds / decode:,.0f} decodes "
            f"(target under {PEERS_DECODES:,}, aim {PEERS_DECODES // 2:,})"
        )

    print("Peak memory beyond the features, colour layout, every picture a query:")
    for count in (1_000, 10_000):
        collection = cbir.Index(generated_collection(count)).build("color_layout")
        tracemalloc.start()
        evaluate(collection, "color_layout", queries=None).summary()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        matrix = 4 * count * count
        print(f"  {count:,}: {peak / 1e6:.1f} MB (a distance matrix: {matrix / 1e6:,.0f} MB)")


if __name__ == "__main__":
    main()
