"""Datasets I, II and III. Only the features of the derived pictures are kept."""

import contextlib
import functools
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cbir import alterations
from cbir.arrays import Array
from cbir.evaluation.judgements import Judgements
from cbir.evaluation.scores import Scores, score
from cbir.indexing.ranking import stable_order
from cbir.indexing.workers import Workers
from cbir.methods.base import Method, Ranker
from cbir.methods.gallery import Gallery
from cbir.methods.guards import checked_feature
from cbir.reproduce.specimen import PAPERS_DEPTH, Specimen
from cbir.reproduce.xie.methods import METHODS

ROTATIONS = ("rotate:45", "rotate:90", "rotate:180", "rotate:270")
SHRINKINGS = ("scale:80", "scale:60", "scale:40")
VERSIONS = ("", *ROTATIONS, *SHRINKINGS)
DATASETS = {"I": ("",), "II": ("", *ROTATIONS), "III": ("", *SHRINKINGS)}
_PICTURES_SAVED_TOGETHER = 100


@dataclass(frozen=True, eq=False)
class Run:
    """One method on one dataset, with the query counted among its own results.

    Version ``v`` of picture ``i`` is image ``i * versions + v``.
    """

    scores: Scores
    versions: int
    extraction: Array
    """Processor seconds for each image."""

    @property
    def precision(self) -> Array:
        """For each query, at the paper's 50 results."""
        return self.scores.of(f"p@{PAPERS_DEPTH}")

    @property
    def recall(self) -> Array:
        """For each query, at the paper's 50 results."""
        return self.scores.of(f"recall@{PAPERS_DEPTH}")

    @property
    def milliseconds(self) -> Array:
        """For each query, its extraction and its search."""
        extraction = self.extraction[self.scores.judgements.queries]
        return np.asarray(1000 * (extraction + self.scores.seconds))

    @property
    def precision_without_copies(self) -> Array:
        """As ``precision``, with the query's other versions taken out of its list."""
        judgements, top = self.scores.judgements, self.scores.top
        queries = judgements.queries[:, None]
        kept = (top // self.versions != queries // self.versions) | (top == queries)
        kept &= kept.cumsum(axis=1) <= PAPERS_DEPTH
        right = judgements.classes[top] == judgements.classes[queries]
        return np.asarray((right & kept).sum(axis=1) / PAPERS_DEPTH)

    def by_picture(self, values: Array) -> Array:
        """The mean over each picture's versions, which are not independent queries."""
        return np.asarray(values.reshape(-1, self.versions).mean(axis=1))


Runs = Mapping[str, Mapping[Ranker, Run]]
"""By dataset, then by method."""


def run_all(specimen: Specimen) -> Runs:
    """Every method on every dataset."""
    starts = range(0, len(specimen.collection), _PICTURES_SAVED_TOGETHER)
    recipe = "+".join([*VERSIONS, *(method.feature_key for method in METHODS)])
    batches = [
        specimen.derived(
            f"{alterations.VERSION}/{recipe}/{start}", functools.partial(_derive, specimen, start)
        )
        for start in starts
    ]
    arrays = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
    return {
        name: {
            method: _run(
                specimen, name, method, arrays[method.spec], arrays["seconds"][..., number]
            )
            for number, method in enumerate(METHODS)
        }
        for name in DATASETS
    }


def _derive(specimen: Specimen, start: int) -> dict[str, Array]:
    """Features as pictures × versions × components, and their times."""
    collection = specimen.collection

    def extract(image: int) -> tuple[list[list[Array]], Array]:
        pixels = collection.pixels(image)
        features: list[list[Array]] = [[] for _ in METHODS]
        seconds = np.empty((len(VERSIONS), len(METHODS)))
        for row, change in enumerate(VERSIONS):
            version = alterations.alter(pixels, change)
            for column, method in enumerate(METHODS):
                began = time.thread_time()
                features[column].append(checked_feature(method, version))
                seconds[row, column] = time.thread_time() - began
        return features, seconds

    extract(start)  # loads compiled code, which is not to be timed
    images = range(start, min(start + _PICTURES_SAVED_TOGETHER, len(collection)))
    done = []
    with contextlib.closing(Workers().map(extract, images)) as results:
        for result in results:
            done.append(result)
            specimen.progress("Turning and shrinking pictures", start + len(done), len(collection))
    arrays = {m.spec: np.array([found[n] for found, _ in done]) for n, m in enumerate(METHODS)}
    return arrays | {"seconds": np.array([seconds for _, seconds in done])}


def _run(specimen: Specimen, dataset: str, method: Method, features: Array, seconds: Array) -> Run:
    chosen: Sequence[int] = [VERSIONS.index(change) for change in DATASETS[dataset]]
    count, original = len(chosen), specimen.judgements
    rows = np.ascontiguousarray(features[:, chosen].reshape(-1, features.shape[2]))
    gallery = method.with_statistics(Gallery(rows))
    queries = (original.queries[:, None] * count + np.arange(count)).ravel()
    judgements = Judgements(original.classes.repeat(count), original.class_names, queries)

    def search(query: int) -> Array:
        return stable_order(method.distances(rows[query], gallery))

    search(0)  # loads compiled code, which is not to be timed
    stage = f"Scoring {method.label} on dataset {dataset}"
    ks = [PAPERS_DEPTH // count for count in (5, 4, 1)]
    scores = score(search, judgements, ks, stage, specimen.progress, time.thread_time)
    return Run(scores, count, seconds[:, chosen].ravel())
