"""Figures 2 and 3: the colour methods on a database in which every picture has a class."""

from collections.abc import Mapping

import numpy as np

from cbir.evaluation.scores import Scores
from cbir.methods.base import Ranker
from cbir.reproduce.curves import method_lines, recall_chart
from cbir.reproduce.document import Chart, Charts, Claim, Column, Line, Section, Table, Verdict
from cbir.reproduce.rules import LEADS, Contest, listing
from cbir.reproduce.shih_chen.methods import COLOR, NAMES, PRIMITIVES
from cbir.reproduce.specimen import Specimen


def precision_curves(specimen: Specimen, scores: Mapping[Ranker, Scores]) -> Section:
    """Figure 2."""
    metric, compared = f"p@{specimen.depth}", {ranker: scores[ranker] for ranker in COLOR}
    curves = {ranker: found.precision_by_k.tolist() for ranker, found in compared.items()}
    depths = list(range(1, len(curves[PRIMITIVES]) + 1))
    on_top = int((np.max([curves[r] for r in COLOR[1:]], axis=0) < curves[PRIMITIVES]).sum())
    values = {NAMES[ranker]: found.of(metric) for ranker, found in compared.items()}
    contest = Contest.of(NAMES[PRIMITIVES], values, specimen.seed)
    claim = Claim(
        "primitives_lead",
        "Primitives are better than the seven other colour methods.",
        "Figure 2",
        f"{contest.words(metric.upper())} On top at {on_top} of {len(depths)} depths.",
        LEADS,
        Verdict.of(contest.leads),
    )
    by_depth = Chart(
        "Precision against the number of results",
        "Results",
        "Precision",
        depths,
        method_lines(NAMES, curves),
    )
    charts = Charts([by_depth, recall_chart("Precision against recall", NAMES, compared)])
    return Section("Precision curves", [charts], [claim])


def precision_by_class(specimen: Specimen, scores: Mapping[Ranker, Scores]) -> Section:
    """Figure 3."""
    metric = f"p@{specimen.depth}"
    means = [scores[ranker].by_class(metric) for ranker in COLOR]
    rows = {name: np.array([mean[name] for mean in means]).round(9) for name in means[0]}
    places = {name: 1 + int((row > row[0]).sum()) for name, row in rows.items()}
    outside = [f"{name} (place {place})" for name, place in places.items() if place > 3]
    weak = np.array([ranker.name in ("color_moments", "color_set") for ranker in COLOR])
    last = sum(row[weak].min() < row[~weak].min() for row in rows.values())
    claims = [
        Claim(
            "top_three",
            "Primitives are among the best three methods for every class.",
            "Figure 3",
            f"In the top three for {len(rows) - len(outside)} of {len(rows)} classes"
            + (f"; not for {listing(outside)}." if outside else "."),
            f"Holds if no class has three methods with a higher {metric.upper()}.",
            Verdict.of(not outside),
        ),
        Claim(
            "weakest_methods",
            "Colour moments and colour set are the worst for most classes.",
            "section 4.1",
            f"One of the two comes last in {last} of {len(rows)} classes.",
            "Holds if that is more than half of them.",
            Verdict.of(last > len(rows) / 2),
        ),
    ]
    lines = [Line(name, row.tolist()) for name, row in rows.items()]
    lines.append(Line("All queries", [scores[ranker][metric] for ranker in COLOR], strong=True))
    columns = [Column(NAMES[ranker]) for ranker in COLOR]
    table = Table(f"Precision at {specimen.depth}", "Class", columns, lines, shaded=True)
    return Section("Precision by class", [table], claims)
