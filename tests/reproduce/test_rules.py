"""Verdicts follow the figures: each rule is shown figures that pass it and figures that fail it."""

from types import SimpleNamespace

import numpy as np
import pytest

from cbir.evaluation.judgements import Judgements
from cbir.evaluation.scores import score
from cbir.reproduce import specimen as specimens
from cbir.reproduce.document import Verdict
from cbir.reproduce.rules import Contest
from cbir.reproduce.shih_chen import large_database, small_database
from cbir.reproduce.shih_chen.methods import COLOR, PRIMITIVES
from cbir.reproduce.shih_chen.off_center import scenes
from cbir.reproduce.svg import ticks
from cbir.reproduce.xie import retrieval
from cbir.reproduce.xie.datasets import Run
from cbir.reproduce.xie.methods import METHODS, PUBLISHED_ARP


def scores_at(quality, names, size, ks, counted=False):
    """Of a method that is blind at quality 0 and perfect at 1."""
    classes, random = np.arange(len(names)).repeat(size), np.random.default_rng(0)

    def search(query):
        order = np.argsort(random.random(len(classes)) - quality * (classes == classes[query]))
        return order if counted else order[order != query]

    return score(search, Judgements(classes, names, np.arange(len(classes))), ks)


@pytest.mark.parametrize(
    ("lead", "leads", "unbeaten"),
    [(0.2, True, True), (0.001, False, True), (-0.001, False, True), (-0.2, False, False)],
)
def test_a_lead_within_chance_decides_nothing(lead, leads, unbeaten):
    noise = np.tile([0.1, -0.1], 50)
    values = {"ours": 0.5 + noise + lead, "rival": np.full(100, 0.5), "weak": np.zeros(100)}
    contest = Contest.of("ours", values, 0)
    assert (contest.leads, contest.unbeaten) == (leads, unbeaten)
    assert f"{0.5 + lead:.3f} for ours and 0.500 for rival" in contest.words("P")


@pytest.mark.parametrize(("quality", "verdict"), [(1, Verdict.HOLDS), (0, Verdict.FAILS)])
def test_the_claims_for_primitives_follow_their_scores(quality, verdict):
    qualities = {r: 0.2 if r.name == "color_set" else 0.5 for r in COLOR} | {PRIMITIVES: quality}
    scores = {r: scores_at(found, ["a", "b", "c"], 20, [10]) for r, found in qualities.items()}
    specimen = SimpleNamespace(depth=10, seed=0)
    sections = (small_database.precision_curves, small_database.precision_by_class)
    claims = [claim for section in sections for claim in section(specimen, scores).claims]
    assert [claim.verdict for claim in claims] == [verdict] * 3


@pytest.mark.parametrize(
    ("quality", "names", "verdict"),
    [
        (1, list(PUBLISHED_ARP), Verdict.HOLDS),
        (0.1, list(PUBLISHED_ARP), Verdict.FAILS),
        (1, list("abcdefghij"), Verdict.NOT_COMPARABLE),
    ],
)
def test_published_precision_is_compared_only_on_the_wang_set(quality, names, verdict):
    scores = scores_at(quality, names, 100, [50], counted=True)
    collection = SimpleNamespace(classes=dict.fromkeys(names, 100))
    specimen = SimpleNamespace(collection=collection, judgements=scores.judgements)
    runs = {"I": dict.fromkeys(METHODS, Run(scores, 1, np.zeros(1000)))}
    (claim,) = retrieval.by_class(specimen, runs, "I").claims
    assert claim.verdict == verdict and "85.6%" in claim.statement


@pytest.mark.parametrize(
    ("names", "count", "precision", "verdict"),
    [
        (["Airplanes", "eagles"], 17_695, 0.45, Verdict.HOLDS),
        (["aeroplanes", "eagles"], 17_695, 0.3, Verdict.FAILS),
        (["aeroplanes", "eagles"], 900, 0.9, Verdict.NOT_COMPARABLE),
        (["buses", "eagles"], 17_695, 0.9, Verdict.NOT_COMPARABLE),
    ],
)
def test_table_one_is_compared_only_on_such_a_database(names, count, precision, verdict):
    judgements = Judgements(np.array([0, 0, 1, 1]), names, np.arange(4))
    specimen = SimpleNamespace(collection=range(count), judgements=judgements, class_size=2)
    assert large_database.published_precision(specimen, np.full(4, precision)).verdict == verdict


def test_precision_without_a_querys_own_copies():
    classes, random = np.arange(3).repeat(40), np.random.default_rng(1)
    orders = [random.permutation(120) for _ in range(120)]
    run = Run(score(orders.__getitem__, Judgements(classes, "abc", np.arange(120)), [50]), 4, None)
    for query, order in enumerate(orders):
        kept = [image for image in order if image == query or image // 4 != query // 4][:50]
        assert run.precision_without_copies[query] == np.mean(classes[kept] == classes[query])


def test_scenes_put_the_object_where_they_say():
    made = scenes(np.full((100, 200, 3), 255, np.uint8), np.zeros((30, 30, 3), np.uint8), 3)
    boxes = [np.argwhere(scene[..., 0]) for scene in made]
    corners = [(*box.min(axis=0), *box.max(axis=0)) for box in boxes[:3]]
    assert corners == [(15, 30, 84, 169), (30, 60, 99, 199), (50, 100, 99, 199)]
    assert len(boxes[3]) == 0


@pytest.mark.parametrize("size", [4, 300, 30_000])
def test_a_large_dataset_is_sampled_without_emptying_its_classes(size):
    classes = np.concatenate([np.arange(60_000) // size, np.full(9_000, -1)])
    chosen = classes[specimens.chosen_images(classes, 0)]
    sizes = np.unique(chosen[chosen >= 0], return_counts=True)[1]
    assert sizes.sum() == specimens.MOST_LABELLED and sizes.min() >= min(size, 100)
    assert (chosen >= 0).all()


@pytest.mark.parametrize(("low", "high"), [(0, 1), (0.612, 0.627), (0.5, 0.5), (0, 0), (0, 39)])
def test_ticks_cover_the_values(low, high):
    found = ticks(low, high)
    assert found[0] <= low and high <= found[-1] and 2 <= len(found) <= 8
