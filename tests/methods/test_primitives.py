import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import moment

from cbir.methods.primitives import Primitives
from tests.methods.seven_pictures import BLACK, BLUE, RED, WHITE, flat, grainy, halves, panel, photo

YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]])


def slow_primitives(pixels, method):
    height, width, _ = pixels.shape
    side, clusters = method.blocks, []
    for row, column in itertools.product(range(side), repeat=2):
        block = pixels[
            row * height // side : (row + 1) * height // side,
            column * width // side : (column + 1) * width // side,
        ]
        vector = []
        weights = (method.y_weight, method.i_weight, method.q_weight)
        for values, weight in zip(YIQ @ block.reshape(-1, 3).T, weights, strict=True):
            vector.append(weight * values.mean())
            for order in range(2, method.moments + 1):
                central = moment(values, order)
                vector.append(weight * np.sign(central) * abs(central) ** (1 / order))
        gaps = [np.linalg.norm(np.mean(members, axis=0) - vector) for members in clusters]
        if gaps and min(gaps) <= method.radius:
            clusters[np.argmin(gaps)].append(vector)
        else:
            clusters.append([vector])
    return np.array([[*np.mean(members, axis=0), len(members)] for members in clusters])


def slow_distance(query, match):
    return query[:, -1] @ cdist(query[:, :-1], match[:, :-1]).min(axis=1)


@pytest.mark.parametrize(
    "settings",
    [{}, {"blocks": 7, "moments": 6, "radius": 30}, {"moments": 1, "y_weight": 1, "q_weight": 0}],
)
def test_feature_matches_a_slow_version(settings):
    method, pixels = Primitives(**settings), photo("astronaut")[:203, 100:357]
    np.testing.assert_allclose(method.extract(pixels), slow_primitives(pixels, method), atol=1e-3)


def test_two_flat_halves_are_two_primitives_of_fifty_blocks():
    expected = np.zeros((2, 13))
    expected[1, 0], expected[:, -1] = 0.4 * 255, 50
    np.testing.assert_allclose(Primitives().extract(halves(BLACK, WHITE)), expected, atol=1e-5)


def test_an_even_mix_has_no_skew():
    (primitive,) = Primitives(blocks=1).extract(halves(RED, BLUE))
    assert primitive[[2, 6, 10]] == pytest.approx(0, abs=1e-2)


def test_a_part_finds_the_whole_but_not_the_reverse():
    method = Primitives()
    part, whole = method.extract(flat(WHITE)), method.extract(halves(BLACK, WHITE))
    assert method.distance(part, whole) == 0
    assert method.distance(whole, part) == pytest.approx(50 * 0.4 * 255)
    assert Primitives(symmetric=True).distance(part, whole) == pytest.approx(25 * 0.4 * 255)


@pytest.mark.parametrize("moments", [1, 4])
def test_scan_matches_a_slow_version_for_any_number_of_primitives(moments):
    random = np.random.default_rng(0)
    sizes = (1, 7, 8, 9, 16, 31, 33, 100, 400)
    features = [random.uniform(1, 60, (n, 3 * moments + 1)).astype(np.float32) for n in sizes]
    expected = np.array([[slow_distance(q, s) for s in features] for q in features])
    for symmetric, table in ((False, expected), (True, (expected + expected.T) / 2)):
        method = Primitives(moments=moments, symmetric=symmetric)
        found = [method.distances(query, method.pack(features)) for query in features]
        np.testing.assert_allclose(found, table, rtol=1e-5)


def test_features_of_other_settings_are_refused():
    gallery = Primitives().pack([Primitives(moments=2).extract(grainy(0))])
    with pytest.raises(ValueError, match="cannot meet"):
        Primitives().distances(Primitives().extract(grainy(0)), gallery)


def test_view_lights_the_chosen_primitive_and_rebuilds_the_picture():
    panels = Primitives(y_weight=0).show(halves(RED, BLUE), focus=1)
    grid = panel(panels, "100 blocks in 2 clusters")
    assert grid.focus == 1
    assert grid.regions.tolist() == [[0] * 5 + [1] * 5] * 10
    rebuilt = panel(panels, "Rebuilt").pixels
    assert (tuple(rebuilt[0, 0]), tuple(rebuilt[-1, -1])) == (RED, BLUE)
    assert panel(panels, "The primitives").sizes.tolist() == [50, 50]


def test_explanation_pairs_regions_that_swapped_places():
    explanation = Primitives().explain(halves(RED, BLUE), halves(BLUE, RED))
    assert explanation.panels[0].pairs.tolist() == [[0, 1], [1, 0]]
    assert explanation.distance == 0


def test_explanation_gives_the_other_direction_and_what_each_block_costs():
    method, query, match = Primitives(), grainy(1), grainy(2)
    explanation = method.explain(query, match)
    back = slow_distance(method.extract(match), method.extract(query))
    assert explanation.facts["distance in the other direction"] == pytest.approx(back)
    blocks = panel(explanation.panels, "What each block").values
    assert blocks.sum() == pytest.approx(explanation.distance, rel=1e-5)
