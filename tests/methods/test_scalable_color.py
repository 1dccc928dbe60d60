import numpy as np
import pytest

import cbir
from cbir.methods.scalable_color import ScalableColor
from tests.methods.seven_pictures import MPEG7, flat, panel, photo


def slow_haar(histogram):
    """The coefficients of each scale, coarsest first."""
    sums = {(n % 16, n // 16 % 4, n // 64): code for n, code in enumerate(histogram)}
    scales = []
    for axis in map("hsv".index, "hsvhsvhh"):
        pairs = {}
        for place, value in sums.items():
            parent = tuple(level // 2 if n == axis else level for n, level in enumerate(place))
            pairs.setdefault(parent, []).append(value)
        sums = {parent: first + second for parent, (first, second) in pairs.items()}
        scales.insert(0, [first - second for first, second in pairs.values()])
    return [*sums.values(), *(value for scale in scales for value in scale)]


@pytest.mark.parametrize("name", MPEG7)
def test_bins_are_those_of_the_reference_software_and_coefficients_their_haar_transform(name):
    histogram = MPEG7[name]["scalable_color_histogram"]
    assert cbir.method("scalable_color:bins").extract(photo(name)).tolist() == histogram
    for count in (16, 64, 256):
        found = ScalableColor(coefficients=count).extract(photo(name))
        assert found.tolist() == slow_haar(histogram)[:count]


def test_distance_between_opposite_extremes_is_plain_l1():
    method = ScalableColor()
    noise = np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8)
    query, match = method.extract(noise), method.extract(flat(0))
    assert method.distance(query, match) == np.abs(query.astype(int) - match).sum()


def test_view_rebuilds_the_histogram_from_block_means_up_to_exactly():
    histogram = np.array(MPEG7["coffee"]["scalable_color_histogram"])
    panels = ScalableColor().show(photo("coffee"))
    assert panel(panels, "From 256").values.tolist() == histogram.tolist()
    means = histogram.reshape(2, 2, 2, 2, 4, 4).mean(axis=(1, 3, 5))
    expected = np.kron(means, np.ones((2, 2, 4))).ravel()
    np.testing.assert_allclose(panel(panels, "From 16").values, expected)


def test_coefficients_are_named_for_what_they_compare():
    names, _ = ScalableColor().components(256)
    assert names[:2] == ("total", "H 0–7 less 8–15, S 0–3, V 0–3")
    assert names[-1] == "H 14 less 15, S 3, V 3"
