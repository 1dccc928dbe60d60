"""``cbir reproduce``."""

from pathlib import Path
from typing import Annotated

import typer

from cbir.cli.common import (
    DatasetArgument,
    JsonOption,
    print_json,
    print_table,
    progress_display,
    report_skipped,
    warn,
)
from cbir.errors import CbirError


def reproduce(
    dataset: DatasetArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where the report goes.")
    ] = Path("cbir-report.html"),
    paper: Annotated[
        list[str] | None,
        typer.Option(metavar="shih-chen|xie", help="Rerun one paper only.", show_default="both"),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="For samples and tests.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Rerun both papers' experiments, and write one HTML report.

    The verdict on each claim is printed too.
    """
    import dataclasses

    from cbir import reproduce as papers
    from cbir.files import write_file
    from cbir.indexing.index import Index

    if output.is_dir() or output.suffix.lower() not in (".html", ".htm"):
        raise CbirError(f"The report is one file whose name ends in .html, which {output} is not.")
    with progress_display() as progress:
        collection = Index(dataset, progress=progress).build(())
        report_skipped(collection)
        report = papers.reproduce(collection, paper or papers.PAPERS, seed=seed, progress=progress)
    if as_json:
        print_json({key: dataclasses.asdict(claim) for key, claim in report.claims.items()})
    else:
        rows = [(c.verdict, ch.authors, c.statement) for ch in report.chapters for c in ch.claims]
        print_table(("Verdict", "Paper", "Claim"), rows)
    write_file(output.expanduser(), [papers.to_html(report).encode()])
    warn(f"Wrote {output}.")
