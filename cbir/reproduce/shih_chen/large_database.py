"""Table 1 and Figure 5: a few labelled classes among unlabelled distractors."""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cbir.arrays import Array
from cbir.evaluation.comparison import score_ranker
from cbir.evaluation.judgements import Judgements, sample
from cbir.evaluation.scores import Scores, class_means, score
from cbir.evaluation.simulation import Simulation
from cbir.methods.base import Ranker
from cbir.methods.registry import method_color
from cbir.reproduce.document import Claim, Column, Line, Section, Table, Verdict
from cbir.reproduce.rules import LEADS, TOLERANCE, WITHIN_TOLERANCE, Contest, listing
from cbir.reproduce.shih_chen.feedback import FEEDBACK, search_with_feedback
from cbir.reproduce.shih_chen.methods import COLOR, NAMES, PRIMITIVES, SEVEN, TEN, TEXTURE
from cbir.reproduce.specimen import Specimen

TABLE_DEPTHS = (20, 80)
PAPERS_PICTURES = 17_695
PAPERS_SHARE = 400 / PAPERS_PICTURES
_PAPERS_CLASSES = ("(?i)(aero|air)planes?", "(?i)eagles?")
_MOST_RARE_CLASSES = 20
_FEWEST_OF_A_RARE_CLASS = 4

# Table 1: aeroplanes at 20 and 80, then eagles; the rows are TEN, then feedback.
_PUBLISHED = np.array(
    [
        (0.487, 0.376, 0.273, 0.128),
        (0.315, 0.225, 0.167, 0.085),
        (0.288, 0.213, 0.141, 0.082),
        (0.537, 0.464, 0.328, 0.203),
        (0.323, 0.235, 0.236, 0.171),
        (0.416, 0.249, 0.441, 0.245),
        (0.388, 0.276, 0.186, 0.074),
        (0.433, 0.393, 0.135, 0.068),
        (0.606, 0.460, 0.529, 0.369),
        (0.492, 0.353, 0.320, 0.184),
        (0.563, 0.401, 0.457, 0.266),
    ]
)
_LABELS = [*(NAMES[ranker] for ranker in TEN), FEEDBACK]


def table_one(specimen: Specimen, scores: Mapping[Ranker, Scores], found: Simulation) -> Section:
    """A class's precision is the same whether or not the other pictures have labels."""
    judgements, metrics = specimen.judgements, [f"p@{k}" for k in TABLE_DEPTHS]
    # methods × depths × queries
    values = np.array(
        [
            *([scores[ranker].of(metric) for metric in metrics] for ranker in TEN),
            [found.of("winner", metric)[:, 1] for metric in metrics],
        ]
    )
    pair = sample(np.unique(judgements.query_classes), 2, specimen.seed).tolist()
    means = {"Each class in turn": values.mean(axis=2)} | {
        f"Class {judgements.class_names[c]}": values[..., judgements.query_classes == c].mean(
            axis=2
        )
        for c in pair
    }
    columns = [Column(f"P@{k}", group) for group in means for k in TABLE_DEPTHS]
    columns += [
        Column(f"P@{k}", group, quoted=True)
        for group in ("Paper: aeroplanes", "Paper: eagles")
        for k in TABLE_DEPTHS
    ]
    table = Table(
        "Precision at 20 and 80",
        "Method",
        columns,
        _lines(np.hstack([*means.values(), _PUBLISHED])),
    )
    text = (
        "The paper queries with two labelled classes and treats all other pictures as unlabelled "
        f"distractors. Here two classes are drawn with seed {specimen.seed}; since two say little, "
        "the verdicts rest on every class taking its turn."
    )
    claims = [
        _beats_texture(specimen, values),
        _approaches_the_best(values.mean(axis=2)),
        published_precision(specimen, values[0, 0]),
    ]
    return Section("All ten methods, among distractors", [text, table], claims)


