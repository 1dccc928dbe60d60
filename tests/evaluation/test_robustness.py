import shutil

import pytest

import cbir
from cbir import alterations
from cbir.evaluation import measure_robustness


def test_ranks_by_hand_without_labels(reds):
    # Half as bright, 200 becomes 100: nearer are 110 and 40. And 110 becomes 55: nearer is 40.
    folder = reds({"a.png": 40, "b.png": 110, "c.png": 200})
    result = measure_robustness(folder, "redness", changes=["brightness:-50", "mirror"])
    redness = cbir.method("redness")
    paths = [result.collection.paths[image] for image in result.images]
    ranks = dict(zip(paths, result.ranks[redness].tolist(), strict=True))
    assert ranks == {"a.png": [1, 1], "b.png": [2, 1], "c.png": [3, 1]}
    assert result.figures(redness)["brightness:-50"] == pytest.approx(
        {"first": 1 / 3, "top_10": 1, "median_rank": 2, "mrr": 11 / 18}
    )


def test_a_copy_of_the_file_is_the_original_too(reds):
    folder = reds({"a.png": 40, "b.png": 110})
    shutil.copy(folder / "a.png", folder / "copy.png")
    (ranks,) = measure_robustness(folder, "redness", changes=["mirror"]).ranks.values()
    assert (ranks == 1).all()


def test_a_blind_method_gains_nothing_from_ties(mixed):
    result = measure_robustness(mixed, "redness:step=256", changes=["mirror"])
    (ranks,) = result.ranks.values()
    assert sorted(ranks.ravel()) == list(range(1, 40))


def test_mirroring_moves_layout_and_not_moments(mixed):
    result = measure_robustness(mixed, ["color_layout", "color_moments"], changes=["mirror"])
    layout, moments = (result.figures(ranker)["mirror:1"]["first"] for ranker in result.ranks)
    assert layout < moments == 1


def test_failures_are_named_and_the_rest_is_cached(mixed):
    methods = ["broken_extract", "broken_statistics", "mean_color"]
    result = measure_robustness(mixed, methods, pictures=3)
    assert [ranker.name for ranker in result.ranks] == ["mean_color"]
    assert {ranker.name for ranker in result.failures} == set(methods[:2])
    stages = []
    again = measure_robustness(
        mixed, "mean_color", pictures=3, progress=lambda *at: stages.append(at)
    )
    assert not [stage for stage, *_ in stages if stage.startswith("Searching")]
    assert again.figures(cbir.method("mean_color")) == result.figures(cbir.method("mean_color"))


def test_it_takes_fusions(mixed):
    result = measure_robustness(mixed, ["grade_sum", "best"], changes=["jpeg:95"], pictures=5)
    assert [result.figures(ranker)["jpeg:95"]["top_10"] for ranker in result.ranks] == [1, 1]


def test_a_changed_default_is_not_served_the_old_ranks(reds):
    def ranks(default):
        class Stepped(cbir.Method):
            name = "stepped"
            sign: int = cbir.param(default, "Which way is closer", low=-1, high=1, matching=True)

            def extract(self, pixels):
                return pixels[0, 0]

            def distances(self, query, gallery):
                return self.sign * super().distances(query, gallery)

        (found,) = measure_robustness(folder, Stepped(), changes=["mirror"]).ranks.values()
        return found.ravel().tolist()

    folder = reds({"a.png": 40, "b.png": 110})
    assert (ranks(1), ranks(-1)) == ([1, 1], [2, 2])


def test_new_alterations_are_measured_again(reds, monkeypatch):
    def searches():
        stages = []
        measure_robustness(
            folder, "redness", changes=["mirror"], progress=lambda *at: stages.append(at)
        )
        return any(stage.startswith("Searching") for stage, *_ in stages)

    folder = reds({"a.png": 40, "b.png": 110})
    assert (searches(), searches()) == (True, False)
    monkeypatch.setattr(alterations, "VERSION", alterations.VERSION + 1)
    assert searches()
