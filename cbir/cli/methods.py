"""``cbir methods``."""

import textwrap
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cbir.cli import common

if TYPE_CHECKING:
    from cbir.methods.base import Ranker


def methods(
    specs: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Describe these in full.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Run the check that every built-in method passes.")
    ] = False,
    as_json: common.JsonOption = False,
) -> None:
    """List the methods and their parameters."""
    from cbir import method, method_names

    rankers = [method(spec) for spec in specs or method_names()]
    if check:
        _check([ranker for ranker in rankers if specs or not ranker.unavailable()])
    elif as_json:
        common.print_json(list(map(_description, rankers)))
    elif specs:
        for ranker in rankers:
            _describe(ranker)
    else:
        rows = ((r.name, r.title, ", ".join(r.settings)) for r in rankers)
        common.print_table(("name", "title", "parameters"), rows)


def _description(ranker: "Ranker") -> dict[str, Any]:
    return {
        "name": ranker.name,
        "title": ranker.title,
        "summary": ranker.summary,
        "source": ranker.source,
        "presets": ranker.presets,
        "parameters": [vars(parameter) for parameter in ranker.parameters()],
        "unavailable": ranker.unavailable(),
    }


def _describe(ranker: "Ranker") -> None:
    print(f"{ranker.name}: {ranker.title}")
    presets = ranker.presets and "Presets: " + ", ".join(ranker.presets)
    for paragraph in (ranker.summary, ranker.source, presets, ranker.unavailable()):
        if paragraph:
            print(textwrap.fill(paragraph, 100))
    if parameters := ranker.parameters():
        print()
        rows = ((p.name, str(p.default), p.allowed, p.help) for p in parameters)
        common.print_table(("parameter", "default", "values", "meaning"), rows)
    print()


def _check(rankers: list["Ranker"]) -> None:
    from cbir import CbirError, check_method

    failed = False
    for ranker in rankers:
        try:
            check_method(ranker)
            print(f"{ranker.spec}: passes")
        except CbirError as error:
            failed = True
            common.warn(error)
    if failed:
        raise typer.Exit(1)
