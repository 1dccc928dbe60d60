import shutil
import tracemalloc

import numpy as np
import pytest

import cbir
from cbir.errors import Cancelled
from cbir.evaluation import evaluate, sweep
from cbir.evaluation.judgements import Judgements
from cbir.evaluation.scores import score
from cbir.evaluation.sweeps import variants

# The lists, by nearest red:  a1: b1 a2 b2 c   a2: b1 a1 b2 c   b1: a1 a2 b2 c   b2: a2 b1 a1 c
LINE = {"a/1.png": 0, "b/1.png": 10, "a/2.png": 25, "b/2.png": 60, "c/1.png": 200}


def test_a_small_collection_by_hand(reds):
    result = evaluate(reds(LINE), "redness", ks=[2, 50])
    scores = result["redness"]
    assert scores["map"] == pytest.approx((1 / 2 + 1 / 2 + 1 / 3 + 1 / 2) / 4)
    assert scores.by_class("map") == pytest.approx({"a": 1 / 2, "b": 5 / 12})
    assert scores["p@2"] == 3 / 8
    assert scores.precision_by_k == pytest.approx([0, 3 / 8, 1 / 3, 1 / 4])
    assert {(c.asked, c.found): c.share for c in scores.confusions(2)} == {
        ("a", "a"): 0.5,
        ("a", "b"): 0.5,
        ("b", "a"): 0.75,
        ("b", "b"): 0.25,
    }
    worst = result.judgements.queries[scores.worst_to_best()[0]]
    assert result.collection.paths[worst] == "b/1.png"
    assert result.summary()["redness"]["bytes_per_image"] == 4


def test_k_beyond_the_collection_still_divides_by_k(reds):
    scores = evaluate(reds(LINE), "redness")["redness"]
    assert (scores["p@50"], scores["recall@50"]) == (1 / 50, 1)


def test_a_class_of_one_is_counted_and_not_scored(reds):
    result = evaluate(reds(LINE), "redness")
    figures = result.summary()["redness"]
    assert (figures["queries"], figures["unscored"]) == (4, 1)
    assert "alone in their class: 1" in result.judgements.protocol


def test_copies_of_a_file_are_reported(reds):
    folder = reds(LINE)
    shutil.copy(folder / "a/1.png", folder / "a/again.png")
    assert "like any other: 1." in evaluate(folder, "redness").judgements.protocol


def test_unlabelled_pictures_are_only_distractors(reds):
    result = evaluate(reds({"a/1.png": 0, "x.png": 8, "y.png": 12, "a/2.png": 20}), "redness")
    assert len(result.judgements.queries) == 2
    assert result["redness"]["map"] == pytest.approx(1 / 3)
    assert result["redness"].confusions(2)[0].found is None


def test_ties_go_by_content_and_never_by_name(reds):
    folder = reds({f"{name}/{n}.png": 9 for name in "ab" for n in range(6)})
    result = evaluate(folder, "redness")
    collection = result.collection
    by_hash = sorted(range(12), key=collection.digest)
    expected = []
    for query in range(12):
        others = [collection.labels[image] for image in by_hash if image != query]
        ranks = [rank for rank, label in enumerate(others, 1) if label == collection.labels[query]]
        expected.append(np.mean([n / rank for n, rank in enumerate(ranks, 1)]))
    assert result["redness"].of("map") == pytest.approx(expected)
    shutil.move(folder / "a", folder / "z")
    assert evaluate(folder, "redness")["redness"].of("map") == pytest.approx(expected)


@pytest.mark.parametrize("paths", [("1.png", "2.png"), ("a/1.png", "b/1.png")])
def test_nothing_to_score_says_how_to_add_labels(reds, paths):
    with pytest.raises(cbir.CbirError, match="subfolder"):
        evaluate(reds(dict.fromkeys(paths, 0)), "redness")


def test_failing_methods_do_not_stop_the_others(mixed):
    result = evaluate(mixed, ["broken_extract", "broken_statistics", "broken_fusion", "mean_color"])
    summary = result.summary()
    assert "no good" in summary["broken_extract"]["error"]
    assert "nor this" in summary["broken_statistics"]["error"]
    assert "nor that" in summary["broken_fusion"]["error"]
    assert summary["mean_color"]["map"] == evaluate(mixed, "mean_color")["mean_color"]["map"]


def test_cancelling_is_not_a_failure_of_a_method(mixed):
    def stop(stage, done, total):
        if stage.startswith("Scoring"):
            raise Cancelled("stopped")

    with pytest.raises(Cancelled):
        evaluate(mixed, "mean_color", progress=stop)


def test_a_sample_is_seeded_and_stated(mixed):
    index = cbir.Index(mixed)
    first, again, other = (evaluate(index, "redness", queries=9, seed=s) for s in (3, 3, 4))
    assert first.judgements.queries.tolist() == again.judgements.queries.tolist()
    assert first.judgements.queries.tolist() != other.judgements.queries.tolist()
    assert "sample of 9 of 33 possible queries (seed 3)" in first.judgements.protocol
    whole = evaluate(index, "redness")
    chosen = np.isin(whole.judgements.queries, first.judgements.queries)
    assert np.array_equal(first["redness"].values, whole["redness"].values[chosen])


def test_the_paired_test_tells_a_real_lead_from_none(reds):
    folder = reds(
        {f"{name}/{n}.png": red + n for name, red in [("a", 0), ("b", 99)] for n in range(9)}
    )
    result = evaluate(folder, ["redness", "redness:step=2", "redness:step=256"])
    same, blind = result.against("redness").values()
    assert (same.mean, same.p) == (0, 1)
    assert blind.mean < -0.3 and blind.significant
    assert result.leader("anmrr").spec == "redness"
    low, high = result.intervals[cbir.method("redness:step=256")]["map"]
    assert low < result["redness:step=256"]["map"] < high


def test_memory_does_not_grow_with_the_square():
    count = 4_000
    judgements = Judgements(np.arange(count) // 2, list(map(str, range(2_000))), np.arange(count))
    tracemalloc.start()
    scores = score(lambda query: np.delete(np.arange(count), query), judgements, [10])
    scores.confusions(5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < count * count / 2


def test_a_sweep_is_the_method_at_each_value(mixed):
    result = sweep(mixed, "redness", "step", ["64", 1, 8, 8])
    assert [ranker.step for ranker in result.scores] == [1, 8, 64]
    alone = evaluate(mixed, "redness:step=64")
    assert result["redness:step=64"]["map"] == alone["redness:step=64"]["map"]


@pytest.mark.parametrize("name", cbir.method_names())
def test_every_parameter_has_a_usable_default_sweep(name):
    method = cbir.method(name)
    for parameter in method.parameters():
        swept = variants(method, parameter.name)
        assert method in swept and len(swept) > 1


@pytest.mark.parametrize("options", [{"ks": [0]}, {"ks": []}, {"queries": 0}, {"seed": -1}])
def test_bad_settings_are_refused(mixed, options):
    with pytest.raises(cbir.CbirError):
        evaluate(mixed, "redness", **options)
