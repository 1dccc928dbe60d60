"""Scoring methods against labels, under changes to the query, and with simulated feedback."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cbir.evaluation.comparison import Evaluation as Evaluation
    from cbir.evaluation.comparison import evaluate as evaluate
    from cbir.evaluation.exports import export as export
    from cbir.evaluation.robustness import measure_robustness as measure_robustness
    from cbir.evaluation.simulation import simulate_feedback as simulate_feedback
    from cbir.evaluation.sweeps import sweep as sweep

# Imported on first use, so that the command line can read `defaults` without waiting for numpy.
_HOMES = {
    "Evaluation": "comparison",
    "evaluate": "comparison",
    "export": "exports",
    "measure_robustness": "robustness",
    "simulate_feedback": "simulation",
    "sweep": "sweeps",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
