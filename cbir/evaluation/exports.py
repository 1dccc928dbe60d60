"""Results as files, in a folder or a zip archive. Large files are streamed."""

import io
import json
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import quote

import numpy as np

from cbir.errors import CbirError
from cbir.evaluation import trec
from cbir.evaluation.comparison import Evaluation
from cbir.evaluation.provenance import provenance
from cbir.evaluation.robustness import Robustness
from cbir.evaluation.tables import Result, tables
from cbir.files import write_file
from cbir.indexing.collection import Collection
from cbir.indexing.keys import content_digest
from cbir.methods import registry
from cbir.methods.base import Method, Ranker
from cbir.progress import Progress, silent
from cbir.spreadsheets import csv_bytes

File: TypeAlias = tuple[str, Iterable[bytes]]
"""A relative name, and the content in pieces."""

FORMATS = ("csv", "json", "trec", "npz")
_LONGEST_STEM = 150


def export(
    result: Result,
    folder: str | os.PathLike[str],
    formats: Sequence[str] = ("csv", "json"),
    **options: Any,
) -> list[Path]:
    """Write ``files`` into a folder, and return their paths."""
    written = []
    for name, pieces in files(result, formats, **options):
        written.append(Path(folder).expanduser() / name)
        write_file(written[-1], pieces)
    return written


def archive(contents: Iterable[File]) -> bytes:
    """Files as one zip archive."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, pieces in contents:
            with zipped.open(name, "w", force_zip64=True) as file:
                file.writelines(pieces)
    return buffer.getvalue()


def check_formats(formats: Iterable[str]) -> None:
    """Refuse a format that does not exist."""
    if unknown := set(formats) - set(FORMATS):
        raise CbirError(f"There is no format {min(unknown)!r}; there are {', '.join(FORMATS)}.")


def files(
    result: Result,
    formats: Sequence[str],
    *,
    baseline: str | Ranker | None = None,
    metric: str = "map",
    trec_depth: int | None = None,
    progress: Progress = silent,
) -> Iterator[File]:
    """The files of each format, and the settings that repeat the run.

    A TREC run holds whole rankings unless ``trec_depth`` cuts them.
    """
    check_formats(formats)
    if "trec" in formats:
        if not isinstance(result, Evaluation):
            raise CbirError("TREC files need labels, and are written for a plain evaluation only.")
        trec.check_size(result, trec_depth)
    settings = provenance(result, registry.method(baseline) if baseline else None, metric)
    kind, rankers = _kind_and_rankers(result)
    yield f"{kind}-settings.json", [_json(settings)]
    rows = tables(result, baseline, metric) if {"csv", "json"} & set(formats) else {}
    if "json" in formats:
        yield f"{kind}.json", [_json({"settings": settings, **rows})]
    if "csv" in formats:
        yield from ((f"{kind}-{name}.csv", [csv_bytes(table)]) for name, table in rows.items())
    if "trec" in formats and isinstance(result, Evaluation):
        yield "trec/qrels.txt", trec.qrels(result)
        for ranker in rankers:
            yield f"trec/{_stem(ranker)}.run", trec.run(result, ranker, trec_depth, progress)
    if "npz" in formats:
        yield from feature_files(result.collection, rankers)


def feature_files(collection: Collection, rankers: Iterable[Ranker]) -> Iterator[File]:
    """One ``.npz`` for each method; for a fusion, one for each of its parts."""
    for method in dict.fromkeys(part for ranker in rankers for part in ranker.parts):
        yield f"features/{_stem(method)}.npz", [_npz(collection, method)]


def _npz(collection: Collection, method: Method) -> bytes:
    order = collection.by_path
    gallery = collection.gallery(method).take(order)
    arrays: dict[str, Any] = {
        "features": gallery.rows,
        "paths": np.array([collection.paths[image] for image in order]),
        "labels": np.array([collection.labels[image] or "" for image in order]),
        "method": np.array(method.spec),
        "feature_key": np.array(method.feature_key),
    }
    if gallery.offsets is not None:
        arrays["offsets"] = gallery.offsets
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def _kind_and_rankers(result: Result) -> tuple[str, Sequence[Ranker]]:
    if isinstance(result, Evaluation):
        return "evaluation", list(result.scores)
    if isinstance(result, Robustness):
        return "robustness", list(result.ranks)
    return "feedback", result.methods


def _stem(ranker: Ranker) -> str:
    stem = quote(ranker.spec.replace(":", "-", 1), "=,")
    if len(stem) <= _LONGEST_STEM:
        return stem
    return f"{stem[:_LONGEST_STEM]}-{content_digest(stem.encode()).hex()[:8]}"


def _json(value: object) -> bytes:
    return json.dumps(value, indent=1, allow_nan=False).encode() + b"\n"
