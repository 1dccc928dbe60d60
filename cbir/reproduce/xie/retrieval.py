"""Tables 1 to 4 and Figure 7."""

from collections.abc import Callable, Iterable
from operator import attrgetter

import numpy as np

from cbir.arrays import Array
from cbir.evaluation.scores import class_means
from cbir.methods.base import Ranker
from cbir.reproduce.curves import method_lines, recall_chart
from cbir.reproduce.document import Charts, Claim, Column, Line, Section, Table, Verdict
from cbir.reproduce.rules import LEADS, TOLERANCE, UNBEATEN, WITHIN_TOLERANCE, Contest
from cbir.reproduce.specimen import PAPERS_CLASS_SIZE, PAPERS_DEPTH, Specimen
from cbir.reproduce.xie.datasets import DATASETS, Run, Runs
from cbir.reproduce.xie.methods import (
    AS_PRINTED,
    GRIDS,
    METHODS,
    NAMES,
    PUBLISHED_ARP,
    PUBLISHED_OVERALL,
    RIVALS,
    WDSCH,
)

_FEWEST_WANG_CLASSES = 8
_MISSING_PICTURES = 5
_CONTENTS = {"I": "the pictures", "II": "with rotations", "III": "with shrunken copies"}
# title: (style, a run's value for each query)
_MEASURES: dict[str, tuple[str, Callable[[Run], Array]]] = {
    "ARR": (".1%", attrgetter("recall")),
    "ARP": (".1%", attrgetter("precision")),
    "ms": (".1f", attrgetter("milliseconds")),
}


def is_wang(specimen: Specimen) -> bool:
    """Whether the classes are, by name and size, at least eight of the paper's ten."""
    classes = specimen.collection.classes
    return len(classes) >= _FEWEST_WANG_CLASSES and all(
        name.lower() in PUBLISHED_ARP and abs(size - PAPERS_CLASS_SIZE) <= _MISSING_PICTURES
        for name, size in classes.items()
    )


def by_class(specimen: Specimen, runs: Runs, dataset: str) -> Section:
    """Table 1, 2 or 3."""
    number, found = list(DATASETS).index(dataset), runs[dataset]
    judgements = found[WDSCH].scores.judgements
    values = [of(found[method]) for method in GRIDS.values() for _, of in _MEASURES.values()]
    means = [class_means(judgements, column) for column in values]
    rows = {name: [mean[name] for mean in means] for name in means[0]}
    total = [float(column.mean()) for column in values]
    columns = [
        Column(title, f"{side} × {side}", style, best="")
        for side in GRIDS
        for title, (style, _) in _MEASURES.items()
    ]
    published = {name: arp[number] / 100 for name, arp in PUBLISHED_ARP.items()}
    claimed, ours = float(np.mean(list(published.values()))), float(found[WDSCH].precision.mean())
    words = f"ARP {ours:.1%}; as printed, {found[AS_PRINTED].precision.mean():.1%}."
    holds = None
    if is_wang(specimen):
        expected = float(np.mean([published[name.lower()] for name in rows]))
        holds = ours >= expected - TOLERANCE
        words += f" For these {len(rows)} classes the paper gives {expected:.1%}."
        columns.append(Column("ARP", "Paper, 12 × 12", ".1%", best="", quoted=True))
        rows = {name: [*row, published[name.lower()]] for name, row in rows.items()}
        total.append(expected)
    else:
        words += " These are not the paper's pictures."
    claim = Claim(
        f"arp_{dataset.lower()}",
        f"On dataset {dataset}, WDSCH at 12 × 12 reaches an ARP of {claimed:.1%}.",
        f"Table {number + 1}",
        words,
        f"Holds, on the Wang set, {WITHIN_TOLERANCE}.",
        Verdict.of(holds),
    )
    lines = [*(Line(*item) for item in rows.items()), Line("All queries", total, strong=True)]
    title = f"WDSCH at {PAPERS_DEPTH} results, on {len(judgements.classes):,} images"
    table = Table(title, "Class", columns, lines)
    return Section(f"Dataset {dataset}: {_CONTENTS[dataset]}", [table], [claim])


def against_rivals(specimen: Specimen, runs: Runs) -> Section:
    """Figure 7 and Table 4."""

    def overall(method: Ranker, measure: str) -> Array:
        own = (found[method] for found in runs.values())
        values = [run.by_picture(_MEASURES[measure][1](run)) for run in own]
        return np.asarray(np.mean(values, axis=0))

    def contest(methods: Iterable[Ranker]) -> Contest:
        values = {NAMES[method]: overall(method, "ARP") for method in methods}
        return Contest.of(NAMES[WDSCH], values, specimen.seed)

    rivals, grids = contest((WDSCH, *RIVALS)), contest(GRIDS.values())
    times = {NAMES[method]: overall(method, "ms").mean() for method in (WDSCH, *RIVALS)}
    claims = [
        Claim(
            "beats_rivals",
            "WDSCH is much better than DSEH and CCSH (ARP 87.3% against 76.8% and 74.3%).",
            "Table 4",
            rivals.words("Overall ARP", ".1%"),
            LEADS,
            Verdict.of(rivals.leads),
        ),
        Claim(
            "best_grid",
            "The 12 × 12 grid is the best of the three.",
            "Table 4",
            grids.words("Overall ARP", ".1%"),
            UNBEATEN,
            Verdict.of(grids.unbeaten),
        ),
        Claim(
            "fastest",
            "WDSCH is the fastest of the three methods.",
            "Table 4",
            ", ".join(f"{ms:.1f} ms for {name}" for name, ms in times.items())
            + ", to extract a query and search, in this implementation.",
            "Holds if its mean processor time is the lowest.",
            Verdict.of(min(times, key=times.__getitem__) == NAMES[WDSCH]),
        ),
    ]
    columns = [Column("ARP", f"Dataset {name}", ".1%") for name in runs]
    for group, quoted, unit in (("Overall", False, "ms"), ("Paper", True, "s")):
        columns += [Column(title, group, ".1%", quoted=quoted) for title in ("ARR", "ARP")]
        columns.append(Column(unit, group, ".1f", "low", quoted))
    rows: dict[Ranker, list[float | None]] = {
        method: [
            *(float(found[method].precision.mean()) for found in runs.values()),
            *(float(overall(method, measure).mean()) for measure in _MEASURES),
            *_published(method),
        ]
        for method in METHODS
    }
    charts = [
        recall_chart(f"Dataset {name}", NAMES, {m: run.scores for m, run in found.items()})
        for name, found in runs.items()
    ]
    table = Table("The three datasets together", "Method", columns, method_lines(NAMES, rows))
    return Section("Against DSEH and CCSH", [Charts(charts), table], claims)


def _published(method: Ranker) -> list[float | None]:
    if method not in PUBLISHED_OVERALL:
        return [None] * 3
    recall, precision, seconds = PUBLISHED_OVERALL[method]
    return [recall / 100, precision / 100, seconds]
