import itertools

import numpy as np
import pytest

from cbir.methods.correlogram import Correlogram
from tests.methods.seven_pictures import BLACK, RED, WHITE, flat, grainy, halves, panel


def slow_correlogram(pixels, levels, rings):
    colors = (pixels.astype(int) * levels // 256) @ (levels**2, levels, 1)
    equal, inside = np.zeros((2, levels**3, rings))
    ys, xs = np.indices(colors.shape)
    for (y, x), ring in itertools.product(np.ndindex(colors.shape), range(rings)):
        around = colors[np.maximum(abs(ys - y), abs(xs - x)) == 2 * ring + 1]
        equal[colors[y, x], ring] += (around == colors[y, x]).sum()
        inside[colors[y, x], ring] += len(around)
    return (equal / np.maximum(inside, 1)).ravel()


@pytest.mark.parametrize(
    ("height", "width", "levels", "rings"),
    [(23, 41, 4, 4), (8, 8, 4, 4), (30, 14, 2, 4), (15, 15, 6, 1), (50, 49, 3, 12)],
)
def test_feature_matches_a_slow_version(height, width, levels, rings):
    pixels = grainy(height, height, width)
    found = Correlogram(levels=levels, rings=rings).extract(pixels)
    np.testing.assert_allclose(found, slow_correlogram(pixels, levels, rings), atol=1e-6)


@pytest.mark.parametrize("side", [1, 5, 40])
def test_a_flat_picture_is_certain_of_its_colour_at_every_distance(side):
    expected = np.zeros((64, 4))
    expected[3 * 16] = 1
    assert Correlogram().extract(flat(RED, side, side)).tolist() == expected.ravel().tolist()


def test_a_chequerboard_keeps_its_colour_half_the_time_and_patches_more_often():
    board = np.where((np.indices((40, 40)).sum(axis=0) % 2)[..., None], WHITE, BLACK)
    assert Correlogram().extract(board.astype(np.uint8))[:4] == pytest.approx(0.5, abs=0.01)
    assert Correlogram().extract(halves(BLACK, WHITE))[:4].min() > 0.8


def test_view_has_a_curve_for_each_colour_present():
    pixels = halves(BLACK, WHITE)
    curves = panel(Correlogram().show(pixels, focus=1), "Each colour's curve")
    assert (curves.x.tolist(), curves.focus) == ([1, 3, 5, 7], 1)
    assert curves.colors.tolist() == [[32] * 3, [224] * 3]
    np.testing.assert_allclose(curves.values[1], slow_correlogram(pixels, 4, 4)[-4:], rtol=1e-6)
