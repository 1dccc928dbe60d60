"""The ``cbir`` command. Each command imports the library only when it runs."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from cbir.cli.common import warn
from cbir.errors import CbirError
from cbir.plugins import add_plugin_files, load_plugins

# Each is a function of that name in a module of that name.
COMMANDS = (
    "serve",
    "index",
    "search",
    "evaluate",
    "reproduce",
    "methods",
    "cache",
    "download",
    "vocabulary",
)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command; with none named, ``serve``."""
    early = argparse.ArgumentParser("cbir", add_help=False, allow_abbrev=False)
    early.add_argument("--plugin", action="append", default=[])
    options, rest = early.parse_known_args(arguments)
    if not rest or rest[0] not in (*COMMANDS, "--help", "-h", "--version"):
        rest.insert(0, "serve")
    # The library shares out the cores itself, so BLAS need not start threads of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        add_plugin_files(options.plugin)
        for problem in load_plugins():
            warn(problem)
        _app(rest[0])(rest, prog_name="cbir")
    except CbirError as error:
        warn(f"Error: {error}")
        sys.exit(1)


def _app(chosen: str) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_cbir)
    for name in [chosen] if chosen in COMMANDS else COMMANDS:
        app.command(name)(getattr(importlib.import_module(f"cbir.cli.{name}"), name))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"CBIR Lab {version('cbir-lab')}")
        raise typer.Exit


def _cbir(
    plugin: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A Python file with a method of your own; any command."),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Compare, inspect and evaluate image retrieval methods.

    With no command, `cbir [DATASET]` opens the dashboard.
    """
