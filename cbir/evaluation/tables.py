"""Results as plain rows, for the command line and for export."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from cbir.evaluation.comparison import Evaluation
from cbir.evaluation.metrics import RECALL_LEVELS
from cbir.evaluation.robustness import Robustness
from cbir.evaluation.simulation import LISTS, Simulation
from cbir.methods.base import Ranker

Row: TypeAlias = dict[str, Any]
Result: TypeAlias = Evaluation | Robustness | Simulation

CONFUSION_DEPTH = 20


def tables(
    result: Result, baseline: str | Ranker | None = None, metric: str = "map"
) -> dict[str, list[Row]]:
    """Every table of a result, by name. The paired test is as in ``Evaluation.summary``."""
    if isinstance(result, Robustness):
        return {"summary": list(_robustness(result)), "ranks": list(_original_ranks(result))}
    if isinstance(result, Simulation):
        return {"summary": list(_feedback(result))}
    summary = result.summary(baseline, metric)
    return {
        "summary": [{"method": spec, **figures} for spec, figures in summary.items()],
        **{name: list(rows(result)) for name, rows in DETAILS.items()},
    }


def _classes(evaluation: Evaluation) -> Iterator[Row]:
    for ranker, scores in evaluation.scores.items():
        means = {metric: scores.by_class(metric) for metric in scores.names}
        for name in means["map"]:
            yield {"method": ranker.spec, "class": name} | {m: means[m][name] for m in means}


def _confusions(evaluation: Evaluation) -> Iterator[Row]:
    for ranker, scores in evaluation.scores.items():
        for confusion in scores.confusions(CONFUSION_DEPTH):
            yield {
                "method": ranker.spec,
                "class": confusion.asked,
                "found": confusion.found,
                f"share@{CONFUSION_DEPTH}": confusion.share,
            }


def _precision_by_k(evaluation: Evaluation) -> Iterator[Row]:
    for ranker, scores in evaluation.scores.items():
        for k, precision in enumerate(scores.precision_by_k.tolist(), 1):
            yield {"method": ranker.spec, "k": k, "precision": precision}


def _precision_by_recall(evaluation: Evaluation) -> Iterator[Row]:
    levels = RECALL_LEVELS.round(2).tolist()
    for ranker, scores in evaluation.scores.items():
        for recall, precision in zip(levels, scores.precision_by_recall.tolist(), strict=True):
            yield {"method": ranker.spec, "recall": recall, "precision": precision}


def _queries(evaluation: Evaluation) -> Iterator[Row]:
    collection, queries = evaluation.collection, evaluation.judgements.queries.tolist()
    for ranker, scores in evaluation.scores.items():
        for query, values in zip(queries, scores.values.tolist(), strict=True):
            names = {"query": collection.paths[query], "class": collection.labels[query]}
            yield {"method": ranker.spec} | names | dict(zip(scores.names, values, strict=True))


DETAILS = {
    "classes": _classes,
    "confusions": _confusions,
    "precision_by_k": _precision_by_k,
    "precision_by_recall": _precision_by_recall,
    "queries": _queries,
}


def _robustness(robustness: Robustness) -> Iterator[Row]:
    for ranker in robustness.ranks:
        for change, figures in robustness.figures(ranker).items():
            yield {"method": ranker.spec, "change": change, **figures}


def _original_ranks(robustness: Robustness) -> Iterator[Row]:
    paths = [robustness.collection.paths[image] for image in robustness.images]
    for ranker, table in robustness.ranks.items():
        for path, ranks in zip(paths, table.tolist(), strict=True):
            by_change = dict(zip(robustness.changes, ranks, strict=True))
            yield {"method": ranker.spec, "picture": path, **by_change}


def _feedback(simulation: Simulation) -> Iterator[Row]:
    for name in simulation.values:
        for listed in LISTS:
            means = {m: simulation.means(name, m, listed) for m in simulation.metrics}
            for number, count in enumerate(simulation.scored(name, listed)):
                place = {"learner": name, "list": listed, "round": number, "queries": count}
                yield place | {metric: values[number] for metric, values in means.items()}
