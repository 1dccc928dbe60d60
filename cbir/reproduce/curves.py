"""Scores as the report's lines and charts."""

from collections.abc import Mapping, Sequence

from cbir.evaluation.metrics import RECALL_LEVELS
from cbir.evaluation.scores import Scores
from cbir.methods.base import Ranker
from cbir.methods.registry import method_color
from cbir.reproduce.document import Chart, Line

_DASHES = ("", "7 4", "2 3", "9 3 2 3")


def method_lines(
    names: Mapping[Ranker, str], values: Mapping[Ranker, Sequence[float | None]]
) -> list[Line]:
    """A line for each method of ``values``. The first of ``names`` is the paper's own."""
    lines = []
    seen: list[str] = []
    for ranker, found in values.items():
        dash = _DASHES[seen.count(ranker.name) % len(_DASHES)]
        strong = ranker == next(iter(names))
        lines.append(Line(names[ranker], found, method_color(ranker.name), strong, dash))
        seen.append(ranker.name)
    return lines


def recall_chart(title: str, names: Mapping[Ranker, str], scores: Mapping[Ranker, Scores]) -> Chart:
    """Interpolated precision against recall."""
    curves = {ranker: found.precision_by_recall.tolist() for ranker, found in scores.items()}
    return Chart(title, "Recall", "Precision", RECALL_LEVELS.tolist(), method_lines(names, curves))
