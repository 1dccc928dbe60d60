"""The claims of robustness, and what the figures on datasets II and III really measure."""

from cbir.alterations import alter, describe_alterations
from cbir.errors import CbirError
from cbir.evaluation.robustness import measure_robustness
from cbir.reproduce.curves import method_lines
from cbir.reproduce.document import Claim, Column, Pictures, Section, Table, Verdict
from cbir.reproduce.rules import Contest, listing
from cbir.reproduce.specimen import PAPERS_DEPTH, Specimen
from cbir.reproduce.xie.datasets import DATASETS, ROTATIONS, SHRINKINGS, Runs
from cbir.reproduce.xie.methods import METHODS, NAMES, WDSCH

_PICTURES = 100
_ROBUST = 0.9
# kind: (where it is claimed, the changes)
_CLAIMED = {
    "rotation": ("section V.B", ROTATIONS),
    "scaling": ("section V.C", SHRINKINGS),
    "translation": ("abstract, untested there", ("translate:5", "translate:10", "translate:20")),
}


def own_copies(specimen: Specimen, runs: Runs) -> Section:
    """Split the gain over dataset I into a query's own copies, and the rest."""
    # A smaller class cannot fill the list on dataset I, so any method would gain from the copies.
    fills = specimen.class_size >= PAPERS_DEPTH
    columns, claims = [Column("ARP", "Dataset I", ".1%")], []
    rows = {method: [float(run.precision.mean())] for method, run in runs["I"].items()}
    for name, claimed in (("II", 89.0), ("III", 87.2)):
        group, depth = f"Dataset {name}", PAPERS_DEPTH // len(DATASETS[name])
        columns += [Column("ARP", group, ".1%"), Column("Without own copies", group, ".1%")]
        columns.append(Column(f"P@{depth} on I", group, ".1%"))
        for method, run in runs[name].items():
            rows[method] += [
                float(run.precision.mean()),
                float(run.precision_without_copies.mean()),
            ]
            rows[method].append(runs["I"][method].scores[f"p@{depth}"])
        first, *_, arp, without, _ = rows[WDSCH]
        gain, copies, run = 100 * (arp - first), 100 * (arp - without), runs[name][WDSCH]
        values = {name: run.by_picture(run.precision), "I": runs["I"][WDSCH].precision}
        share = f", or {copies / gain:.0%} of the gain" if gain > copies > 0 else ""
        claims.append(
            Claim(
                f"gain_{name.lower()}",
                f"ARP is higher on dataset {name} than on I ({claimed}% against 85.6%).",
                f"Tables 1 and {list(DATASETS).index(name) + 1}",
                f"{arp:.1%} against {first:.1%}, {gain:+.1f} points. Finding the query's own "
                f"copies is worth {copies:.1f} points{share}.",
                "Holds if it is higher in a paired test at 5%. Needs classes of at least "
                f"{PAPERS_DEPTH}.",
                Verdict.of(Contest.of(name, values, specimen.seed).leads if fills else None),
            )
        )
    text = (
        "Datasets II and III hold five and four versions of each picture, and the query's own are "
        "relevant. The second column of each takes them out of its list. The task is also "
        "easier than on dataset I: 50 results need hold only 10 or 12 different pictures, so a "
        "method that the changes did not affect would score about its P@10 or P@12 there."
    )
    table = Table("Precision at 50 results", "Method", columns, method_lines(NAMES, rows))
    return Section("What the gain on II and III is made of", [text, table], claims)


def robustness(specimen: Specimen) -> Section:
    """A changed picture is the query on dataset I; its original should come first."""
    changes = [change for _, listed in _CLAIMED.values() for change in listed]
    measured = measure_robustness(
        specimen.collection,
        METHODS,
        changes=changes,
        pictures=_PICTURES,
        seed=specimen.seed,
        progress=specimen.progress,
    )
    for message in measured.failures.values():
        raise CbirError(message)
    first = {
        method: {change: found["first"] for change, found in measured.figures(method).items()}
        for method in METHODS
    }
    claims = [
        Claim(
            f"robust_to_{kind}",
            f"WDSCH is robust to {kind}.",
            where,
            f"At {listing(map(_amount, listed))}, the original comes first for "
            f"{listing(f'{first[WDSCH][change]:.0%}' for change in listed)} of the pictures.",
            f"Holds if the original comes first for {_ROBUST:.0%} of the pictures in each case.",
            Verdict.of(all(first[WDSCH][change] >= _ROBUST for change in listed)),
        )
        for kind, (where, listed) in _CLAIMED.items()
    ]
    columns = [
        Column(_amount(change), kind.capitalize(), ".0%", best="")
        for kind, (_, listed) in _CLAIMED.items()
        for change in listed
    ]
    lines = method_lines(NAMES, {method: list(found.values()) for method, found in first.items()})
    pixels = specimen.collection.pixels(measured.images[0])
    pictures = {
        describe_alterations(change) or "The original": alter(pixels, change)
        for change in ("", "rotate:45", "rotate:180", "translate:20")
    }
    table = Table("How often the original comes first", "Method", columns, lines, shaded=True)
    text = f"{measured.protocol} A translation is a share of the width."
    return Section("Rotation, scaling and translation", [text, Pictures(pictures), table], claims)


def _amount(change: str) -> str:
    amount = describe_alterations(change).split()[-1]
    return f"{int(amount[:-1]) / 100:g}×" if change in SHRINKINGS else amount
