import csv
import json
import shlex
from urllib.parse import unquote

import ir_measures
import numpy as np
import pytest
from ir_measures import AP, IPrec, P, R

import cbir
from cbir.cli import main
from cbir.evaluation import evaluate, export, trec
from cbir.spreadsheets import as_text

MEASURES = {AP: "map", P @ 5: "p@5", P @ 100: "p@100", R @ 5: "recall@5", R @ 100: "recall@100"}


def check_against_ir_measures(result, spec, folder):
    export(result, folder, ["trec"])
    qrels = list(ir_measures.read_trec_qrels(str(folder / "trec/qrels.txt")))
    (run_file,) = folder.glob("trec/*.run")
    run = list(ir_measures.read_trec_run(str(run_file)))
    theirs = {
        (unquote(found.query_id), MEASURES[found.measure]): found.value
        for found in ir_measures.iter_calc(MEASURES, qrels, run)
    }
    scores, paths = result[spec], result.collection.paths
    ours = {
        (paths[query], name): value
        for name in MEASURES.values()
        for query, value in zip(result.judgements.queries, scores.of(name), strict=True)
    }
    assert ours == pytest.approx(theirs, abs=1e-9)
    curve = ir_measures.calc_aggregate([IPrec @ 0.0, IPrec @ 1.0], qrels, run)
    assert scores.precision_by_recall[[0, -1]] == pytest.approx(
        [curve[IPrec @ 0.0], curve[IPrec @ 1.0]]
    )


@pytest.mark.parametrize("spec", ["mean_color", "redness:step=64", "grade_sum", "best"])
def test_metrics_equal_those_of_ir_measures(mixed, tmp_path, spec):
    check_against_ir_measures(evaluate(mixed, spec, ks=[5, 100]), spec, tmp_path)


def test_metrics_equal_those_of_ir_measures_on_real_photos(corel900, tmp_path):
    result = evaluate(corel900, "color_layout", ks=[5, 100], queries=100)
    check_against_ir_measures(result, "color_layout", tmp_path)


def test_a_run_can_be_cut_and_a_huge_one_is_refused(mixed, tmp_path, monkeypatch):
    result = evaluate(mixed, "redness")
    monkeypatch.setattr(trec, "MAX_TREC_LINES", trec.qrels_lines(result))
    with pytest.raises(cbir.CbirError, match="--trec-depth"):
        export(result, tmp_path, ["trec"])
    assert not list(tmp_path.iterdir())
    export(result, tmp_path, ["trec"], trec_depth=3)
    assert len((tmp_path / "trec/redness.run").read_text().splitlines()) == 33 * 3


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+a", "-a", "@a", " =a", "\ta", "007", "1e5", "2024-01-02", "March 1", "TRUE", "'a"],
)
def test_what_a_spreadsheet_would_convert_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize(
    "name", ["beach", "0.jpg", "2024/1.png", "may", "e", "p@10", "blå", "1" + "june" * 60 + "!"]
)
def test_other_names_are_untouched(name):
    assert as_text(name) == name


def test_csv_and_json_hold_the_figures(mixed, tmp_path):
    result = evaluate(mixed, "mean_color")
    export(result, tmp_path)
    with (tmp_path / "evaluation-classes.csv").open(encoding="utf-8-sig", newline="") as file:
        by_class = {row["class"]: float(row["map"]) for row in csv.DictReader(file)}
    expected = result["mean_color"].by_class("map")
    assert list(by_class) == ["'007", "'=1+1", "blå <b>", "red cars"]
    assert list(by_class.values()) == list(expected.values())
    saved = json.loads((tmp_path / "evaluation.json").read_text())
    assert {row["class"]: row["map"] for row in saved["classes"]} == expected
    assert saved["settings"]["versions"]["numpy"] == np.__version__


@pytest.mark.parametrize(
    ("options", "table"),
    [
        ("--k 3 --seed 7", "evaluation-queries.csv"),
        ("--change mirror,hue:20 --seed 7", "robustness-ranks.csv"),
        ("--learner winner --rounds 1 --user paper --seed 7", "feedback-summary.csv"),
    ],
)
def test_the_saved_command_repeats_the_run(mixed, tmp_path, options, table):
    def run(arguments, folder):
        with pytest.raises(SystemExit, match="0"):
            main([*arguments, "--export", str(folder)])
        return (folder / table).read_bytes()

    arguments = ["evaluate", str(mixed), "-m", "redness:step=4", "--queries", "9", *options.split()]
    first = run(arguments, tmp_path / "first")
    (settings,) = tmp_path.glob("first/*-settings.json")
    command = shlex.split(json.loads(settings.read_text())["command"])
    assert run(["evaluate", str(mixed), *command[3:]], tmp_path / "again") == first


def test_features_are_saved_beside_their_paths(mixed, tmp_path):
    export(evaluate(mixed, ["mean_color", "primitives"]), tmp_path, ["npz"])
    fixed = np.load(tmp_path / "features/mean_color.npz")
    rows = np.load(tmp_path / "features/primitives.npz")
    for number, path in enumerate(fixed["paths"]):
        pixels = cbir.load_image(mixed / path)
        assert fixed["features"][number] == pytest.approx(pixels.mean(axis=(0, 1)))
        assert fixed["labels"][number] == path.rpartition("/")[0]
        start, stop = rows["offsets"][number : number + 2]
        assert np.allclose(rows["features"][start:stop], cbir.method("primitives").extract(pixels))


def test_a_folder_that_cannot_be_written_is_named(mixed, tmp_path):
    (tmp_path / "taken").write_text("a file")
    with pytest.raises(cbir.CbirError, match="Cannot write"):
        export(evaluate(mixed, "redness"), tmp_path / "taken")


def test_qrels_count_against_the_limit_however_short_the_runs(mixed, tmp_path, monkeypatch):
    result = evaluate(mixed, "redness")
    lines = b"".join(trec.qrels(result)).count(b"\n")
    monkeypatch.setattr(trec, "MAX_TREC_LINES", lines - 1)
    with pytest.raises(cbir.CbirError, match=f"qrels would have {lines:,} lines"):
        export(result, tmp_path, ["trec"], trec_depth=1)
    assert not list(tmp_path.iterdir())
