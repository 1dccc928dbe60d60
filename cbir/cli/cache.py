"""``cbir cache``."""

from enum import StrEnum
from typing import Annotated

import typer

from cbir.cli import common


class Action(StrEnum):
    """What to do with the cache."""

    INFO = "info"
    CLEAR = "clear"


def cache(
    action: Annotated[Action, typer.Argument(metavar="[info|clear]")] = Action.INFO,
    dataset: Annotated[
        str | None, typer.Argument(metavar="[DATASET]", help="Only this dataset's share.")
    ] = None,
    as_json: common.JsonOption = False,
) -> None:
    """Show or clear the feature cache. Pictures, the dataset list and marks are never touched."""
    from cbir.datasets import open_dataset
    from cbir.folders import cache_folder, data_folder
    from cbir.indexing.keys import folder_owner
    from cbir.indexing.store import open_store

    store = open_store()
    owner = None if dataset is None else folder_owner(open_dataset(dataset).root)
    if action is Action.CLEAR:
        store.clear(owner)
    size = store.size(owner)
    if as_json:
        common.print_json({"cache": str(cache_folder()), "data": str(data_folder()), "bytes": size})
    else:
        print(f"Cache folder: {cache_folder()}")
        print(f"Features and thumbnails: {size / 1e6:,.1f} MB")
        print(f"Dataset list, labels and marks: {data_folder()}")
    if store.problem:
        raise typer.Exit(1)
