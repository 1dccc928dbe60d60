"""How well `best` and `learned` retrieve, and what each ingredient adds.

``python -m benchmarks.best_quality [DATASET]...``; by default corel900 and flowers500.
"""

import sys
from collections.abc import Callable, Iterator

import numpy as np

import cbir
from benchmarks.timing import real_data
from cbir.alterations import alter
from cbir.evaluation import evaluate, simulate_feedback
from cbir.evaluation.metrics import average_precision, hit_ranks
from cbir.feedback.learned import Learned
from cbir.feedback.marks import Marks, top_marks
from cbir.fusion.best import Best
from cbir.indexing.collection import Collection
from cbir.indexing.query import Query
from cbir.methods.base import Method, Ranker

NEAR_COPIES = ("jpeg:30", "scale:50", "crop:90", "brightness:15", "rotate:5", "blur:1", "mirror:1")
SAMPLED_QUERIES = 100
FOLDS = 10

Row = tuple[str, float, str]


class Without(Best):
    part: str = "dct"

    @property
    def parts(self) -> tuple[Method, ...]:
        return tuple(part for part in super().parts if part.patches != self.part)


INGREDIENTS: dict[str, str | Ranker] = {
    "grade_sum, for comparison": "grade_sum",
    "dct_fisher, every patch alike": "dct_fisher:center_bias=0",
    "dct_fisher": "dct_fisher",
    "dct_fisher:edges": "dct_fisher:edges",
    "dct_fisher:mosaic": "dct_fisher:mosaic",
    "the three joined": "best:links=0,whitening=0",
    "  and the graph": "best:whitening=0",
    "  and whitening: best": "best",
    "best without dct_fisher": Without(part="dct"),
    "best without edges": Without(part="gradient"),
    "best without mosaic": Without(part="color"),
}


def ingredients(collection: Collection) -> Iterator[Row]:
    evaluation = evaluate(collection, INGREDIENTS.values(), ks=(20, 50), queries=None)
    for name, ranker in INGREDIENTS.items():
        yield f"mAP: {name}", evaluation[ranker]["map"], ">= 0.87, 0.40" * (ranker == "best")
    yield "best, P@20", evaluation["best"]["p@20"], ""
    yield "best, P@50", evaluation["best"]["p@50"], ">= 0.90 on corel900"


def held_out(collection: Collection) -> Iterator[Row]:
    """Each tenth in turn is kept out of the index, and searches the rest as pixels."""
    outside, inside, fellows = [], [], []
    for fold in range(FOLDS):
        kept_out = np.arange(len(collection)) % FOLDS == fold
        rest = collection.subset(np.flatnonzero(~kept_out))
        fellows += [precision_at_20(rest.query(i), label) for i, label in enumerate(rest.labels)]
        for image in np.flatnonzero(kept_out).tolist():
            label = collection.labels[image]
            outside.append(precision_at_20(rest.query(collection.pixels(image)), label))
            inside.append(precision_at_20(collection.query(image), label))
    yield "best, P@20 of held-out queries", np.mean(outside), ""
    for name, members in (("that smaller index", fellows), ("the whole index", inside)):
        yield f"  below members of {name} by", np.mean(members) - np.mean(outside), "<= 0.03"


def precision_at_20(query: Query, label: str | None) -> float:
    return (
        sum(query.collection.labels[image] == label for image in query.ranking(Best()).top(20)) / 20
    )


def near_copies(collection: Collection) -> Iterator[Row]:
    for change in NEAR_COPIES:
        first = [
            collection.query(alter(collection.pixels(image), change)).ranking(Best()).top(1)
            == image
            for image in sampled(collection)
        ]
        yield f"best, original first after {change}", np.mean(first), ""


def feedback(collection: Collection) -> Iterator[Row]:
    """One round of 20 marks on each learner's own first list."""
    simulation = simulate_feedback(collection, rounds=1, ks=(20, 50), queries=None)
    for name in simulation.values:
        before, after = simulation.means(name, "p@50")
        yield f"{name}, P@50 before marks", before, ""
        yield "  after", after, ">= 0.965, 0.63" * (name == "learned")
        for listed, text in (("residual_unrefined", "before"), ("residual", "after")):
            yield f"  residual mAP {text}", simulation.means(name, "map", listed)[1], ""


def suggestions(collection: Collection) -> Iterator[Row]:
    """Two rounds of ten marks."""
    learned, labels, classes = Learned(), collection.labels, collection.class_numbers

    def first_ten(query: Query, marks: Marks) -> Marks:
        ranking = learned.refine(query, marks).ranking
        return top_marks(collection, ranking, labels[query.member], marks, 10)

    def suggested_ten(query: Query, marks: Marks) -> Marks:
        asked = learned.suggest(query, marks, 10)
        return Marks.of(asked, [i for i in asked if labels[i] != labels[query.member]])

    def session(image: int, mark: Callable[[Query, Marks], Marks]) -> float:
        query = collection.query(image)
        marks = mark(query, Marks())
        order = learned.refine(query, marks | mark(query, marks)).ranking.order
        return average_precision(hit_ranks(order, classes, classes[image]))

    for name, mark in (("the first unmarked", first_ten), ("the suggested", suggested_ten)):
        mean = np.mean([session(image, mark) for image in sampled(collection)])
        yield f"learned, mAP after marking {name}", mean, ""


def sampled(collection: Collection) -> range:
    """Images are numbered by hash, so the first are a fair sample."""
    return range(min(SAMPLED_QUERIES, len(collection)))


def main() -> None:
    for dataset in sys.argv[1:] or [real_data() / name for name in ("corel900", "flowers500")]:
        collection = cbir.Index(dataset).build(Learned().needs)
        print(f"\n{collection.dataset.name}")
        for rows in (ingredients, held_out, near_copies, feedback, suggestions):
            for name, value, target in rows(collection):
                print(f"{name:48}{value:7.3f}  {target}", flush=True)


if __name__ == "__main__":
    main()
