"""Options and output that the commands share. Results go to stdout, all else to stderr."""

import contextlib
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from cbir.progress import Progress

if TYPE_CHECKING:
    from cbir.indexing.collection import Collection

DatasetArgument = Annotated[
    str,
    typer.Argument(
        metavar="DATASET", help="A folder, an archive, photos, teaching, or an added dataset."
    ),
]
MethodsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--method",
        "-m",
        metavar="M",
        help="A method, such as primitives or primitives:radius=20. Repeat for more.",
        show_default="the seven",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
WorkersOption = Annotated[
    int | None, typer.Option(metavar="N", help="Workers that extract.", show_default="one a core")
]

_SKIPPED_LISTED = 20


def warn(message: object) -> None:
    """Write a line to standard error."""
    print("\n".join(map(printable, str(message).split("\n"))), file=sys.stderr)


def printable(text: str) -> str:
    """Text that a terminal shows rather than obeys."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def print_json(value: object) -> None:
    """Write a result as JSON."""
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str = "") -> None:
    """Write aligned columns, never cut or wrapped. ``align`` has ``<`` or ``>`` for each."""
    lines = [[printable(cell) for cell in line] for line in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    sides = align.ljust(len(widths), "<")
    for line in lines:
        cells = zip(line, sides, widths, strict=True)
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())


def report_skipped(collection: "Collection", every: bool = False) -> None:
    """Name the files that were left out, each with its reason."""
    listed = collection.skipped if every else collection.skipped[:_SKIPPED_LISTED]
    for skipped in listed:
        warn(printable(f"Skipped {skipped.path}: {skipped.reason}"))
    if more := len(collection.skipped) - len(listed):
        warn(f"Skipped {more:,} more; `cbir index` lists them all.")


@contextlib.contextmanager
def progress_display() -> Iterator[Progress]:
    """A progress callback: a bar in a terminal, else a line for each stage."""
    with contextlib.ExitStack() as stack:
        yield _bar(stack) if sys.stderr.isatty() else _lines()


def _lines() -> Progress:
    seen: set[str] = set()

    def report(stage: str, done: int, total: int) -> None:
        if stage not in seen:
            seen.add(stage)
            warn(f"{stage}…")

    return report


def _bar(stack: contextlib.ExitStack) -> Progress:
    import rich.console
    import rich.progress

    display = rich.progress.Progress(
        rich.progress.SpinnerColumn(),
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
        rich.progress.TimeRemainingColumn(),
        console=rich.console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

    def report(stage: str, done: int, total: int) -> None:
        if not display.tasks:
            stack.enter_context(display)
        elif display.tasks[0].description != stage:
            display.remove_task(display.tasks[0].id)
        if not display.tasks:
            display.add_task(stage, total=total or None)
        display.update(display.tasks[0].id, completed=done, total=total or None)

    return report
