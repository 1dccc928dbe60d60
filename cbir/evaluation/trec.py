"""TREC run and qrels files. A picture's identifier is its path, percent-encoded."""

import os
from collections.abc import Iterator
from urllib.parse import quote

import numpy as np

from cbir.errors import CbirError
from cbir.evaluation.comparison import Evaluation
from cbir.evaluation.defaults import MAX_TREC_LINES
from cbir.methods.base import Ranker
from cbir.progress import Progress, silent


def identifier(path: str) -> str:
    """Without white space; ``urllib.parse.unquote`` gives the path back."""
    return quote(os.fsencode(path))


def qrels_lines(evaluation: Evaluation) -> int:
    """The length of the qrels file."""
    judgements = evaluation.judgements
    return int((judgements.class_sizes[judgements.queries] - 1).sum())


def check_size(evaluation: Evaluation, depth: int | None) -> None:
    """Refuse an export whose qrels, or whose run for one method, would be past the limit."""
    if depth is not None and depth < 1:
        raise CbirError(f"The depth of a TREC run must be at least 1, not {depth}.")
    if (lines := qrels_lines(evaluation)) > MAX_TREC_LINES:
        raise CbirError(
            f"The TREC qrels would have {lines:,} lines; the limit is {MAX_TREC_LINES:,}. "
            "Give fewer queries (--queries)."
        )
    whole = len(evaluation.collection) - 1
    lines = len(evaluation.judgements.queries) * min(depth or whole, whole)
    if lines > MAX_TREC_LINES:
        raise CbirError(
            f"A TREC run would have {lines:,} lines; the limit is {MAX_TREC_LINES:,}. "
            "Give fewer queries, or a smaller depth (--trec-depth)."
        )


def qrels(evaluation: Evaluation) -> Iterator[bytes]:
    """For each query, the other pictures of its class."""
    names, classes = _identifiers(evaluation), evaluation.judgements.classes
    for query in evaluation.judgements.queries.tolist():
        classmates = np.flatnonzero(classes == classes[query]).tolist()
        lines = (f"{names[query]} 0 {names[image]} 1\n" for image in classmates if image != query)
        yield "".join(lines).encode()


def run(
    evaluation: Evaluation, ranker: Ranker, depth: int | None, progress: Progress = silent
) -> Iterator[bytes]:
    """Each query's ranking, searched again. Scores fall with rank, so no tool reorders ties."""
    collection, queries = evaluation.collection, evaluation.judgements.queries.tolist()
    names, tag, count = _identifiers(evaluation), quote(ranker.spec, ":=,"), len(collection)
    endings = [f" {rank} {count - rank} {tag}\n" for rank in range(1, count)][:depth]
    for done, query in enumerate(queries):
        progress(f"Writing the run of {ranker.label}", done, len(queries))
        order = collection.query(query).ranking(ranker).order[:depth].tolist()
        start = f"{names[query]} Q0 "
        lines = [start + names[image] + end for image, end in zip(order, endings, strict=True)]
        yield "".join(lines).encode()


def _identifiers(evaluation: Evaluation) -> list[str]:
    return [identifier(path) for path in evaluation.collection.paths]
