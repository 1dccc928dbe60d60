import numpy as np
import pytest

import cbir
from cbir.evaluation import evaluate, simulate_feedback
from cbir.feedback.learners import LEARNERS, learner
from cbir.feedback.marks import Marks

METHODS = ["redness", "mean_color"]


def average_precision(order, relevant):
    ranks = [rank for rank, image in enumerate(order, 1) if image in relevant]
    return np.mean([n / rank for n, rank in enumerate(ranks, 1)]) if ranks else np.nan


def test_a_round_matches_a_plain_replay(mixed):
    result = simulate_feedback(mixed, METHODS, learners=["winner"], rounds=1)
    collection, winner = result.collection, learner("winner", METHODS)
    for position, image in enumerate(result.judgements.queries):
        query = collection.query(image)
        same = {i for i, label in enumerate(collection.labels) if label == collection.labels[image]}
        before = winner.refine(query, Marks()).ranking.order.tolist()
        seen = set(before[:20])
        after = winner.refine(query, Marks.of(seen & same, seen - same)).ranking.order.tolist()
        lists = {
            "full": after,
            "residual": [i for i in after if i not in seen],
            "residual_unrefined": before[20:],
        }
        for listed, order in lists.items():
            expected = [average_precision(before, same), average_precision(order, same)]
            found = result.of("winner", "map", listed)[position]
            assert found == pytest.approx(expected, nan_ok=True)


def test_queries_with_nothing_left_are_not_scored(mixed):
    result = simulate_feedback(mixed, METHODS, learners=["proportional"], rounds=2)
    assert result.scored("proportional", "full") == [33, 33, 33]
    assert result.scored("proportional", "residual")[::2] == [33, 0]
    assert result.means("proportional", "map", "residual")[2] is None


def test_every_learner_is_simulated(mixed):
    result = simulate_feedback(mixed, METHODS, rounds=1, queries=8)
    assert (list(result.values), result.failures) == (list(LEARNERS), {})
    before, after = result.means("learned", "map")
    assert after > before


def test_a_failing_method_is_left_out(mixed):
    result = simulate_feedback(mixed, ["broken_extract", "redness"], learners=["winner"])
    assert "no good" in result.failures["broken_extract"]
    alone = evaluate(mixed, "redness")["redness"]["map"]
    assert result.means("winner", "map") == pytest.approx([alone] * 4)


@pytest.mark.parametrize("options", [{"rounds": 0}, {"user": "x"}, {"learners": ["x"]}])
def test_bad_settings_are_refused(mixed, options):
    with pytest.raises(cbir.CbirError):
        simulate_feedback(mixed, METHODS, **options)
