"""Each lesson's fixed sentences, held against its experiment."""

import functools
import itertools
import re

import numpy as np
import pytest
from scipy import fft

import cbir
from cbir_dashboard.lessons import LESSONS
from cbir_dashboard.panels.encoding import encoded


@pytest.fixture(scope="module")
def run():
    index = functools.cache(cbir.Index)

    @functools.cache
    def outcome(name, written):
        lesson = LESSONS[name]
        assert " ".join(lesson.settings(written)) == written
        return lesson.run(index(lesson.dataset).build(lesson.methods), written)

    return outcome


def options(name, control):
    return list(LESSONS[name].controls[control].options)


def right(outcome):
    """Each row's number of right results."""
    labels = outcome.query.collection.labels
    return [
        sum(labels[image] == outcome.label for image in row.images(outcome.top))
        for row in outcome.rows
    ]


def figures(outcome):
    found = re.findall(r"\d[\d,]*(?:\.\d+)?", outcome.finding)
    return [float(figure.replace(",", "")) for figure in found]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_every_setting_gives_something_to_draw(run, lesson):
    assert 1 <= len(lesson.controls) <= 2
    findings = set()
    for settings in itertools.product(*(control.options for control in lesson.controls)):
        outcome = run(lesson.name, " ".join(settings))
        assert outcome.panels and outcome.case.inspect in lesson.methods
        findings.add(outcome.finding)
    assert len(findings) > 4
    assert encoded(outcome.panels)["pictures"]


@pytest.mark.parametrize("written", ["", "nonsense", "1 2 3", "upright sunset"])
def test_mangled_settings_give_way_to_the_defaults(written):
    assert LESSONS["layout"].settings(written) == ["dunes", "upside-down"]


@pytest.mark.parametrize("scene", options("layout", 0))
def test_to_a_histogram_every_arrangement_is_the_same_picture(run, scene):
    upright, *moved = (run("layout", f"{scene} {way}") for way in options("layout", 1))
    assert min(right(upright)) >= 5
    for outcome in moved:
        assert outcome.rows[0].images(50) == upright.rows[0].images(50)
        assert right(outcome)[1] <= 1
        assert figures(outcome)[:4] == [0, right(outcome)[0], 8, right(outcome)[1]]


@pytest.mark.parametrize("subject", options("structure", 0))
def test_structure_and_correlogram_tell_scattered_from_clumped(run, subject):
    outcomes = [run("structure", f"{subject} {copies}") for copies in options("structure", 1)]
    histogram, structure, correlogram = np.sum(list(map(right, outcomes)), axis=0)
    assert min(structure, correlogram) >= histogram + 5
    pixels, windows, neighbours = outcomes[0].panels[1].values
    assert np.ptp(pixels) < 3
    assert (np.diff(windows) > 0).all() and (np.diff(neighbours) < 0).all()
    assert all(
        figures(outcome)[2:] == [right(outcome)[0], 8, *right(outcome)[1:]] for outcome in outcomes
    )


@pytest.mark.parametrize("whole", options("parts", 0))
def test_a_part_lies_closer_to_its_whole_than_the_whole_to_it(run, whole):
    *parts, everything = (run("parts", f"{whole} {width}") for width in options("parts", 1))
    for outcome in parts:
        there, back, *_ = figures(outcome)
        assert there < back
    assert figures(everything)[:2] == [0, 0]
    one_way, both_ways, histogram = np.sum(list(map(right, parts)), axis=0)
    assert one_way > max(both_ways, histogram)


def test_a_small_subject_is_outvoted_by_its_sky(run):
    outcomes = [run("sky", size) for size in options("sky", 0)]
    covered, butterflies, _, same_sky = np.transpose(list(map(figures, outcomes)))
    assert butterflies.tolist() == [right(outcome)[0] for outcome in outcomes]
    assert (np.diff(covered) > 0).all() and (np.diff(butterflies) >= 0).all()
    assert butterflies[0] <= 1 and same_sky[0] >= 7 and butterflies[-1] >= 6


def test_the_rebuilt_picture_is_what_scipy_rebuilds(run):
    original = run("dct", "cat 64").panels[0].pixels
    assert np.array_equal(
        original, cbir.Index("photos").build(()).query("cat/cat-01.jpg").pixels[:296]
    )
    coefficients = fft.dctn(original[80:88, 120:128].astype(float), axes=(0, 1), norm="ortho")
    coefficients[np.add.outer(range(8), range(8)) > 2] = 0
    expected = fft.idctn(coefficients, axes=(0, 1), norm="ortho").clip(0, 255)
    assert np.abs(run("dct", "cat 6").panels[0].pixels[80:88, 120:128] - expected).max() <= 0.51


def test_a_few_numbers_hold_most_of_a_photo_and_grass_has_most_texture(run):
    photos = options("dct", 0)
    assert all(figures(run("dct", f"{photo} 6"))[1] > 50 for photo in photos)
    assert min(photos, key=lambda photo: figures(run("dct", f"{photo} 1"))[1]) == "grass"
    means = run("dct", "cat 1").panels[0].pixels[:8, :8]
    assert (
        np.abs(means - run("dct", "cat 64").panels[0].pixels[:8, :8].mean(axis=(0, 1))).max() < 0.51
    )


def test_turning_upsets_layout_and_shrinking_structure(run):
    def kept(written):
        bars = run("invariance", written).panels[1]
        return dict(zip(bars.labels, bars.values, strict=True))

    assert set(kept("0 100").values()) == {8}
    for turn in ("90 100", "180 100"):
        assert kept(turn)["Colour layout"] <= 4 and kept(turn)["Colour structure"] >= 7
    assert kept("0 20")["Colour structure"] <= 2 and kept("0 20")["Colour layout"] >= 6


def test_each_query_has_its_own_best_method_and_marks_reveal_it(run):
    winners = set()
    for label in options("feedback", 0):
        winner, proportional = (
            run("feedback", f"{label} {rule}") for rule in options("feedback", 1)
        )
        before, after = right(winner)
        assert after >= before + 2
        assert figures(winner)[1:] == [100, before, 8, after]
        assert figures(proportional)[1] < 30
        assert abs(right(proportional)[1] - before) <= after - before
        winners.add(winner.case.inspect)
    assert len(winners) == 3


@pytest.mark.parametrize("name", options("curve", 0))
def test_the_curve_moves_right_on_a_hit_and_straight_down_on_a_miss(run, name):
    outcome = run("curve", f"{name} 16")
    collection, curve = outcome.query.collection, outcome.panels[1]
    hit = np.array([collection.labels[i] == "butterfly" for i in outcome.rows[0].ranking.order])
    assert np.array_equal(np.diff(curve.x) > 0, hit[1:])
    assert (np.diff(curve.values[0])[~hit[1:]] <= 0).all()
    found = hit[:16].sum()
    average = np.mean([hit[: rank + 1].mean() for rank in np.flatnonzero(hit)])
    expected = [found, found, 16, found / 16, found, 13, found / 13, average]
    assert figures(outcome) == pytest.approx(expected, abs=0.0051)
