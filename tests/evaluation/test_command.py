import json

import pytest

import cbir
from cbir.cli import main
from cbir.evaluation import evaluate


@pytest.fixture
def run(capsys):
    def run(dataset, options=""):
        with pytest.raises(SystemExit) as stop:
            main(["evaluate", str(dataset), *options.split()])
        return stop.value.code, *capsys.readouterr()

    return run


def test_json_is_keyed_by_spec(run, mixed):
    status, out, err = run(mixed, "-m mean_color -m redness:step=4 --k 3 --json")
    printed, expected = json.loads(out), evaluate(mixed, "redness:step=4")["redness:step=4"]
    assert status == 0 and list(printed) == ["mean_color", "redness:step=4"]
    for metric in ("map", "p@10", "p@20", "p@50", "recall@20", "anmrr"):
        assert printed["redness:step=4"][metric] == pytest.approx(expected[metric])
    assert printed["redness:step=4"]["against"] == "mean_color"
    assert "p@3" in printed["mean_color"] and "33 queries" in err


def test_the_default_is_the_seven_and_their_grade_sum(run, mixed):
    assert list(json.loads(run(mixed, "--json")[1])) == [*cbir.SEVEN, "grade_sum"]


def test_a_failure_is_reported_beside_the_others(run, mixed):
    status, out, err = run(mixed, "-m redness --against broken_extract")
    assert status == 1 and "no good" in err
    assert out.splitlines()[1].startswith("redness")


def test_every_detail_prints(run, mixed):
    shown = "-m redness -m mean_color --show classes --show confusions --show curves --show queries"
    out = run(mixed, shown)[1]
    for title in ("mAP by class", "confusions", "against recall", "worst", "disagreements"):
        assert title in out
    figures = json.loads(run(mixed, f"{shown} --json")[1])["redness"]
    assert len(figures["by_query"]) == figures["queries"] == 33
    assert len(figures["classes"]) == 4


def test_sweep(run, mixed):
    printed = json.loads(run(mixed, "-m redness --sweep step=8,2 --json")[1])
    assert list(printed) == ["redness:step=2", "redness:step=8"]


def test_feedback(run, mixed):
    options = "-m redness -m mean_color --learner winner --rounds 2"
    printed = json.loads(run(mixed, f"{options} --json")[1])
    assert [row["round"] for row in printed["winner"]["residual"]] == [0, 1, 2]
    assert f"{printed['winner']['full'][1]['map']:.3f}" in run(mixed, options)[1]


def test_a_dataset_without_labels_gets_the_robustness_test(run, reds):
    status, out, err = run(reds({"1.png": 10, "2.png": 200}), "-m redness")
    assert status == 0 and "To add labels" in err
    assert "Rotate 45°" in out and "100% (1)" in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--k 0", "values of k"),
        ("--metric p@7", "no metric"),
        ("--sweep step", "exactly one"),
        ("-m redness --sweep size", "it has: step"),
        ("-m redness --sweep step=0", "step must be"),
        ("--format csv", "--export"),
        ("--export x --format xls", "no format"),
        ("--robustness --feedback", "one of"),
        ("-m redness --change spin:3", "no change"),
    ],
)
def test_mistakes_get_a_message(run, mixed, options, message):
    status, out, err = run(mixed, options)
    assert (status, out) == (1, "") and message in err
