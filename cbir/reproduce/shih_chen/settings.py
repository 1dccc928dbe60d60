"""Section 4.1: "These values are used because they give the best results"."""

from collections.abc import Mapping

from cbir.methods.base import Ranker
from cbir.methods.registry import method_color
from cbir.reproduce.document import Chart, Charts, Claim, Line, Section, Verdict
from cbir.reproduce.rules import UNBEATEN, Contest
from cbir.reproduce.shih_chen.methods import NAMES, PRIMITIVES
from cbir.reproduce.specimen import Specimen

_with = PRIMITIVES.with_settings
_WEIGHTS = ((0.1, 1, 1), (0.2, 1, 1), (0.4, 1, 1), (0.7, 1, 1), (1, 1, 1), (0.4, 2, 1), (0.4, 1, 2))

# key: (the claim, a setting's name, the method at each setting)
TRIED: Mapping[str, tuple[str, str, Mapping[str, Ranker]]] = {
    "blocks": (
        "100 blocks give the best results.",
        "{} blocks",
        {str(side * side): _with(blocks=side) for side in (4, 6, 8, 10, 12, 16)},
    ),
    "moments": (
        "Four moments give the best results.",
        "{} moments",
        {str(count): _with(moments=count) for count in range(1, 7)},
    ),
    "weights": (
        "The weights 0.4, 1 and 1 for Y, I and Q give the best results.",
        "weights {}",
        {f"{y:g}/{i}/{q}": _with(y_weight=y, i_weight=i, q_weight=q) for y, i, q in _WEIGHTS},
    ),
    "radius": (
        "A cluster radius of 15 gives the best results.",
        "radius {}",
        {str(radius): _with(radius=radius) for radius in (5, 10, 15, 20, 30, 45)},
    ),
}
VARIANTS = list(dict.fromkeys(r for _, _, tried in TRIED.values() for r in tried.values()))


def settings(specimen: Specimen) -> Section:
    """Each setting varied alone."""
    metric, scores = f"p@{specimen.depth}", specimen.scores(VARIANTS, [specimen.depth])
    charts, claims = [], []
    for key, (statement, naming, tried) in TRIED.items():
        axis = key.capitalize()
        ringed = list(tried.values()).index(PRIMITIVES)
        values = {naming.format(text): scores[r].of(metric) for text, r in tried.items()}
        contest = Contest.of(list(values)[ringed], values, specimen.seed)
        ours, verdict = contest.words(metric.upper()), Verdict.of(contest.unbeaten)
        claims.append(Claim(f"best_{key}", statement, "section 4.1", ours, UNBEATEN, verdict))
        means = [float(found.mean()) for found in values.values()]
        line = Line(NAMES[PRIMITIVES], means, method_color(PRIMITIVES.name))
        x_title = "Weights of Y/I/Q" if key == "weights" else axis
        charts.append(Chart(axis, x_title, metric.upper(), list(tried), [line], ringed))
    text = (
        "Each setting is varied while the others stay as in the paper. The ring marks its choice."
    )
    return Section("The paper's settings", [text, Charts(charts[:2]), Charts(charts[2:])], claims)
