import numpy as np
import pytest
import pywt
from scipy.spatial.distance import cdist
from skimage import data

import cbir
from tests.methods.ycbcr import rgb_to_ycbcr

PHOTO = data.astronaut()[::4, ::5]


def test_haar_moments_match_plain_averages_and_differences():
    photo = PHOTO[:, :96]
    average, bands = rgb_to_ycbcr(photo)[..., 0], []
    for _ in range(3):
        a, b, c, d = (average[y::2, x::2] / 4 for y in (0, 1) for x in (0, 1))
        average, bands = a + b + c + d, [a + b - c - d, a - b + c - d, a - b - c + d, *bands]
    expected = np.ravel([(np.abs(band).mean(), band.std()) for band in (average, *bands)])
    found = cbir.method("wavelet_moments", wavelet="haar").extract(photo)
    assert found == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("wavelet", ["db2", "db4"])
def test_the_subbands_are_pywavelets_pyramid(wavelet):
    average, *levels = pywt.wavedec2(rgb_to_ycbcr(PHOTO)[..., 0], wavelet, level=3)
    gains = zip(levels, (8, 4, 2), strict=True)
    expected = [average / 8, *(band / gain for level, gain in gains for band in level)]
    found = cbir.method("wavelet_moments", wavelet=wavelet).subbands(PHOTO)
    for ours, theirs in zip(found, expected, strict=True):
        assert ours == pytest.approx(theirs, abs=1e-3)


def test_fine_upright_stripes_by_hand():
    stripes = np.zeros((16, 16, 3), np.uint8)
    stripes[:, ::2] = 200
    method = cbir.method("wavelet_moments", wavelet="haar")
    named = zip(method.components(20)[0], method.extract(stripes), strict=True)
    assert {label: value for label, value in named if value > 1e-3} == pytest.approx(
        {"average: mean magnitude": 100, "fine vertical: mean magnitude": 100}
    )


def test_components_are_scaled_by_their_spread_in_the_collection():
    method = cbir.method("wavelet_moments")
    rows = np.array([method.extract(PHOTO[top : top + 32]) for top in range(0, 96, 16)])
    expected = cdist(rows[:1], rows, "minkowski", p=1, w=1 / rows.std(axis=0))[0]
    assert method.distances(rows[0], method.pack(list(rows))) == pytest.approx(expected, rel=1e-5)


def test_rounding_noise_in_flat_pictures_is_not_scaled_up():
    method, levels = cbir.method("wavelet_moments"), np.array([10, 90, 130, 250])
    gallery = method.pack([method.extract(np.full((20, 20, 3), n, np.uint8)) for n in levels])
    expected = (levels - 10) / levels.std()
    assert method.distances(gallery[0], gallery) == pytest.approx(expected, abs=1e-3)