def rare_classes(specimen: Specimen) -> Section:
    """Each class in turn, thinned until it is as rare as the paper's aeroplanes."""
    whole = specimen.judgements
    turns = sample(np.unique(whole.query_classes), _MOST_RARE_CLASSES, specimen.seed).tolist()
    scored, sizes = [], []
    for turn, wanted in enumerate(turns):
        specimen.progress("Hiding each class among distractors", turn, len(turns))
        others = np.flatnonzero(whole.classes != wanted)
        size = max(_FEWEST_OF_A_RARE_CLASS, round(len(others) * PAPERS_SHARE / (1 - PAPERS_SHARE)))
        kept = sample(np.flatnonzero(whole.classes == wanted), size, specimen.seed)
        collection = specimen.collection.subset([*kept, *others])
        labels = [name if name == whole.class_names[wanted] else None for name in collection.labels]
        collection = replace(collection, labels=labels)
        judgements, ks = Judgements.of(collection), [len(kept) - 1]
        results = [score_ranker(collection, ranker, judgements, ks) for ranker in TEN]
        results.append(score(search_with_feedback(collection), judgements, ks))
        scored.append([[result.of(f"p@{ks[0]}"), result.of("map")] for result in results])
        sizes.append(len(kept))
    values = np.concatenate(scored, axis=2)
    contest = functools.partial(_contest, values=values[:, 0], seed=specimen.seed)
    lead = contest([NAMES[ranker] for ranker in COLOR])
    helps = contest([FEEDBACK, NAMES[PRIMITIVES]])
    claims = [
        Claim(
            "large_database",
            "Primitives are superior to the other colour methods on the large database.",
            "Figure 5",
            lead.words("R-precision of rare classes"),
            LEADS,
            Verdict.of(lead.leads),
        ),
        Claim(
            "feedback_beats_primitives",
            "There, feedback reaches a better result than primitives alone.",
            "Figure 5",
            helps.words("R-precision of rare classes"),
            LEADS,
            Verdict.of(helps.leads),
        ),
    ]
    text = (
        f"The paper's aeroplanes are {PAPERS_SHARE:.1%} of its large database. Here {len(turns)} "
        f"classes in turn keep about {np.median(sizes):.0f} labelled pictures, and every other "
        "picture becomes an unlabelled distractor. R-precision is the precision at as many results "
        "as there are pictures to find."
    )
    columns = [Column("R-precision"), Column("mAP")]
    table = Table("A rare class among distractors", "Method", columns, _lines(values.mean(axis=2)))
    return Section("The second database's protocol", [text, table], claims)


def _beats_texture(specimen: Specimen, values: Array) -> Claim:
    names = [NAMES[ranker] for ranker in (PRIMITIVES, *TEXTURE)]
    # One family of tests for each depth.
    contests = [_contest(names, values[:, i], specimen.seed) for i in range(len(TABLE_DEPTHS))]
    return Claim(
        "beats_texture",
        f"Primitives are superior to {listing(name.lower() for name in names[1:])}.",
        "Table 1",
        " ".join(
            c.words(f"P@{k}", placed=False) for c, k in zip(contests, TABLE_DEPTHS, strict=True)
        ),
        LEADS,
        Verdict.of(all(contest.leads for contest in contests) if _fits(specimen) else None),
    )


def _approaches_the_best(means: Array) -> Claim:
    in_system = [TEN.index(ranker) for ranker in SEVEN]
    theirs = _PUBLISHED[-1] / _PUBLISHED[in_system].max(axis=0)
    ours = means[-1] / np.maximum(means[in_system].max(axis=0), 1e-12)
    return Claim(
        "feedback_approaches_best",
        "After feedback, precision approaches that of the best single method "
        f"({theirs.min():.0%} to {theirs.max():.0%} of it).",
        "Table 1",
        f"{ours[0]:.0%} of the best single method's P@20, and {ours[1]:.0%} of its P@80.",
        "Holds if neither share is below the paper's lowest.",
        Verdict.of(bool(ours.min() >= theirs.min())),
    )


def published_precision(specimen: Specimen, at_20: Array) -> Claim:
    """Table 1's own figures for primitives, against ours for each query."""
    by_class = class_means(specimen.judgements, at_20)
    ours = [
        mean for name in _PAPERS_CLASSES for n, mean in by_class.items() if re.fullmatch(name, n)
    ]
    count, theirs = len(specimen.collection), _PUBLISHED[0, ::2]
    comparable = len(ours) == len(theirs) and count >= 0.9 * PAPERS_PICTURES
    return Claim(
        "table_one_figures",
        f"Primitives reach P@20 of {theirs[0]} for aeroplanes and {theirs[1]} for eagles among "
        f"{PAPERS_PICTURES:,} Corel photos.",
        "Table 1",
        f"P@20 is {listing(f'{mean:.3f}' for mean in (ours if comparable else [at_20.mean()]))} "
        f"among {count:,} pictures, of which a class is {specimen.class_size / count:.1%}.",
        f"Holds, on those two classes among about as many pictures, {WITHIN_TOLERANCE}.",
        Verdict.of(bool((theirs - TOLERANCE <= ours).all()) if comparable else None),
    )


def _fits(specimen: Specimen) -> bool:
    """Every method finds everything in a list as long as the collection."""
    return len(specimen.collection) > 2 * max(TABLE_DEPTHS)


def _contest(names: Sequence[str], values: Array, seed: int) -> Contest:
    return Contest.of(names[0], {name: values[_LABELS.index(name)] for name in names}, seed)


def _lines(rows: Array) -> list[Line]:
    colors = [method_color(name) for name in (*(ranker.name for ranker in TEN), "grade_sum")]
    return [
        Line(label, row, color, strong=label == NAMES[PRIMITIVES])
        for label, row, color in zip(_LABELS, rows.tolist(), colors, strict=True)
    ]
