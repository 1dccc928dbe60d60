import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbir.evaluation import metrics

hit_lists = st.sets(st.integers(1, 300), min_size=1).map(lambda ranks: np.array(sorted(ranks)))


def test_one_ranking_by_hand():
    hits = metrics.hit_ranks(np.array([4, 0, 2, 3, 1, 5]), np.array([0, -1, 1, 0, 1, 1]), 1)
    assert hits.tolist() == [1, 3, 6]
    found = dict(zip(metrics.metric_names([2, 10]), metrics.measure(hits, [2, 10], 3), strict=True))
    assert found == pytest.approx(
        {
            "map": (1 + 2 / 3 + 3 / 6) / 3,
            "p@2": 1 / 2,
            "p@10": 3 / 10,
            "recall@2": 1 / 3,
            "recall@10": 1,
            "anmrr": (10 / 3 - 2) / (7.5 - 2),
        }
    )


def test_average_precision_divides_by_all_relevant_images():
    far = 10**9
    assert metrics.average_precision(np.array([1, far, far + 1, far + 2])) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("hits", "most_relevant", "expected"),
    [
        ([1, 2, 3], 3, 0),
        ([7, 8, 9], 3, 1),
        ([1, 8], 10, (4.5 - 1.5) / (10 - 1.5)),  # K = 4 × 2, and rank 8 is inside it
        ([1, 9], 10, (5.5 - 1.5) / (10 - 1.5)),  # rank 9 counts as 10
        ([1, 8], 3, (4.25 - 1.5) / (7.5 - 1.5)),  # K = 2 × 3
    ],
)
def test_nmrr_by_hand(hits, most_relevant, expected):
    assert metrics.nmrr(np.array(hits), most_relevant) == pytest.approx(expected)


@given(hit_lists, st.integers(0, 200))
def test_nmrr_lies_between_0_and_1(hits, more):
    assert 0 <= metrics.nmrr(hits, len(hits) + more) <= 1


@given(hit_lists)
def test_interpolated_precision_matches_its_definition(hits):
    points = [((n + 1) / len(hits), (n + 1) / rank) for n, rank in enumerate(hits)]
    expected = [max(p for r, p in points if r >= level - 1e-12) for level in metrics.RECALL_LEVELS]
    assert metrics.interpolated_precision(hits) == pytest.approx(expected)
