"""What ``cbir evaluate`` prints."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from cbir.alterations import describe_alterations
from cbir.cli.common import print_json, print_table, warn
from cbir.evaluation.comparison import Evaluation
from cbir.evaluation.metrics import metric_title
from cbir.evaluation.robustness import Robustness
from cbir.evaluation.significance import p_text
from cbir.evaluation.simulation import Simulation
from cbir.evaluation.tables import DETAILS, Result, Row, tables
from cbir.methods.base import Ranker

_LISTED = 5
_TABLES_OF = {"curves": ("precision_by_k", "precision_by_recall")}


def print_result(
    result: Result, as_json: bool, baseline: Ranker | None, metric: str, details: Sequence[str]
) -> None:
    """Figures on standard output; the protocol and failures on standard error."""
    warn(result.judgements.protocol if isinstance(result, Evaluation) else result.protocol)
    for message in result.failures.values():
        warn(f"Error: {message}")
    if isinstance(result, Robustness):
        _print_robustness(result, as_json)
    elif isinstance(result, Simulation):
        _print_feedback(result, as_json)
    elif as_json:
        summary = result.summary(baseline, metric)
        for name in (table for detail in details for table in _TABLES_OF.get(detail, [detail])):
            key = "by_query" if name == "queries" else str(name)
            for spec, rows in _grouped(DETAILS[name](result), "method").items():
                summary[spec][key] = rows
        print_json(summary)
    elif result.scores:
        _print_summary(result, baseline or next(iter(result.scores)), metric)
        for detail in dict.fromkeys(details):
            _DETAIL_PRINTERS[detail](result, metric)


def _print_summary(evaluation: Evaluation, baseline: Ranker, metric: str) -> None:
    tests = evaluation.against(baseline, metric)
    header = ["Method", *map(metric_title, evaluation.metrics), f"95% of {metric_title(metric)}"]
    header += ["Difference", "p", "Extract ms", "Search ms", "Bytes"]
    rows = []
    for ranker, scores in evaluation.scores.items():
        low, high = evaluation.intervals[ranker][metric]
        test, costs = tests.get(ranker), evaluation.costs[ranker]
        rows.append(
            [
                ranker.spec,
                *(f"{scores[name]:.3f}" for name in evaluation.metrics),
                f"{low:.3f}-{high:.3f}",
                *((f"{test.mean:+.3f}", p_text(test.p)) if test else ("baseline", "")),
                f"{costs.extract_ms:.2f}",
                f"{costs.search_ms:.2f}",
                f"{costs.bytes_per_image:,.0f}",
            ]
        )
    print_table(header, rows, "<" + ">" * (len(header) - 1))


def _print_classes(evaluation: Evaluation, metric: str) -> None:
    means = [scores.by_class(metric) for scores in evaluation.scores.values()]
    rows = [[name, *(by_class[name] for by_class in means)] for name in means[0]]
    _section(f"{metric_title(metric)} by class", ["Class", *_specs(evaluation)], rows)


def _print_confusions(evaluation: Evaluation, metric: str) -> None:
    rows = []
    for ranker, scores in evaluation.scores.items():
        wrong = [pair for pair in scores.confusions() if pair.asked != pair.found][:_LISTED]
        rows += [[ranker.spec, c.asked, c.found or "(no label)", c.share] for c in wrong]
    _section("Largest confusions in the top 20", ["Method", "Asked", "Found", "Share"], rows)


def _print_curves(evaluation: Evaluation, metric: str) -> None:
    for name, axis in zip(_TABLES_OF["curves"], ("k", "recall"), strict=True):
        by_step = _grouped(DETAILS[name](evaluation), axis)
        rows = [
            [f"{step:g}", *(row["precision"] for row in found)]
            for step, found in by_step.items()
            if axis == "recall" or step in (1, 5) or step % 10 == 0
        ]
        _section(f"Precision against {axis}", [axis, *_specs(evaluation)], rows)


def _print_queries(evaluation: Evaluation, metric: str) -> None:
    paths = [evaluation.collection.paths[query] for query in evaluation.judgements.queries]
    rows = []
    for ranker, scores in evaluation.scores.items():
        order, precision = scores.worst_to_best(), scores.of("map")
        for end, positions in (("best", order[::-1]), ("worst", order)):
            rows += [[ranker.spec, end, paths[i], precision[i]] for i in positions[:_LISTED]]
    _section("Best and worst queries", ["Method", "End", "Query", "AP"], rows)
    (first, ours), *others = evaluation.scores.items()
    for ranker, theirs in others:
        order = ours.lead_over(theirs).tolist()
        ends = dict.fromkeys([*order[:_LISTED], *order[-_LISTED:]])
        rows = [[paths[i], ours.of("map")[i], theirs.of("map")[i]] for i in ends]
        _section("Largest disagreements, by AP", ["Query", first.spec, ranker.spec], rows)


_DETAIL_PRINTERS = {
    "classes": _print_classes,
    "confusions": _print_confusions,
    "curves": _print_curves,
    "queries": _print_queries,
}


def _print_robustness(robustness: Robustness, as_json: bool) -> None:
    figures = {ranker.spec: robustness.figures(ranker) for ranker in robustness.ranks}
    if as_json:
        failed = {ranker.spec: {"error": why} for ranker, why in robustness.failures.items()}
        print_json({spec: {"robustness": found} for spec, found in figures.items()} | failed)
    elif figures:
        cell = "{first:.0%} ({median_rank:g})".format_map
        rows = [
            [describe_alterations(change) or "None", *(cell(f[change]) for f in figures.values())]
            for change in robustness.changes
        ]
        print_table(["Original first (median rank)", *figures], rows, "<" + ">" * len(figures))


def _print_feedback(simulation: Simulation, as_json: bool) -> None:
    rows = tables(simulation)["summary"]
    if as_json:
        lists = {name: _grouped(own, "list") for name, own in _grouped(rows, "learner").items()}
        print_json(lists | {name: {"error": why} for name, why in simulation.failures.items()})
    elif rows:
        header = ["Learner", "List", "Round", "Queries", *map(metric_title, simulation.metrics)]
        _print_rows(header, [list(row.values()) for row in rows])


def _section(title: str, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    print(f"\n{title}")
    _print_rows(header, rows)


def _print_rows(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    first = next(itertools.chain(rows, [header]))
    align = "".join("<" if isinstance(cell, str) else ">" for cell in first)
    print_table(header, ([_cell(value) for value in row] for row in rows), align)


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def _specs(evaluation: Evaluation) -> list[str]:
    return [ranker.spec for ranker in evaluation.scores]


def _grouped(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        rest = dict(row)
        groups.setdefault(rest.pop(column), []).append(rest)
    return groups
