import numpy as np
import pytest
from scipy import stats

from cbir.evaluation import significance


def test_intervals_match_scipy():
    values = np.random.default_rng(1).beta(0.7, 2, (300, 2))
    expected = stats.bootstrap((values,), np.mean, method="percentile", random_state=0)
    found = significance.bootstrap_intervals(values)
    assert found == pytest.approx(np.transpose(expected.confidence_interval), abs=0.003)


@pytest.mark.parametrize("shift", [0, 0.3, 0.7])
def test_paired_test_matches_the_exact_one(shift):
    differences = np.random.default_rng(2).normal(shift, 1, 12).round(1)
    exact = stats.permutation_test((differences,), np.mean, permutation_type="samples")
    found = significance.paired_p_values(differences[:, None])
    assert found == pytest.approx([exact.pvalue], abs=0.02)


def test_equal_methods_never_differ():
    assert significance.paired_p_values(np.zeros((30, 1))).tolist() == [1]


def test_holm_by_hand():
    corrected = significance.holm(np.array([0.04, 0.01, 0.03, 0.9]))
    assert corrected == pytest.approx([0.09, 0.04, 0.09, 0.9])
