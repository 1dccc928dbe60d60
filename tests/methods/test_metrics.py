import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import additive_chi2_kernel

from cbir.methods.metrics import METRICS

ORACLES = {
    "l1": lambda query, rows: cdist([query], rows, "cityblock")[0],
    "l2": lambda query, rows: cdist([query], rows, "euclidean")[0],
    "cosine": lambda query, rows: cdist([query], rows, "cosine")[0],
    "intersection": lambda query, rows: 1 - np.minimum(query, rows).sum(axis=1) / query.sum(),
    "chi2": lambda query, rows: -additive_chi2_kernel([query], rows)[0] / 2,
}
CASES = [(name, dtype) for name in METRICS for dtype in ("uint8", "float32")] + [
    ("l1", "int16"),
    ("l1", "float64"),
    ("cosine", "int8"),
    ("l2", "float16"),
]


def random_rows(name, dtype, width):
    signed = name in ("l1", "l2", "cosine") and dtype != "uint8"
    top = np.iinfo(dtype).max if "int" in dtype else 3
    return np.random.default_rng(width).uniform(-top * signed, top, (41, width)).astype(dtype)


@pytest.mark.parametrize("width", [9, 77, 256])
@pytest.mark.parametrize(("name", "dtype"), CASES)
def test_scan_and_terms_match_an_outside_oracle(name, dtype, width):
    metric, rows = METRICS[name], random_rows(name, dtype, width)
    exact = rows.astype(float)
    expected = ORACLES[name](exact[5], exact)
    distances = metric.scan(rows[5], rows)
    np.testing.assert_allclose(distances, expected, rtol=1e-5, atol=1e-6)
    sums = [metric.terms(exact[5], row).sum() for row in exact]
    np.testing.assert_allclose(sums, expected ** (1 + metric.squared), atol=1e-9)
    assert all(metric.scan(row, rows)[place] == 0 for place, row in enumerate(rows))
    assert distances.tolist() == [metric.scan(rows[5], row[None])[0] for row in rows]


@pytest.mark.parametrize("name", METRICS)
def test_zero_vectors_stay_finite_and_their_terms_add_up(name):
    metric, rows = METRICS[name], np.array([[0, 0, 0], [1, 0, 2]], np.float32)
    for query in rows:
        distances = metric.scan(query, rows)
        sums = [metric.terms(query, row).sum() for row in rows]
        assert np.isfinite(distances).all()
        np.testing.assert_allclose(sums, distances ** (1 + metric.squared), rtol=1e-6)


def test_features_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="shape"):
        METRICS["l1"].scan(np.zeros(9, np.float32), np.zeros((2, 3), np.float32))
