"""What is needed to repeat a run."""

import os
import platform
import shlex
from collections.abc import Iterable, Sequence
from importlib import metadata
from typing import Any

from cbir.evaluation.comparison import Evaluation
from cbir.evaluation.robustness import Robustness
from cbir.evaluation.tables import Result
from cbir.images import LOADER_VERSION
from cbir.indexing.collection import Collection
from cbir.indexing.keys import content_digest
from cbir.methods.base import Ranker

FORMAT_VERSION = 1
_PACKAGES = ("cbir-lab", "numpy", "numba", "pillow", "scipy", "scikit-image", "PyWavelets")


def versions() -> dict[str, str]:
    """Of Python, of the picture loader, and of the packages that can move a figure."""
    packages = {name: metadata.version(name) for name in _PACKAGES}
    return {**packages, "python": platform.python_version(), "loader": str(LOADER_VERSION)}


def describe_collection(collection: Collection) -> dict[str, Any]:
    """Two collections with the same two hashes give the same figures, whatever their names."""
    labels = os.fsencode("\0".join(label or "" for label in collection.labels))
    return {
        "name": collection.dataset.name,
        "pictures": len(collection),
        "classes": len(collection.classes),
        "skipped": len(collection.skipped),
        "pictures_hash": collection.shelf.fingerprint.hex(),
        "labels_hash": content_digest(labels).hex(),
    }


def provenance(
    result: Result, baseline: Ranker | None = None, metric: str = "map"
) -> dict[str, Any]:
    """The data, settings and versions of a run, and a command that repeats it."""
    rankers: Sequence[Ranker]
    if isinstance(result, Robustness):
        rankers, protocol = list(result.ranks), result.protocol
        options = ["--robustness", *_repeated("--change", result.changes)]
        options += ["--queries", str(len(result.images)), "--seed", str(result.seed)]
    else:
        judgements = result.judgements
        options = [*_repeated("--k", result.ks), "--queries", str(len(judgements.queries))]
        options += ["--seed", str(judgements.seed)]
        if isinstance(result, Evaluation):
            rankers, protocol = list(result.scores), judgements.protocol
            options += ["--metric", metric, *(["--against", baseline.spec] if baseline else [])]
        else:
            rankers, protocol = result.methods, result.protocol
            options += ["--feedback", *_repeated("--learner", result.values)]
            options += ["--rounds", str(result.rounds), "--user", result.user]
    methods = _repeated("--method", (ranker.spec for ranker in rankers))
    failed = {getattr(key, "spec", key): why for key, why in result.failures.items()}
    return {
        "format": FORMAT_VERSION,
        "command": shlex.join(["cbir", "evaluate", "DATASET", *methods, *options]),
        "protocol": protocol,
        "dataset": describe_collection(result.collection),
        "methods": {ranker.spec: _describe_ranker(ranker) for ranker in rankers},
        "failures": failed,
        "versions": versions(),
    }


def _describe_ranker(ranker: Ranker) -> dict[str, Any]:
    features = [part.feature_key for part in ranker.parts]
    return {"version": ranker.version, "parameters": ranker.settings, "features": features}


def _repeated(option: str, values: Iterable[object]) -> list[str]:
    return [word for value in values for word in (option, str(value))]
