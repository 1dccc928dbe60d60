import numpy as np
import pytest
from scipy.stats import moment

from cbir.methods.color_moments import ColorMoments
from tests.methods.seven_pictures import RED, flat, grainy, panel, photo


@pytest.mark.parametrize("pixels", [photo("chelsea"), grainy(0), grainy(1, 1, 9)])
def test_feature_matches_scipy(pixels):
    values = pixels.reshape(-1, 3).astype(float)
    expected = [values.mean(axis=0), values.std(axis=0), np.cbrt(moment(values, 3))]
    np.testing.assert_allclose(ColorMoments().extract(pixels), np.ravel(expected, "F"), rtol=1e-6)


def test_a_flat_picture_has_only_means():
    assert ColorMoments().extract(flat(RED)).tolist() == [200, 0, 0, 30, 0, 0, 30, 0, 0]


def test_a_dark_tail_gives_a_negative_skew_and_the_view_says_so():
    pixels = np.array([[[0] * 3, [200] * 3, [200] * 3, [200] * 3]], np.uint8)
    assert ColorMoments().extract(pixels)[:3] == pytest.approx([150, 7500**0.5, np.cbrt(-750_000)])
    red = panel(ColorMoments().show(pixels), "Red")
    assert (red.values[0], red.values[200], red.marks["mean 150"]) == (0.25, 0.75, 150)
    assert "tail is dark" in red.caption
