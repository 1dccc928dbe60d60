"""``cbir serve``: the dashboard."""

import contextlib
import errno
import os
import pkgutil
import socket
import threading
import time
import webbrowser
from typing import Annotated, Literal
from urllib.parse import urlencode

import typer

from cbir.cli.common import MethodsOption, progress_display
from cbir.errors import CbirError

_HOST = "127.0.0.1"
_USUAL_PORTS = range(8501, 8521)

Page = Literal["compare", "inspect", "feedback", "evaluate", "map", "learn", "datasets"]


def serve(
    dataset: Annotated[
        str | None,
        typer.Argument(
            metavar="[DATASET]", help="A folder, an archive, photos, teaching, or an added dataset."
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=65535,
            help="0 takes any free port.",
            show_default="the first free one from 8501",
        ),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    page: Annotated[Page, typer.Option(help="The page to open.")] = "compare",
    query: Annotated[
        str | None, typer.Option(metavar="PATH", help="The query, by its path in the dataset.")
    ] = None,
    method: MethodsOption = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", min=1, help="Results for each method.")
    ] = None,
    setting: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Any other part of the page's address."),
    ] = None,
) -> None:
    """Open the dashboard, on this machine only."""
    from cbir.datasets import open_dataset
    from cbir.methods import registry

    view = {
        "query": query,
        "methods": " ".join(registry.method(spec).spec for spec in method or ()),
        "top": top,
        **dict(map(_name_and_value, setting or ())),
    }
    with progress_display() as progress:
        opened = None if dataset is None else open_dataset(dataset, progress)
    chosen = _free_port(port)
    written = urlencode({name: value for name, value in view.items() if value}, errors="replace")
    address = f"http://{_HOST}:{chosen}/{'' if page == 'compare' else page}?{written}".rstrip("?")
    threading.Thread(target=_announce, args=(chosen, address, no_browser), daemon=True).start()
    # By name, because the library never imports the dashboard.
    pkgutil.resolve_name("cbir_dashboard.launch:run")(_HOST, chosen, opened)


def _name_and_value(setting: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise CbirError(f"Write --set as NAME=VALUE, not {setting!r}.")
    return name, value


def _free_port(wanted: int | None) -> int:
    for port in [*_USUAL_PORTS, 0] if wanted is None else [wanted]:
        try:
            with socket.create_server((_HOST, port)) as trial:
                return int(trial.getsockname()[1])
        except OSError as error:
            reason = os.strerror(error.errno or errno.EADDRINUSE).lower()
    raise CbirError(f"Cannot listen on port {port}: {reason}. Leave out --port to take a free one.")


def _announce(port: int, address: str, no_browser: bool) -> None:
    while not _is_serving(port):
        time.sleep(0.05)
    print(f"CBIR Lab is running (Ctrl+C stops it) at {address}", flush=True)
    if not no_browser:
        webbrowser.open(address)


def _is_serving(port: int) -> bool:
    from http.client import HTTPConnection, HTTPException

    with contextlib.closing(HTTPConnection(_HOST, port)) as connection:
        try:
            connection.request("GET", "/_stcore/health")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False
