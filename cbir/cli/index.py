"""``cbir index``."""

from typing import Annotated

import typer

from cbir.cli import common


def index(
    dataset: common.DatasetArgument,
    methods: common.MethodsOption = None,
    workers: common.WorkersOption = None,
    dask: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Extract on the Dask cluster with this scheduler."),
    ] = None,
) -> None:
    """Extract features ahead of time. Only new and changed files are read."""
    from cbir import SEVEN, Index, method

    rankers = [method(spec) for spec in methods or SEVEN]
    with common.progress_display() as progress:
        opened = Index(dataset, workers=workers, dask=dask, progress=progress)
        collection = opened.build(rankers)
    common.report_skipped(collection, every=True)
    failures = list(filter(None, map(collection.failure, rankers)))
    for failure in failures:
        common.warn(failure)
    ready = ", ".join(ranker.spec for ranker in rankers if not collection.failure(ranker))
    print(
        f"{len(collection):,} images ({opened.decoded:,} decoded now, "
        f"{len(collection.skipped):,} files skipped). Ready: {ready or 'no method'}."
    )
    if failures or opened.store.problem:
        raise typer.Exit(1)
