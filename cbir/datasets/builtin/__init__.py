"""Two labelled collections that need no download: they are painted on first use."""

from cbir.datasets.builtin.building import build_collection
from cbir.datasets.builtin.recipes import Example, recipe

BUILT_IN = {name: recipe(name).description for name in ("teaching", "photos")}
"""Each collection's description, by name."""
DEFAULT_COLLECTION = "teaching"


def examples(name: str) -> tuple[Example, ...]:
    """Queries on which the methods disagree, the opening one first; none for another dataset."""
    return recipe(name).examples if name in BUILT_IN else ()


def credits(name: str) -> tuple[str, ...]:
    """Whose pictures a built-in collection is made from, a line each."""
    return recipe(name).credits if name in BUILT_IN else ()


__all__ = ["BUILT_IN", "DEFAULT_COLLECTION", "Example", "build_collection", "credits", "examples"]
