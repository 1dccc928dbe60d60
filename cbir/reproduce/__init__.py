"""Both papers' experiments, rerun on a dataset, with a verdict on each claim."""

import shlex
from collections.abc import Iterable

from cbir import alterations
from cbir.arrays import Array
from cbir.errors import CbirError
from cbir.evaluation.provenance import describe_collection, versions
from cbir.evaluation.subjects import Source, collection_of
from cbir.indexing.codec import decode_text, encode_text
from cbir.indexing.collection import Collection
from cbir.indexing.keys import content_digest
from cbir.progress import Progress, silent
from cbir.reproduce import shih_chen, xie
from cbir.reproduce.document import Report
from cbir.reproduce.page import to_html
from cbir.reproduce.specimen import Specimen

__all__ = ["PAPERS", "Report", "reproduce", "saved_html", "to_html"]

PAPERS = {"shih-chen": shih_chen.chapter, "xie": xie.chapter}
_VERSION = 1
"""Raise it whenever a saved report would change."""


def reproduce(
    dataset: Source,
    papers: Iterable[str] = tuple(PAPERS),
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> Report:
    """Rerun the experiments on a labelled dataset; ``to_html`` turns the result into one page."""
    chosen = list(dict.fromkeys(papers))
    if unknown := set(chosen) - set(PAPERS):
        raise CbirError(f"There is no paper {min(unknown)!r}; there are {', '.join(PAPERS)}.")
    whole = collection_of(dataset, (), progress)
    specimen = Specimen.of(whole, seed, progress)
    chapters = [PAPERS[paper](specimen) for paper in chosen]
    command = ["cbir", "reproduce", "DATASET", "--seed", str(seed)]
    if len(chosen) < len(PAPERS):
        command += [word for paper in chosen for word in ("--paper", paper)]
    described = describe_collection(whole)
    settings = {
        "Command": shlex.join(command),
        "Hash of the pictures": described["pictures_hash"],
        "Hash of the labels": described["labels_hash"],
        "Versions": ", ".join(f"{name} {version}" for name, version in versions().items()),
    }
    report = Report(
        whole.dataset.name, specimen.among_distractors().description, chapters, settings
    )
    if len(chosen) == len(PAPERS):
        saved: dict[str, Array] = {"html": encode_text(to_html(report))}
        whole.shelf.keep(_saved_name(whole, seed), saved)
    return report


def saved_html(collection: Collection, seed: int = 0) -> str | None:
    """The last full report on just these pictures and labels, if the cache has it."""
    saved = collection.shelf.recall(_saved_name(collection, seed))
    return None if saved is None else decode_text(saved["html"])


def _saved_name(collection: Collection, seed: int) -> str:
    methods = [ranker.identity for ranker in (*shih_chen.METHODS, *xie.METHODS)]
    made_from = repr(
        (_VERSION, alterations.VERSION, seed, describe_collection(collection), versions(), methods)
    )
    return f"derived/report/{content_digest(made_from.encode()).hex()}"
