import numpy as np
import pytest
from skimage import data

import cbir
from tests.methods.ycbcr import rgb_to_ycbcr

PHOTO = data.chelsea()[::5, ::5]


def plain_memberships(height, width, ellipse, softness):
    def ramp(position):
        along = np.clip(position / softness + 0.5, 0, 1)
        return 3 * along**2 - 2 * along**3

    y, x = (np.indices((height, width)) + 0.5) / [[[height / 2]], [[width / 2]]] - 1
    center = ramp(ellipse - np.hypot(x, y))
    corners = [(1 - center) * ramp(v * y) * ramp(h * x) for v in (-1, 1) for h in (-1, 1)]
    return np.array([center, *corners])


@pytest.mark.parametrize(("ellipse", "softness"), [(0.6, 0.3), (0.2, 1), (1, 0.05)])
def test_it_matches_plain_weighted_moments(ellipse, softness):
    method = cbir.method("fuzzy_regions", ellipse=ellipse, softness=softness)
    expected = []
    for weights in plain_memberships(*PHOTO.shape[:2], ellipse, softness):
        for plane in np.moveaxis(rgb_to_ycbcr(PHOTO) - (0, 128, 128), 2, 0):
            mean = np.average(plane, weights=weights)
            second, third = (np.average((plane - mean) ** k, weights=weights) for k in (2, 3))
            expected += [mean, np.sqrt(second), np.cbrt(third)]
    assert method.extract(PHOTO) == pytest.approx(expected, abs=1e-3)
    assert method.memberships(20, 31).sum(axis=0) == pytest.approx(1, abs=1e-6)


def test_flat_greys_differ_by_their_weighted_brightness():
    method = cbir.method("fuzzy_regions", center_weight=3, luminance_weight=0.5)
    dark, light = (method.extract(np.full((1, 1, 3), level, np.uint8)) for level in (50, 70))
    assert dark == pytest.approx([50, 0, 0, 0, 0, 0, 0, 0, 0] * 5, abs=1e-4)
    assert method.distance(dark, light) == pytest.approx(20 * 0.5 * (3 + 4))


@pytest.mark.parametrize(
    ("spot", "region"), [(np.s_[18:22, 18:22], "centre"), (np.s_[:4, -4:], "top right")]
)
def test_a_spot_is_blamed_on_its_region(spot, region):
    plain = np.zeros((40, 40, 3), np.uint8)
    spotted = plain.copy()
    spotted[spot] = (255, 0, 0)
    terms = cbir.method("fuzzy_regions").explain(plain, spotted).terms
    assert {term.label.partition(":")[0] for term in terms if term.value > 1e-3} == {region}
