"""What the view names: its dataset, collection, methods and query. All tabs share them.

Whatever a link names that does not exist gives way to the default, with a notice.
"""

import functools
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from cbir.alterations import alter, parse_alterations
from cbir.arrays import Pixels
from cbir.datasets import Dataset, list_datasets, open_listed
from cbir.datasets.builtin import DEFAULT_COLLECTION
from cbir.errors import CbirError
from cbir.images import load_image
from cbir.indexing.collection import Collection
from cbir.indexing.index import Index
from cbir.indexing.memo import Memo
from cbir.indexing.query import Query
from cbir.methods import registry
from cbir.methods.base import Ranker
from cbir.queries import cut_region, palette_picture, parse_palette, parse_region

from . import kept, launch, state
from .examples import opening_query
from .messages import notify_once, progress_card
from .text import distinct

_OPEN_DATASETS = 4
# A query holds some 150 bytes for each image of its collection, and its own pixels.
_QUERY_BYTES = 64 << 20

_indexes: Memo[Index] = Memo(_OPEN_DATASETS)
_opening = threading.Lock()
_queries: Memo[tuple[Collection, Memo[Query]]] = Memo(_OPEN_DATASETS)


@dataclass(frozen=True)
class Origin:
    """Where the query comes from: an image, a kept picture or a palette; then cut, then changed."""

    image: int | None = None
    picture: str | None = None
    palette: str | None = None
    region: str | None = None
    change: str | None = None


def dataset_names() -> dict[str, str]:
    """By key, every dataset that a link may name; no two have the same name."""
    names = {entry.key: entry.name for entry in list_datasets()}
    if (given := launch.given_dataset) is None:
        return distinct(names)
    # Listed first but numbered last, so that the others are called the same in every launch.
    key = given.key or given.name
    names = distinct({**names, key: names.get(key, given.name)})
    return {key: names[key], **names}


def dataset_key(names: Mapping[str, str]) -> str:
    """The one of ``dataset_names`` that the view names, by key or by name."""
    wanted = state.view().get("dataset")
    if wanted is not None:
        if wanted in names:
            return wanted
        for key, name in names.items():
            if name == wanted:
                return key
        notify_once(f"The dataset “{wanted[:80]}” is not here. Add it on the Datasets page.")
    return DEFAULT_COLLECTION if launch.given_dataset is None else next(iter(names))


def dataset() -> Dataset:
    """The view's dataset, built or unpacked now if need be."""
    key, given = dataset_key(dataset_names()), launch.given_dataset
    if given is not None and key == (given.key or given.name):
        return given
    return listed(key)


def listed(key: str) -> Dataset:
    """A built-in or added dataset, whatever the view names."""
    with progress_card() as progress:
        return open_listed(key, progress)


def index(of: Dataset | None = None) -> Index:
    """The one index of a dataset; by default the view's."""
    of = of or dataset()
    with _opening:
        found = _indexes.get(of)
        return _indexes.put(of, Index(of, list_in_background=True)) if found is None else found


def methods() -> list[Ranker]:
    """The view's methods."""
    rankers = []
    for spec in state.view().methods:
        try:
            rankers.append(registry.method(spec))
        except CbirError as error:
            notify_once(f"A method of this view is left out. {error}")
    return rankers or list(map(registry.method, registry.SEVEN))


def method_or(spec: str | None, default: str) -> Ranker:
    """The method that a link names, or else ``default``."""
    ranker: Ranker = registry.method(default)
    try:
        return registry.method(spec) if spec else ranker
    except CbirError as error:
        notify_once(f"{ranker.title} is shown instead. {error}")
        return ranker


def best() -> Ranker | None:
    """The row beside the chosen methods: ``best=off`` hides it, and a spec sets its parameters."""
    spec = state.view().get("best")
    return None if spec == "off" else method_or(spec, "best")


def collection(
    rankers: Iterable[str | Ranker] | None = None, of: Dataset | None = None
) -> Collection:
    """The dataset as it is now, with ``rankers`` (by default the view's) ready to search.

    It lists the folder, so call it once in a run.
    """
    opened = index(of)
    with progress_card() as progress:
        return opened.build(methods() if rankers is None else rankers, progress)


def origin(collection: Collection) -> Origin:
    """Where the view's query comes from; with none named, the collection's opening query."""
    view = state.view()
    path, picture = view.get("query"), view.get("picture")
    edited = functools.partial(
        Origin, region=_sound("region", parse_region), change=_sound("change", parse_alterations)
    )
    if palette := _sound("palette", parse_palette):
        return edited(palette=palette)
    if picture is not None:
        if kept.recall(picture, "png") is not None:
            return edited(picture=picture)
        notify_once("The picture of this link was uploaded elsewhere. Upload it again to use it.")
    elif path is not None and path in collection.numbers:
        return edited(collection.numbers[path])
    elif path is not None:
        notify_once(
            f"“{path[:200]}” is not in {collection.dataset.name}, so another query is shown."
        )
    return edited(opening_query(collection))


def original_pixels(collection: Collection, source: Origin) -> Pixels:
    """The query before it is cut and changed."""
    if source.palette is not None:
        return palette_picture(source.palette)
    if source.image is not None:
        return collection.pixels(source.image)
    return load_image(kept.recall(source.picture or "", "png") or b"")


def query(collection: Collection, source: Origin | None = None) -> Query:
    """The view's query, or ``source``. It remembers its rankings from one run to the next."""
    source = source or origin(collection)
    # Only those of a dataset's latest collection, since each keeps all of its features in memory.
    latest = _queries.get(collection.dataset)
    if latest is None or latest[0] is not collection:
        latest = _queries.put(collection.dataset, (collection, Memo(_QUERY_BYTES)))
    if (found := latest[1].get(source)) is not None:
        return found
    if source.image is not None and source == Origin(source.image):
        made = collection.query(source.image)
    else:
        pixels = original_pixels(collection, source)
        pixels = cut_region(pixels, source.region) if source.region else pixels
        made = collection.query(alter(pixels, source.change or ""))
    return latest[1].put(source, made, 150 * len(collection) + (2 << 20))


def query_label(collection: Collection, source: Origin | None = None) -> str | None:
    """The class of the query, which a change does not alter."""
    image = (source or origin(collection)).image
    return None if image is None else collection.labels[image]


def use_as_query(pixels: Pixels, **changes: state.Change) -> None:
    """Make any picture the query. Call it from a callback, or follow it with ``st.rerun()``."""
    state.update(picture=kept.keep_picture(pixels), region=None, change=None, **changes)


def _sound(name: str, parse: Callable[[str], object]) -> str | None:
    """The view's text under ``name``, if ``parse`` accepts it."""
    if (text := state.view().get(name)) is not None:
        try:
            parse(text)
        except CbirError as error:
            notify_once(f"The {name} in this link is ignored. {error}")
            return None
    return text
