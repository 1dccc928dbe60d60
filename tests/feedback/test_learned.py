import numpy as np
import pytest
from PIL import Image

import cbir
from cbir.errors import CbirError, MethodError
from cbir.evaluation import simulate_feedback
from cbir.feedback import learned as learned_module
from cbir.feedback import voters
from cbir.feedback.learned import Learned
from cbir.feedback.marks import Marks, top_marks
from cbir.feedback.voters import Judged, voter_for
from tests.pictures import blotches, write_folder

BEST = cbir.method("best")


class Corner(cbir.Method):
    """Sees only what the other methods overlook."""

    name = "corner"

    def extract(self, pixels):
        return pixels[0, 0]


class Constant(cbir.Method):
    name = "constant"

    def extract(self, pixels):
        return np.ones(3)


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    """Sixty pictures whose class shows in one pixel, and has nothing to do with their colours."""
    root = tmp_path_factory.mktemp("corners")
    for seed in range(60):
        pixels = np.array(blotches(seed))
        pixels[0, 0] = 120 * (seed // 20)
        (root / str(seed // 20)).mkdir(exist_ok=True)
        Image.fromarray(pixels).save(root / str(seed // 20) / f"{seed}.png")
    return cbir.Index(root).build([*Learned().needs, Corner(), Constant()])


def first_marks(query, count=20):
    label = query.collection.labels[query.member]
    return top_marks(query.collection, query.ranking(BEST), label, count=count)


def test_with_no_marks_the_list_is_that_of_best(collection):
    query = collection.query(0)
    for marks in (Marks(), Marks.of([0])):
        refinement = Learned().refine(query, marks)
        assert np.array_equal(refinement.ranking.order, query.ranking(BEST).order)
        assert refinement.weights == dict.fromkeys(Learned().methods, 0) | {BEST: 1}


def test_with_no_marks_weights_stay_as_they_were(collection):
    query, layout = collection.query(0), cbir.method("color_layout")
    refinement = Learned().refine(query, Marks(), {layout: 3.0})
    assert refinement.weights[layout] == 1
    assert np.array_equal(refinement.ranking.order, query.ranking(layout).order)


def test_the_plugin_that_predicts_the_marks_takes_the_weight(collection):
    learner, query = (
        Learned(["color_moments", "grade_sum", Corner(), Constant()]),
        collection.query(0),
    )
    marks = first_marks(query)
    refinement = learner.refine(query, marks)
    assert refinement.weights[Corner()] > 0.8
    assert sum(refinement.weights.values()) == pytest.approx(1)
    assert {collection.labels[image] for image in refinement.ranking.order[:19]} == {
        collection.labels[0]
    }
    assert all(evidence.keys() == marks.marked for evidence in refinement.evidence.values())
    assert not any(refinement.evidence[Constant()].values())


def test_weights_follow_from_the_evidence_shown(collection):
    query = collection.query(5)
    refinement = Learned().refine(query, first_marks(query))
    totals = np.array([sum(refinement.evidence[ranker].values()) for ranker in refinement.weights])
    expected = np.exp(3 * totals) * ([0.15] * 7 + [1])
    np.testing.assert_allclose(list(refinement.weights.values()), expected / expected.sum())


def test_relevant_marks_come_first_and_irrelevant_last(collection):
    query = collection.query(collection.pixels(0)[::-1].copy())
    order = query.ranking(BEST).order.tolist()
    refined = Learned().refine(query, Marks.of(order[-2:], order[:3])).ranking.order.tolist()
    assert (set(refined[:2]), set(refined[-3:])) == (set(order[-2:]), set(order[:3]))


def test_a_mark_spreads_to_its_neighbours(collection):
    query, learner = collection.query(0), Learned()
    before = query.ranking(BEST)
    marked = int(before.order[30])
    neighbors = collection.query(marked).ranking(BEST).order[:4]
    liked, disliked = (
        learner.weighted(query, marks, {BEST: 1}).ranking.ranks[neighbors].mean()
        for marks in (Marks.of([marked]), Marks.of([], [marked]))
    )
    assert liked < before.ranks[neighbors].mean() < disliked


@pytest.mark.parametrize("ranker", [BEST, cbir.method("primitives")], ids=["graph", "method"])
def test_held_out_scores_equal_learning_without_that_mark(collection, ranker, monkeypatch):
    def fixed_scale(scores):  # the usual one changes with the marks
        return voters._Scale(0 if ranker == BEST else scores.mean(), 1)

    monkeypatch.setattr(voters._Scale, "of", fixed_scale)
    query = collection.query(0)
    images, relevant = np.arange(1, 9), np.arange(8) % 3 > 0
    held_out = voter_for(ranker, query, Judged(images, relevant)).held_out
    slowly = []
    for left_out in range(8):
        others = np.arange(8) != left_out
        voter = voter_for(ranker, query, Judged(images[others], relevant[others]))
        slowly.append(voter.refined(images[[left_out]])[0])
    np.testing.assert_allclose(held_out, slowly, atol=1e-4)


def test_a_shortlist_leaves_the_head_of_the_list_alone(collection, monkeypatch):
    query = collection.query(0)
    whole = Learned().refine(query, first_marks(query, 6)).ranking.order
    monkeypatch.setattr(learned_module, "SHORTLIST", 30)
    short = Learned().refine(query, first_marks(query, 6)).ranking.order
    assert np.array_equal(short[:10], whole[:10])
    assert sorted(short) == sorted(whole)


@pytest.mark.parametrize("weight", [0, -1, np.nan])
def test_unusable_weights_are_refused(collection, weight):
    with pytest.raises(CbirError, match="Weights"):
        Learned().weighted(collection.query(0), Marks.of([1]), {BEST: weight})


def test_a_method_that_fails_on_a_mark_is_named(collection):
    class Touchy(Corner):
        name = "touchy"

        def distances(self, query, gallery):
            return np.zeros(len(gallery)) + (0 if len(gallery) == 60 else np.nan)

    with pytest.raises(MethodError, match="touchy"):
        Learned([Touchy()]).refine(collection.query(0), Marks.of([1]))


def test_suggestions_are_unmarked_and_avoid_asking_twice_about_one_picture(tmp_path):
    write_folder(tmp_path, 30)
    for copy in range(6):
        blotches(3).save(tmp_path / f"red/copy{copy}.png")
    collection = cbir.Index(tmp_path).build([BEST])
    query, marks = collection.query("red/000.png"), Marks.of([collection.numbers["red/006.png"]])
    suggested = [collection.paths[image] for image in Learned().suggest(query, marks, 5)]
    assert len(set(suggested) - {"red/000.png", "red/006.png"}) == 5
    assert sum("copy" in path or path == "red/003.png" for path in suggested) <= 2
    assert len(Learned().suggest(query, marks, 500)) == 34


@pytest.mark.parametrize("count", [1, 2, 5])
def test_tiny_collections(tmp_path, count):
    learner = Learned()
    collection = cbir.Index(write_folder(tmp_path, count)).build(learner.needs)
    for query in (collection.query(0), collection.query(np.array(blotches(9)))):
        for marks in (Marks(), Marks.of(range(count)), Marks.of([], range(count))):
            refinement = learner.refine(query, marks)
            assert np.isfinite(refinement.ranking.distances).all()
            assert sum(refinement.weights.values()) == pytest.approx(1)
            unmarked = set(range(count)) - marks.marked - {query.member}
            assert set(learner.suggest(query, marks, 10)) == unmarked


@pytest.mark.parametrize(("name", "least"), [("corel900", 0.965), ("flowers500", 0.63)])
def test_quality_on_real_photos(real_data, name, least):
    simulation = simulate_feedback(real_data / name, rounds=1, ks=(50,), queries=100)
    assert simulation.means("learned", "p@50")[1] >= least
    rivals = [
        ("learned", "residual_unrefined"),
        ("winner", "residual"),
        ("proportional", "residual"),
    ]
    residual = simulation.means("learned", "map", "residual")[1]
    assert residual > max(simulation.means(rival, "map", listed)[1] for rival, listed in rivals)
