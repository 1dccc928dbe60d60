"""``cbir download``."""

from typing import Annotated

import typer

from cbir.cli import common
from cbir.errors import CbirError


def download(
    method: Annotated[
        str, typer.Argument(metavar="METHOD", help="Only dinov2 has a model.")
    ] = "dinov2",
) -> None:
    """Fetch the model of dinov2 (88 MB) from huggingface.co."""
    from cbir.methods.dinov2 import Dinov2

    if method.lower() != Dinov2.name:
        raise CbirError(f"Only dinov2 has a model to download, not {method!r}.")
    with common.progress_display() as progress:
        folder = Dinov2.download(progress)
    print(f"dinov2 is ready. Its model is in {folder}.")
