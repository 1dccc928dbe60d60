import numpy as np
import pytest
from scipy import fft
from skimage import data

import cbir
from cbir.evaluation import evaluate
from cbir.methods.panels import Overlay
from cbir.methods.wdsch import Wdsch
from cbir.methods.wdsch.stages import equalized_histograms, hsv_planes

PHOTO, OTHER = data.astronaut()[100:240:2, 150:330:2], data.coffee()[::6, ::7]
READINGS = [
    {},
    Wdsch.presets["as_printed"],
    {"blocks": 12},
    {"bins": 7},
    {"unit_sum": False, "channel_weights": "over_rgb"},
    *(
        {parameter.name: choice}
        for parameter in Wdsch.parameters()
        for choice in (parameter.choices or ())[1:]
    ),
]


def printed_hsv(red, green, blue):
    top, bottom = max(red, green, blue), min(red, green, blue)
    if top == bottom:
        return 0, 0, top
    r, g, b = ((top - part) / (top - bottom) for part in (red, green, blue))
    if red == top:
        hue = 5 + b if green == bottom else 1 - g
    elif green == top:
        hue = 1 + r if blue == bottom else 3 - b
    else:
        hue = 3 + g if red == bottom else 5 - r
    return hue, (top - bottom) / top, top


def plain_block(block, method):
    coefficients = fft.dctn(block, norm="ortho").ravel()
    low, high = coefficients.min(), coefficients.max()
    raw = np.zeros(method.bins)
    for value in coefficients:
        position = (value - low) / (high - low) * method.bins if high > low else 0
        raw[min(int(position + 1e-4), method.bins - 1)] += 1 / len(coefficients)
    levels = list(raw if method.equalization == "none" else np.cumsum(raw))
    if method.equalization == "merged":
        runs = [[levels[0]]]
        for level in levels[1:]:
            if level - runs[-1][0] > method.merge_threshold + 1e-9:
                runs.append([])
            runs[-1].append(level)
        levels = [sum(run) / method.bins for run in runs]
    steps = [raw[2 * pair + 1] - raw[2 * pair] for pair in range(method.bins // 2)]
    weight = {"absolute": sum(map(abs, steps)), "signed": sum(steps), "equal": 1}[method.weights]
    return weight * np.pad(levels / np.mean(levels), (0, method.bins - len(levels)))


def plain_wdsch(pixels, method):
    signed = pixels[:, :-1].astype(int) - pixels[:, 1:]
    difference = {
        "absolute": abs(signed),
        "clipped": signed.clip(0),
        "wrapped": signed % 256,
        "offset": signed // 2 + 128,
    }[method.difference]
    hsv = np.array([[printed_hsv(*pixel) for pixel in row] for row in difference.tolist()])
    ranges = {"equations": (6, 1, 255), "unit": (1, 1, 1), "degrees": (360, 1, 1)}[method.scales]
    hsv = hsv / (6, 1, 255) * ranges
    (m, spare_rows), (n, spare_columns) = (divmod(side, method.blocks) for side in hsv.shape[:2])
    parts = []
    for plane in np.moveaxis(hsv, 2, 0):
        total = {"shares": hsv.sum(), "over_rgb": difference.sum(), "equal": 3 * plane.sum()}
        inner = plane[spare_rows // 2 :, spare_columns // 2 :]
        combined = sum(
            plain_block(inner[y * m : (y + 1) * m, x * n : (x + 1) * n], method)
            for y, x in np.ndindex(method.blocks, method.blocks)
        )
        parts.append(plane.sum() / total[method.channel_weights] * combined)
    feature = np.concatenate(parts)
    return feature / feature.sum() if method.unit_sum else feature


def test_hsv_follows_equations_1_to_3():
    colors = 3 * np.array([list(np.ndindex(5, 5, 5))], np.uint8)
    expected = np.array([printed_hsv(*color) for color in colors[0].tolist()])
    assert pytest.approx(expected, abs=1e-6) == hsv_planes(colors)[:, 0].T


@pytest.mark.parametrize("settings", READINGS, ids=str)
def test_each_reading_matches_the_plain_equations(settings):
    method = Wdsch(**{"blocks": 4, **settings})
    expected = plain_wdsch(PHOTO, method)
    # In float32 the odd coefficient falls on the other side of a bin's edge.
    assert np.abs(method.extract(PHOTO) - expected).sum() < 2e-3 * np.abs(expected).sum()


def test_a_grey_ramp_by_hand():
    # The difference is a constant grey, so only V has energy, and its 2 × 2 block has one
    # coefficient of four above zero: P = (¾, 0, 0, ¼), whose running sum has the mean 13/16.
    ramp = np.broadcast_to(np.array([0, 10, 20], np.uint8)[:, None], (2, 3, 3))
    equalized = np.array([12, 12, 12, 16]) / 13
    for weights, weight in (("absolute", 1), ("signed", -0.5)):
        feature = Wdsch(blocks=1, bins=4, weights=weights, unit_sum=False).extract(ramp)
        assert feature == pytest.approx([0] * 8 + list(weight * equalized))


def test_merging_by_hand():
    # Levels .1 .12 | .6 | .99 1 give three sums, whose mean is 2.81 / 3.
    raw = np.array([[[0.1, 0.02, 0.48, 0.39, 0.01]]])
    merged = equalized_histograms(raw, "merged", 0.02).ravel()
    assert merged == pytest.approx(np.array([0.22, 0.6, 1.99, 0, 0]) * 3 / 2.81)


@pytest.mark.parametrize("spec", ["wdsch", "wdsch:unit_sum=false", "wdsch:as_printed"])
def test_the_distance_is_one_minus_equation_14(spec):
    method = cbir.method(spec)
    query, match = (method.extract(photo).astype(np.float64) for photo in (PHOTO, OTHER))
    expected = 1 - np.minimum(query, match).sum() / min(query.sum(), match.sum())
    assert method.distance(query, match) == pytest.approx(expected, rel=1e-5)
    assert method.distance(match, query) == pytest.approx(expected, rel=1e-5)


def test_signed_weights_that_cancel_give_a_finite_distance():
    method, cancelled, other = Wdsch(), np.array([1.0, -1.0]), np.array([0.5, 0.5])
    distance = method.distance(cancelled, other)
    assert np.isfinite(distance)
    assert method.terms(cancelled, other, None)[0].sum() == pytest.approx(distance)


def test_terms_are_runs_of_ten_bins():
    method = Wdsch(bins=14)
    lacking = np.maximum(method.extract(PHOTO) - method.extract(OTHER), 0)
    terms = {term.label: term.value for term in method.explain(PHOTO, OTHER).terms}
    assert sorted(terms) == [f"{c} bins {run}" for c in "HSV" for run in ("11–14", "1–10")]
    assert terms["V bins 1–10"] == pytest.approx(lacking[28:38].sum(), abs=1e-6)


def test_the_view_draws_the_block_that_was_chosen():
    method, block = Wdsch(blocks=4), 6
    panels = {panel.title: panel for panel in method.show(PHOTO, block)}
    grid = next(panel for panel in panels.values() if isinstance(panel, Overlay))
    rows, columns = np.nonzero(grid.regions == block)
    value = np.abs(np.diff(PHOTO.astype(int), axis=1)).max(axis=2)
    chosen = value[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    expected = fft.dctn(chosen, norm="ortho")
    drawn = panels["Its DCT, for V"].values
    assert drawn * np.abs(drawn) == pytest.approx(expected, abs=1e-2)
    assert panels["In zig-zag order"].values[0, :3] == pytest.approx(
        expected[(0, 0, 1), (0, 1, 0)], abs=1e-2
    )
    weighted = panels["Weights in V"].values[1, 2] * panels["Equalised histogram"].values[2]
    assert weighted == pytest.approx(plain_block(chosen, method))


def test_precision_on_corel900(corel900):
    scores = evaluate(corel900, ["wdsch", "wdsch:as_printed"])
    assert scores["wdsch"]["p@50"] >= 0.46
    assert scores["wdsch:as_printed"]["p@50"] == pytest.approx(0.136, abs=0.01)  # as in the docs
