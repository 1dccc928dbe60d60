import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from skimage.color import rgb2luv

from cbir.methods.dominant_color import DominantColor
from cbir.methods.dominant_color.palette import Palette
from cbir.methods.dominant_color.views import explanation
from tests.methods.seven_pictures import BLUE, MPEG7, RED, flat, grainy, halves, panel, photo


def slow_palette(pixels, most=8):
    points = rgb2luv(pixels).reshape(-1, 3)
    centers, previous = [points.mean(axis=0)], np.inf
    while True:
        squares = cdist(points, centers, "sqeuclidean")
        groups = [points[squares.argmin(axis=1) == n] for n in range(len(centers))]
        centers = [group.mean(axis=0) for group in groups]
        distortion = squares.min(axis=1).sum()
        fall, previous = 1 - distortion / previous, distortion
        if len(centers) < most and (len(centers) == 1 or fall < 0.02):
            worst = np.argmax([len(group) * group.var(axis=0).sum() for group in groups])
            step = 0.1 * groups[worst].std(axis=0)
            centers.append(centers[worst] + step)
            centers[worst] = centers[worst] - step
        elif fall < 0.01:
            break
    while len(groups) > 1 and (gaps := pdist([group.mean(axis=0) for group in groups])).min() < 16:
        first, second = list(itertools.combinations(range(len(groups)), 2))[gaps.argmin()]
        groups[first] = np.vstack([groups[first], groups.pop(second)])
    groups.sort(key=len, reverse=True)
    return np.array([[*group.mean(axis=0), len(group) / len(points)] for group in groups])


def slow_square(query, match, tolerance=16):
    gaps, p, q = cdist(query[:, :3], match[:, :3]), query[:, 3], match[:, 3]
    return p @ p + q @ q - 2 * p @ np.where(gaps < tolerance, 1 - gaps / 1.2 / tolerance, 0) @ q


@pytest.mark.parametrize(("name", "most"), [("astronaut", 8), ("chelsea", 8), ("coffee", 3)])
def test_palette_matches_a_slow_version_on_the_pixels(name, most):
    pixels = photo(name)[::4, ::4] | 7  # one colour a cell, so that the histogram loses nothing
    found, expected = DominantColor(colors=most).extract(pixels), slow_palette(pixels, most)
    np.testing.assert_allclose(found[:, :3], expected[:, :3], atol=0.05)
    np.testing.assert_allclose(found[:, 3], expected[:, 3], atol=1e-3)


@pytest.mark.parametrize("name", MPEG7)
def test_large_colours_are_near_those_of_the_reference_software(name):
    large = [color["rgb"] for color in MPEG7[name]["dominant_color"] if color["share_5bit"] >= 5]
    found = DominantColor().extract(photo(name))
    assert cdist(rgb2luv(np.array(large, np.uint8)), found[:, :3]).min(axis=1).max() < 12
    assert found[:, 3].sum() == pytest.approx(1)


def test_flat_colours_are_found_exactly_and_near_ones_merge():
    pixels = np.hstack([flat(RED, 8, 20), flat(BLUE, 8, 10), flat((208, 30, 30), 8, 10)])
    assert DominantColor().extract(pixels)[:, 3].tolist() == [0.75, 0.25]
    assert DominantColor(merge=0).extract(pixels)[:, 3].tolist() == [0.5, 0.25, 0.25]
    painted = panel(DominantColor(merge=0).show(pixels), "Painted").pixels
    np.testing.assert_array_equal(painted, pixels)


@pytest.mark.parametrize("tolerance", [16, 40])
def test_scan_matches_a_slow_version(tolerance):
    method = DominantColor(tolerance=tolerance)
    features = [method.extract(grainy(seed)) for seed in range(12)]
    gallery = method.pack(features * 20)
    for query in features:
        expected = [max(slow_square(query, match, tolerance), 0) for match in features] * 20
        np.testing.assert_allclose(method.distances(query, gallery) ** 2, expected, atol=1e-6)


def test_distance_by_hand():
    method = DominantColor()
    red, blue, both = map(method.extract, (flat(RED), flat(BLUE), halves(RED, BLUE)))
    assert method.distance(red, blue) == pytest.approx(2**0.5)
    assert method.distance(red, both) == pytest.approx(0.5**0.5)


def test_explanation_sets_like_colours_against_each_other():
    terms = DominantColor().explain(flat(RED), halves(RED, BLUE)).terms
    found = {term.label.partition(": ")[2]: (term.color, term.value) for term in terms}
    assert found == {"100% against 50%": (RED, 0.25), "50%, match only": (BLUE, 0.25)}


def test_a_negative_square_is_raised_to_zero_and_the_terms_still_add_up():
    one = np.array([[50, 0, 0, 0.5], [50, 4, 0, 0.5]], np.float32)
    assert slow_square(one, one) < 0
    assert DominantColor().distance(one, one) == 0
    palette = Palette(one, np.array([[0, 1]]), one[:, :3], np.arange(2))
    terms = explanation(palette, palette, 0.0, 16).terms
    assert sum(term.value for term in terms) == pytest.approx(0, abs=1e-9)
