import numpy as np
import pytest

from cbir.methods.color_layout import ColorLayout
from tests.methods.seven_pictures import BLACK, BLUE, MPEG7, WHITE, flat, halves, panel, photo


@pytest.mark.parametrize("name", MPEG7)
def test_feature_is_that_of_the_reference_software(name):
    expected = MPEG7[name]["color_layout"]
    assert ColorLayout().extract(photo(name)).tolist() == [
        *expected["y"],
        *expected["cb"],
        *expected["cr"],
    ]


def test_more_coefficients_extend_each_channel():
    few = ColorLayout().extract(photo("coffee"))
    many = ColorLayout(luma=64, chroma=10).extract(photo("coffee"))
    assert (len(many), [*many[:6], *many[64:67], *many[74:77]]) == (84, few.tolist())


def test_distance_is_a_sum_of_weighted_roots():
    query = np.full(12, 20, np.uint8)
    match = np.array([21, 20, 20, 18, 23, 20, 20, 21, 19, 23, 20, 20], np.uint8)
    assert ColorLayout().distance(query, match) == (3 + 4 + 9) ** 0.5 + (2 + 2) ** 0.5 + 36**0.5


def test_swapping_left_and_right_is_blamed_on_that_coefficient():
    explanation = ColorLayout().explain(halves(BLACK, WHITE), halves(WHITE, BLACK))
    assert explanation.terms[0].label == "Y left–right"
    assert explanation.terms[0].value == pytest.approx(explanation.distance)


def test_the_icon_of_a_flat_picture_is_its_colour():
    icon = panel(ColorLayout().show(flat(BLUE, 1, 1)), "The icon").pixels
    assert np.abs(icon.astype(int) - BLUE).max() <= 2


def test_the_rebuilt_icon_nears_the_icon_as_coefficients_are_added():
    def error(count):
        panels = ColorLayout(luma=count, chroma=count).show(photo("astronaut"))
        icon, rebuilt = (panel(panels, title).pixels for title in ("The icon", "Rebuilt"))
        return np.abs(icon.astype(int) - rebuilt).mean()

    assert error(1) > error(6) > error(28) > error(64)
    assert error(64) < 6
