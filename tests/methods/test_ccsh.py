import numpy as np
import pytest
from scipy import ndimage
from skimage import data

import cbir
from tests.methods.ycbcr import rgb_to_ycbcr

Y, X = np.mgrid[:60, :60]


def two_tone(mask):
    return np.where(mask[..., None], (255, 255, 255), (0, 0, 255)).astype(np.uint8)


@pytest.mark.parametrize("directions", [5, 18, 36])
def test_directions_match_scipys_sobel_and_an_arctangent(directions):
    photo = data.coffee()[::3, ::3]
    brightness = rgb_to_ycbcr(photo)[..., 0]
    down, right = (ndimage.sobel(brightness, axis, mode="nearest") / 8 for axis in (0, 1))
    angles = np.degrees(np.arctan2(-down, right)) + 90  # an edge runs across its gradient
    bins = np.rint(angles * directions / 180) % directions
    expected = np.where(np.hypot(down, right) >= 12, bins, directions)
    found = cbir.method("ccsh", directions=directions).edge_directions(photo)
    assert (found != expected).sum() <= 2


@pytest.mark.parametrize(
    ("mask", "degrees"), [(Y < 30, 0), (X + Y < 60, 45), (X < 30, 90), (X < Y, 135)]
)
def test_a_straight_edge_has_its_direction_from_either_side(mask, degrees):
    for side in (mask, ~mask):
        halves = cbir.method("ccsh", directions=4).extract(two_tone(side))
        assert halves[166 + degrees // 45] == pytest.approx(0.5, abs=0.02)


def test_colour_and_shape_each_count_half():
    method = cbir.method("ccsh")
    level, upright = (method.extract(two_tone(mask)) for mask in (Y < 30, X < 30))
    recolored = method.extract(255 - two_tone(Y < 30))
    assert method.distance(level, upright) == pytest.approx(0.5)
    assert method.distance(level, recolored) == pytest.approx(0.5)
    assert method.distance(upright, recolored) == pytest.approx(1)


def test_a_flat_picture_prefers_no_direction():
    assert cbir.method("ccsh").extract(two_tone(X < 0))[166:] == pytest.approx([1 / 36] * 18)
