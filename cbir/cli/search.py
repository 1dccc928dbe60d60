"""``cbir search``."""

from typing import Annotated

import typer

from cbir.cli import common


def search(
    dataset: common.DatasetArgument,
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="A picture file, or a path inside the dataset.")
    ],
    spec: Annotated[
        str,
        typer.Option("--method", "-m", metavar="M", help="Such as best or primitives:radius=20."),
    ] = "primitives",
    top: Annotated[int, typer.Option(metavar="K", min=1, help="How many results.")] = 20,
    as_json: common.JsonOption = False,
) -> None:
    """List the pictures closest to a query. A file of the dataset is left out of its results."""
    from cbir import Index, method

    ranker = method(spec)
    with common.progress_display() as progress:
        hits = Index(dataset, progress=progress).search(query, ranker, top)
    common.report_skipped(hits.collection)
    if as_json:
        common.print_json([{"rank": h.rank, "path": h.path, "distance": h.distance} for h in hits])
    else:
        rows = ((str(h.rank), f"{h.distance:.6g}", f"{h.percentile:.1f}", h.path) for h in hits)
        common.print_table(("rank", "distance", "percentile", "path"), rows, ">>>")
