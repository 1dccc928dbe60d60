"""Classes from the way a folder is laid out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from cbir.datasets.names import readable

Parts: TypeAlias = tuple[str, ...]

_SPLIT = re.compile(
    r"(?:.*[ _-])?(train|val|test|dev|eval|pred)(?:ing|id|idation|uation)?"
    r"(?:[ _-]?(?:set|data|images|\d+))?",
    re.IGNORECASE,
)
# Wang, Li and Wiederhold's set is distributed flat: each hundred is one class.
_WANG_CLASSES = (
    *("people", "beach", "buildings", "buses", "dinosaurs"),
    *("elephants", "flowers", "horses", "mountains", "food"),
)
_WANG_SIZE = 1000


def layout_labels(paths: Sequence[str]) -> list[str | None]:
    """Each picture's folder, less wrappers and splits such as ``train``, or None."""
    folders = [path.rpartition("/")[0] for path in paths]
    distinct = list(set(folders))
    if len(distinct) == 1 and (wang := _wang_labels(paths)):
        return wang
    parts = _without_splits([tuple(folder.split("/")) if folder else () for folder in distinct])
    parts = _reversed(_without_wrappers(_reversed(_without_wrappers(parts))))
    label = {f: readable("/".join(p)) or None for f, p in zip(distinct, parts, strict=True)}
    return list(map(label.__getitem__, folders))


def _without_splits(folders: list[Parts]) -> list[Parts]:
    # `train` is a split only beside another kind of split: beside `bus`, it is a class.
    kinds: defaultdict[Parts, set[str]] = defaultdict(set)
    for parts in folders:
        for depth, name in enumerate(parts):
            if split := _SPLIT.fullmatch(name):
                kinds[parts[:depth]].add(split[1].lower())
    parents = {parent for parent, found in kinds.items() if len(found) > 1}

    def kept(parts: Parts) -> Parts:
        splits = {n for d, n in enumerate(parts) if parts[:d] in parents and _SPLIT.fullmatch(n)}
        return tuple(name for name in parts if name not in splits)

    return list(map(kept, folders)) if parents else folders


def _without_wrappers(folders: list[Parts]) -> list[Parts]:
    while len({parts[0] for parts in folders if parts}) == 1:
        if () in folders and max(map(len, folders)) == 1:
            break  # one class among loose pictures
        folders = [parts[1:] for parts in folders]
    return folders


def _reversed(folders: Iterable[Parts]) -> list[Parts]:
    return [parts[::-1] for parts in folders]


def _wang_labels(paths: Sequence[str]) -> list[str | None] | None:
    if len(paths) != _WANG_SIZE:
        return None
    label = {f"{number}.jpg": _WANG_CLASSES[number // 100] for number in range(_WANG_SIZE)}
    names = [path.rpartition("/")[2].lower() for path in paths]
    return [label[name] for name in names] if label.keys() == set(names) else None
