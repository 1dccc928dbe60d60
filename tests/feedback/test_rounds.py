from dataclasses import replace

import cbir
from cbir.feedback.learners import learner
from cbir.feedback.marks import Marks
from cbir.feedback.rounds import History

FIRST, SECOND = Marks.of([1]), Marks.of([1, 2], [3])


def test_undo_takes_back_unused_marks_before_a_round():
    one = History().refined(FIRST)
    two = one.refined(SECOND)
    assert replace(two, draft=Marks.of([5])).undone() == two
    assert two.undone() == one
    assert one.undone() == History() == History().undone()


def test_adjustments_in_a_row_are_one_round():
    one = History().refined(FIRST)
    assert one.weighted({"a": 1}).weighted({"a": 2}).undone() == one


def test_weights_by_hand_hold_until_a_mark_counts(folder):
    names = ("color_moments", "color_layout")
    query, rule = cbir.Index(folder).build(names).query(0), learner("winner", names)
    by_hand = History().weighted({"color_moments": 3, "color_layout": 1})

    def weights(history):
        return list(history.refinement(rule, query).weights.values())

    assert weights(by_hand) == weights(by_hand.refined(Marks.of([], [4]))) == [0.75, 0.25]
    assert weights(by_hand.refined(FIRST)) == weights(History().refined(FIRST)) != [0.75, 0.25]
    assert weights(History().weighted({"another_method": 1})) == [0.5, 0.5]
