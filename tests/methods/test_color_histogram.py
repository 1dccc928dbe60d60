"""The 166-colour palette and the methods that count it: colour histogram and colour set."""

import colorsys
import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from skimage import data

import cbir
from cbir.methods.hsv_palette import COLOR_NAMES, PALETTE, palette_numbers

RED, ORANGE, BLUE, WHITE = (255, 0, 0), (255, 85, 0), (0, 0, 255), (255, 255, 255)
PHOTOS = [data.astronaut()[::8, ::8], data.coffee()[::8, ::8], data.chelsea()[::8, ::8]]


def strip(*runs):
    return np.array([[color for color, count in runs for _ in range(count)]], np.uint8)


def plain_number(red, green, blue):
    top, spread = max(red, green, blue), max(red, green, blue) - min(red, green, blue)
    if Fraction(top, 255) < Fraction(1, 10) or Fraction(spread, top) < Fraction(1, 10):
        return 162 + top // 64
    hue = round(360 * colorsys.rgb_to_hsv(red, green, blue)[0], 6)
    return int((hue + 10) // 20) % 18 * 9 + min(3 * spread // top, 2) * 3 + min(top // 85, 2)


def plain_similarities():
    middles = (0.22, 0.5, 0.83)
    points = [
        (s * v * math.cos(math.radians(h)), s * v * math.sin(math.radians(h)), v)
        for h, s, v in itertools.product(range(0, 360, 20), middles, middles)
    ] + [(0, 0, v) for v in (1 / 8, 3 / 8, 5 / 8, 7 / 8)]
    return 1 - cdist(points, points) / 2


def test_pixels_get_the_colour_that_exact_arithmetic_gives():
    levels = sorted({*range(0, 256, 15), 25, 26, 63, 64, 84, 85, 169, 170})
    colors = list(itertools.product(levels, repeat=3))
    numbers = palette_numbers(np.array([colors], np.uint8))[0]
    assert numbers.tolist() == [plain_number(*color) for color in colors]


def test_each_bar_is_drawn_in_a_colour_that_it_counts_and_is_named_for_it():
    assert palette_numbers(PALETTE[None])[0].tolist() == list(range(166))
    numbers = palette_numbers(strip((RED, 1), ((0, 0, 60), 1), (WHITE, 1)))[0]
    assert [COLOR_NAMES[n] for n in numbers] == ["light vivid red", "dark vivid blue", "white"]


@pytest.mark.parametrize(("measure", "expected"), [("intersection", 0.5), ("l1", 1.0)])
def test_histograms_that_share_half_their_pixels(measure, expected):
    method = cbir.method("color_histogram", measure=measure)
    query = method.extract(strip((RED, 3), (BLUE, 1)))
    match = method.extract(strip((RED, 2), (WHITE, 2), (BLUE, 4)))
    assert query[query > 0].tolist() == [0.75, 0.25]
    assert method.distance(query, match) == pytest.approx(expected)


@pytest.mark.parametrize("spec", ["color_histogram:measure=quadratic", "color_set"])
def test_the_quadratic_form_forgives_a_similar_colour(spec):
    method = cbir.method(spec)
    red, orange, blue = (method.extract(strip((color, 1))) for color in (RED, ORANGE, BLUE))
    # For single colours the form is 2 − 2 A, their chord in the cone.
    for other, degrees in ((orange, 20), (blue, 120)):
        chord = 2 * 0.83**2 * math.sin(math.radians(degrees / 2))
        assert method.distance(red, other) ** 2 == pytest.approx(chord, rel=1e-4)


def test_the_quadratic_form_is_scipys_mahalanobis_distance():
    histogram, color_set = map(cbir.method, ("color_histogram:measure=quadratic", "color_set"))
    shares = np.array([histogram.extract(photo) for photo in PHOTOS], np.float64)
    for method, amounts in ((histogram, shares), (color_set, shares >= 0.01)):
        gallery = method.pack([method.extract(photo) for photo in PHOTOS])
        expected = cdist(amounts[:1], amounts, "mahalanobis", VI=plain_similarities())[0]
        assert method.distances(gallery[0], gallery) == pytest.approx(expected, rel=1e-4)


def test_a_colour_joins_the_set_at_exactly_the_threshold():
    pixels = strip((RED, 197), (BLUE, 2), (WHITE, 1))
    sizes = [cbir.method("color_set", threshold=t).members(pixels).sum() for t in (0.5, 1, 1.1)]
    assert sizes == [3, 2, 1]


def test_the_set_ignores_amounts():
    method = cbir.method("color_set")
    few, many = (method.extract(strip((RED, count), (BLUE, 10))) for count in (1, 90))
    assert method.distance(few, many) == 0


def test_the_chosen_colour_is_the_one_that_is_lit():
    pixels = strip((RED, 3), (BLUE, 1))
    blue = COLOR_NAMES.index("light vivid blue")
    lit = cbir.method("color_histogram").show(pixels, blue)[2].pixels
    assert (lit == pixels).all(axis=2).tolist() == [[False, False, False, True]]


def test_sets_are_told_apart_by_the_colours_that_only_one_has():
    query, match = strip((RED, 1), (WHITE, 1)), strip((BLUE, 1), (WHITE, 1))
    terms = cbir.method("color_set").explain(query, match).terms
    half_chord = 0.83**2 * math.sin(math.radians(60))
    assert {term.label: term.value for term in terms} == pytest.approx(
        {
            "only in query: light vivid red": half_chord,
            "only in match: light vivid blue": half_chord,
        }
    )
