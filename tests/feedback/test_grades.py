"""Section 3.2 of Shih and Chen, against plain versions."""

from fractions import Fraction

import numpy as np
import pytest

import cbir
from cbir.feedback.learners import learner
from cbir.feedback.marks import Marks, papers_marks, top_marks
from tests.pictures import write_folder

G = 8


@pytest.fixture(scope="module")
def query(tmp_path_factory):
    return cbir.Index(write_folder(tmp_path_factory.mktemp("pictures"), 60)).build().query(5)


def plain_rank(query, method, image):
    distances = query.distances(method)
    others = sorted((i for i in range(60) if i != query.member), key=lambda i: (distances[i], i))
    return others.index(image) + 1


def plain_grade(query, method, image):
    return max(0, G + 1 - plain_rank(query, method, image))


def plain_order(query, weights):
    def key(image):
        grade = sum(w * plain_grade(query, m, image) for m, w in weights.items())
        return -grade, sum(w * plain_rank(query, m, image) for m, w in weights.items()), image

    return sorted((image for image in range(60) if image != query.member), key=key)


def test_grade_sum_orders_by_grade_then_mean_rank(query, seven):
    ranking = query.ranking(cbir.method("grade_sum", g=G))
    assert ranking.order.tolist() == plain_order(query, dict.fromkeys(seven, 1))


def test_its_explanation_adds_up(query):
    for match in (0, 20, 59):
        explanation = query.explain(cbir.method("grade_sum", g=G), match)
        assert sum(term.value for term in explanation.terms) == pytest.approx(explanation.distance)


def test_proportional_and_winner_use_the_sums_of_grades(query, seven):
    relevant = query.ranking(seven[2]).order[:4].tolist()
    sums = {m: sum(plain_grade(query, m, image) for image in relevant) for m in seven}
    winners = {m: int(total == max(sums.values())) for m, total in sums.items()}
    for name, weights in (("proportional", sums), ("winner", winners)):
        refined = learner(name, g=G).refine(query, Marks.of(relevant))
        total = sum(weights.values())
        assert refined.weights == pytest.approx({m: w / total for m, w in weights.items()})
        assert refined.ranking.order.tolist() == plain_order(query, weights)
        assert {m: sum(grades.values()) for m, grades in refined.evidence.items()} == sums


def test_tied_winners_share(query):
    twins = ["primitives", "primitives:radius=15.0001"]
    first = query.ranking(cbir.method("primitives")).order[0]
    refined = learner("winner", twins).refine(query, Marks.of([first]))
    assert list(refined.weights.values()) == [0.5, 0.5]


def test_weights_set_by_hand(query, seven):
    weights = dict(zip(seven, (0.5, 0, 0.25, 1, 0.1, 0, 0.05), strict=True))
    exact = {method: Fraction(str(weight)) for method, weight in weights.items()}
    refined = learner("proportional", g=G).weighted(query, Marks(), weights)
    assert refined.ranking.order.tolist() == plain_order(query, exact)
    with pytest.raises(cbir.CbirError, match="at least one"):
        learner("proportional").weighted(query, Marks(), dict.fromkeys(seven, 0))


@pytest.mark.parametrize("name", ["winner", "proportional"])
def test_marks_that_no_method_graded_leave_the_weights(query, seven, name):
    ungraded = query.ranking(cbir.method("grade_sum", g=G)).order[-1]
    before = dict(zip(seven, np.arange(1, 8) / 28, strict=True))
    for marks in (Marks(), Marks.of([ungraded]), Marks.of(irrelevant=[0])):
        assert learner(name, g=G).refine(query, marks, before).weights == pytest.approx(before)


def test_later_marks_overrule_earlier_ones():
    assert Marks.of([1, 2], [3, 4]) | Marks.of([3], [1]) == Marks.of([2, 3], [1, 4])


def test_simulated_users(query, seven):
    collection, ranking = query.collection, query.ranking(seven[0])
    order = ranking.order.tolist()
    red = [image for image in order if collection.paths[image].startswith("red/")]
    assert papers_marks(collection, ranking, "red") == Marks.of(
        [image for image in red if image in order[:50]][:10]
    )
    first = top_marks(collection, ranking, "red")
    assert first == Marks.of(set(order[:20]) & set(red), set(order[:20]) - set(red))
    assert top_marks(collection, ranking, "red", first).marked == set(order[20:40])
