"""Reading the recipes in ``data/``."""

import functools
import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cbir.datasets.builtin.scenes import Scene
    from cbir.datasets.builtin.shots import Shot

PAINTING_VERSION = 1
"""Raise it whenever the code would paint a recipe differently."""


@dataclass(frozen=True)
class Example:
    """A query on which the methods disagree. ``path`` is relative to the collection."""

    path: str
    caption: str
    finds: str
    """A method that does well on it."""
    fails: str
    """A method that does badly."""


@dataclass(frozen=True)
class Recipe:
    """A built-in collection."""

    name: str
    description: str
    pictures: Mapping[str, Mapping[str, Any]]
    """Each picture's settings, by relative path."""
    examples: tuple[Example, ...]
    credits: tuple[str, ...]

    @functools.cached_property
    def version(self) -> str:
        """Changes whenever the pictures would."""
        from cbir import alterations

        made_from = repr((PAINTING_VERSION, alterations.VERSION, self.pictures))
        return hashlib.sha256(made_from.encode()).hexdigest()[:12]

    def picture(self, path: str) -> "Scene | Shot":
        """What paints the picture at ``path``."""
        from cbir.datasets.builtin.scenes import Scene
        from cbir.datasets.builtin.shots import Shot

        settings = self.pictures[path]
        return (Shot if "view" in settings else Scene)(seed=path, **settings)


@functools.cache
def recipe(name: str) -> Recipe:
    """Picture number i of a class takes item i of each list of settings, which wrap around."""
    table = tomllib.loads((resources.files("cbir_data") / f"{name}.toml").read_text("utf-8"))
    pictures = {}
    for label, own in table["classes"].items():
        lists = table["every_class"] | own
        for number in range(table["pictures_in_a_class"]):
            settings = {key: values[number % len(values)] for key, values in lists.items()}
            for key in settings.keys() & {"view", "on"}:
                settings[key] = table["views"][settings[key]] if settings[key] else None
            pictures[f"{label}/{label}-{number + 1:02}.jpg"] = dict(sorted(settings.items()))
    examples = tuple(Example(**example) for example in table["examples"])
    return Recipe(name, table["description"], pictures, examples, tuple(table["credits"]))
