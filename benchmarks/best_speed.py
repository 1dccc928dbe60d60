"""What `best` and `learned` cost on corel900, in processor time. `benchmarks.scale` goes larger.

``python -m benchmarks.best_speed``
"""

import time
from collections.abc import Callable

import cbir
from benchmarks.timing import best_time, corel_files, decode_time, real_data
from cbir.feedback.learned import Learned
from cbir.feedback.marks import top_marks


def main() -> None:
    learned, decode = Learned(), decode_time()
    best = learned.best
    collection = cbir.Index(real_data() / "corel900").build(learned.needs)
    photos = [cbir.load_image(file) for file in corel_files()[::9]]
    images = range(len(photos))
    marks = [
        top_marks(collection, collection.query(image).ranking(best), collection.labels[image])
        for image in images
    ]

    def decodes(work: Callable[[int], object]) -> float:
        seconds = best_time(lambda: list(map(work, images)), clock=time.process_time)
        return seconds / len(images) / decode

    def build() -> None:
        collection.subset(range(1, len(collection))).load([best])  # one short, so not cached

    features = decodes(lambda image: [part.extract(photos[image]) for part in best.parts])
    graph = best_time(build, clock=time.process_time) / len(collection) / decode
    for name, value, target in (
        ("Features of best, an image", features, "<= 30"),
        ("Its graph, an image", graph, "<= the features"),
        ("A search", decodes(lambda i: collection.query(i).ranking(best).top(20)), ""),
        ("  from pixels", decodes(lambda i: collection.query(photos[i]).ranking(best).top(20)), ""),
        (
            "A round of 20 marks",
            decodes(lambda i: learned.refine(collection.query(i), marks[i])),
            "",
        ),
        (
            "Ten suggestions",
            decodes(lambda i: learned.suggest(collection.query(i), marks[i], 10)),
            "",
        ),
    ):
        print(f"{name:30}{value:7.1f} decodes  {target}")


if __name__ == "__main__":
    main()
