"""What every scan of these methods owes, at the extremes of its parameters too."""

import numpy as np
import pytest

import cbir
from tests.pictures import blotches

NAMES = [
    *("wdsch", "dseh", "ccsh", "color_histogram", "color_set"),
    *("fuzzy_regions", "wavelet_moments", "water_filling"),
]
SPECS = [*NAMES, "wdsch:as_printed", "color_histogram:measure=quadratic"]
EXTREMES = [
    f"{name}:{parameter.name}={value}"
    for name in NAMES
    for parameter in cbir.method(name).parameters()
    for value in parameter.choices or (parameter.low, parameter.high)
    if value not in (None, parameter.default)
]


@pytest.mark.parametrize("spec", SPECS)
def test_copies_tie_exactly_wherever_they_stand_and_are_zero_from_themselves(spec):
    method = cbir.method(spec)
    features = [method.extract(np.array(blotches(seed, (24, 16)))) for seed in range(7)]
    originals = np.arange(1001) % 7
    gallery = method.pack(features).take(originals)
    distances = method.distances(features[3], gallery)
    alone = [method.distance(features[3], feature, gallery.statistics) for feature in features]
    assert np.array_equal(distances, np.take(alone, originals))
    assert np.flatnonzero(np.equal(alone, 0)).tolist() == [3]


@pytest.mark.parametrize("spec", EXTREMES)
def test_the_contract_holds_at_each_extreme(spec):
    cbir.check_method(spec)
