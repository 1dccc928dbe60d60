"""Classes from the way a folder is laid out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from cbir.datasets.catalogue import shipped_offers
from cbir.datasets.matching import shared_folder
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
_WANG_LOSSES = 10  # a damaged file or two should not cost the labels


def layout_labels(paths: Sequence[str]) -> list[str | None]:
    """Each picture's folder, less wrappers and splits such as ``train``, or None."""
    folders = [path.rpartition("/")[0] for path in paths]
    distinct = list(set(folders))
    parts = _without_splits([tuple(folder.split("/")) if folder else () for folder in distinct])
    parts = _reversed(_without_wrappers(_reversed(_without_wrappers(parts))))
    label = {f: readable("/".join(p)) or None for f, p in zip(distinct, parts, strict=True)}
    names = _published_names(set(label.values()) - {None})
    label = {folder: names.get(text or "", text) for folder, text in label.items()}
    return list(map(label.__getitem__, folders))


def _published_names(classes: set[str | None]) -> Mapping[str, str]:
    known = (o.class_names for o in shipped_offers() if classes <= o.class_names.keys())
    return next(known, {})


def _without_splits(folders: list[Parts]) -> list[Parts]:
    # `train` is a split only beside another kind of split: beside `bus`, it is a class.
    kinds: defaultdict[Parts, set[str]] = defaultdict(set)
    for parts in folders:
        for depth, name in enumerate(parts):
            if split := _SPLIT.fullmatch(name):
                kinds[parts[:depth]].add(split[1].lower())
    if not (depths := [len(parent) for parent, found in kinds.items() if len(found) > 1]):
        return folders
    depth = min(depths)
    # Archives often double the split, as in test/test; but train/train may again be a class.
    classes = {p[depth + 1] for p in folders if len(p) > depth + 1 and p[depth + 1] != p[depth]}

    def kept(parts: Parts) -> Parts:
        if len(parts) <= depth or not _SPLIT.fullmatch(split := parts[depth]):
            return parts
        below = parts[depth + 1 :]
        is_doubled = below[:1] == (split,) and (split not in classes or len(below) > 1)
        return parts[:depth] + (below[1:] if is_doubled else below)

    return list(map(kept, folders))


def _without_wrappers(folders: list[Parts]) -> list[Parts]:
    while len({parts[0] for parts in folders if parts}) == 1:
        if () in folders and max(map(len, folders)) == 1:
            break  # one class among loose pictures
        folders = [parts[1:] for parts in folders]
    return folders


def _reversed(folders: Iterable[Parts]) -> list[Parts]:
    return [parts[::-1] for parts in folders]


def wang_labels(paths: Sequence[str]) -> list[str | None] | None:
    """The classes of the Wang set, if these are its files: 0.jpg to 999.jpg in one folder."""
    if not _WANG_SIZE - _WANG_LOSSES <= len(paths) <= _WANG_SIZE:
        return None
    label = {f"{number}.jpg": _WANG_CLASSES[number // 100] for number in range(_WANG_SIZE)}
    wrapper = len(shared_folder(paths))
    names = [path[wrapper:].lower() for path in paths]
    is_wang = {"0.jpg", "999.jpg"} <= set(names) <= label.keys()
    return [label[name] for name in names] if is_wang else None
