"""``cbir evaluate``."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from cbir.cli.common import (
    DatasetArgument,
    JsonOption,
    WorkersOption,
    progress_display,
    report_skipped,
    warn,
)
from cbir.errors import CbirError
from cbir.evaluation import defaults


class Detail(StrEnum):
    """What ``--show`` can add."""

    CLASSES = "classes"
    CONFUSIONS = "confusions"
    CURVES = "curves"
    QUERIES = "queries"


def _option(flag: str, metavar: str, help: str, default: object = None) -> Any:
    shown = False if default is None else str(default)
    return typer.Option(flag, metavar=metavar, help=help, show_default=shown)


def evaluate(
    dataset: DatasetArgument,
    method: Annotated[
        list[str] | None,
        typer.Option(
            "--method",
            "-m",
            metavar="M",
            help="A method, such as primitives or primitives:radius=20. Repeat for more.",
            show_default="the seven and grade_sum",
        ),
    ] = None,
    as_json: JsonOption = False,
    k: Annotated[
        list[int] | None, _option("--k", "K", "A depth for P@k and recall@k, beside 10, 20 and 50.")
    ] = None,
    queries: Annotated[
        int | None,
        _option(
            "--queries",
            "N",
            "Sample this many queries if there are more.",
            f"{defaults.QUERIES}; robustness {defaults.ALTERED_PICTURES}; "
            f"feedback {defaults.FEEDBACK_QUERIES}",
        ),
    ] = None,
    seed: Annotated[int, _option("--seed", "N", "For samples, intervals and tests.", "0")] = 0,
    against: Annotated[
        str | None, _option("--against", "M", "The baseline of the paired test.", "the first")
    ] = None,
    metric: Annotated[
        str, _option("--metric", "NAME", "What is tested: map, p@K, recall@K or anmrr.", "map")
    ] = "map",
    show: Annotated[list[Detail] | None, typer.Option(help="More tables. Repeat for more.")] = None,
    sweep: Annotated[
        str | None,
        _option("--sweep", "NAME[=V,V]", "Vary one parameter of one method: radius=5,15,30."),
    ] = None,
    robustness: Annotated[
        bool, typer.Option("--robustness", help="Rank the originals of changed pictures instead.")
    ] = False,
    change: Annotated[
        list[str] | None,
        _option("--change", "C", "For --robustness, such as rotate:30. Repeat for more."),
    ] = None,
    feedback: Annotated[
        bool, typer.Option("--feedback", help="Simulate rounds of feedback instead.")
    ] = False,
    learner: Annotated[
        list[str] | None,
        _option("--learner", "L", "For --feedback: learned, proportional or winner.", "all"),
    ] = None,
    rounds: Annotated[
        int | None, _option("--rounds", "N", "For --feedback.", defaults.FEEDBACK_ROUNDS)
    ] = None,
    user: Annotated[
        str | None,
        _option(
            "--user",
            "top|paper",
            "For --feedback: mark the top 20 either way, or 10 relevant of the top 50.",
            "top",
        ),
    ] = None,
    export: Annotated[
        Path | None, _option("--export", "FOLDER", "Write the results, with their settings.")
    ] = None,
    formats: Annotated[
        list[str] | None,
        _option("--format", "F", "For --export: csv, json, trec or npz.", "csv and json"),
    ] = None,
    trec_depth: Annotated[
        int | None, _option("--trec-depth", "N", "Results of each query in a TREC run.", "all")
    ] = None,
    workers: WorkersOption = None,
) -> None:
    """Score methods against a dataset's labels.

    A dataset without labels gets the robustness test. If a method fails, the others are still
    reported and the exit status is 1.
    """
    from cbir import evaluation
    from cbir.cli import evaluation_output as output
    from cbir.evaluation import exports, metrics, subjects, sweeps
    from cbir.evaluation.comparison import checked_depths
    from cbir.evaluation.judgements import obstacle
    from cbir.evaluation.robustness import CHANGES
    from cbir.evaluation.tables import Result
    from cbir.indexing.index import Index
    from cbir.methods import registry

    given = {"learners": learner, "rounds": rounds, "user": user}
    of_feedback = {name: value for name, value in given.items() if value is not None}
    robustness, feedback = robustness or bool(change), feedback or bool(of_feedback)
    if robustness and feedback:
        raise CbirError("Choose one of --robustness and --feedback.")
    if (show or against) and (robustness or feedback):
        raise CbirError("--show and --against go with neither --robustness nor --feedback.")
    if (formats or trec_depth) and not export:
        raise CbirError("Name a folder with --export.")
    exports.check_formats(formats or ())
    ks = checked_depths([*defaults.KS, *(k or ())])
    metrics.position(metrics.metric_names(ks), metric)
    rankers = subjects.rankers_of(method or [*registry.SEVEN, *["grade_sum"] * (not feedback)])
    if sweep is not None:
        if len(rankers) != 1:
            raise CbirError("--sweep needs exactly one --method.")
        parameter, equals, values = sweep.partition("=")
        rankers = sweeps.variants(rankers[0], parameter, values.split(",") if equals else None)
    baseline = registry.method(against) if against else None
    if baseline is not None and baseline not in rankers:
        rankers.append(baseline)

    result: Result
    with progress_display() as progress:
        index = Index(dataset, workers=workers, progress=progress)
        collection = subjects.collection_of(index, rankers, progress)
        report_skipped(collection)
        if not (robustness or feedback) and (reason := obstacle(collection)):
            warn(reason)
            robustness = True
        options: dict[str, Any] = {"seed": seed, "progress": progress}
        if queries is not None:
            options["pictures" if robustness else "queries"] = queries
        if robustness:
            options["changes"] = change or CHANGES
            result = evaluation.measure_robustness(collection, rankers, **options)
        elif feedback:
            options |= of_feedback
            result = evaluation.simulate_feedback(collection, rankers, ks=ks, **options)
        else:
            result = evaluation.evaluate(collection, rankers, ks=ks, **options)
    if baseline in result.failures:
        baseline = None
    output.print_result(result, as_json, baseline, metric, show or [])
    if export is not None:
        with progress_display() as progress:
            written = exports.export(
                result,
                export,
                formats or ("csv", "json"),
                baseline=baseline,
                metric=metric,
                trec_depth=trec_depth,
                progress=progress,
            )
        warn(f"Wrote {len(written)} files in {export}.")
    if result.failures:
        raise typer.Exit(1)
