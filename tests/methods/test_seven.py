"""What holds for all seven colour methods, at their defaults and at other settings."""

import itertools

import numpy as np
import pytest

import cbir
from cbir.evaluation import evaluate
from cbir.methods.contract import check_method
from cbir.methods.registry import SEVEN
from tests.methods.seven_pictures import flat, grainy

OTHER_SETTINGS = (
    "primitives:symmetric=true",
    "primitives:blocks=1,moments=1,y_weight=0,i_weight=0,q_weight=0",
    "primitives:blocks=20,radius=0",
    "color_moments:moments=1",
    "color_moments:moments=6",
    "correlogram:levels=2,rings=1",
    "correlogram:levels=6,rings=12",
    "dominant_color:colors=1",
    "dominant_color:colors=16,merge=0,tolerance=60",
    "color_layout:luma=1,chroma=1",
    "color_layout:luma=64,chroma=64",
    "color_structure:window=1",
    "color_structure:window=32",
    "scalable_color:bins",
    "scalable_color:coefficients=16",
)
# Other implementations' mAP on corel900: MPEG-7's reference software for its four descriptors.
BASELINES = {
    "primitives": 0.539,
    "color_moments": 0.396,
    "correlogram": 0.476,
    "dominant_color": 0.410,
    "color_layout": 0.467,
    "color_structure": 0.529,
    "scalable_color": 0.537,
    "grade_sum": 0.571,
}


@pytest.mark.parametrize("spec", OTHER_SETTINGS)
def test_contract_holds_at_the_ends_of_the_ranges(spec):
    check_method(spec)


@pytest.mark.parametrize("spec", [*SEVEN, "primitives:symmetric=true", "scalable_color:bins"])
def test_a_distance_is_the_same_wherever_its_image_lies_and_zero_to_itself(spec):
    method = cbir.method(spec)
    features = [method.extract(pixels) for pixels in (*map(grainy, range(10)), flat(9, 1, 1))]
    drawn = np.random.default_rng(0).integers(len(features), size=500)
    gallery = method.pack(features).take(drawn)
    for number, query in enumerate(features):
        alone = np.array([method.distance(query, match) for match in features])
        assert np.flatnonzero(alone == 0).tolist() == [number]
        assert method.distances(query, gallery).tolist() == alone[drawn].tolist()
        parts = [gallery.part(*cut) for cut in itertools.pairwise((0, 1, 1, 14, 333, 500))]
        in_parts = np.concatenate([method.distances(query, part) for part in parts])
        assert in_parts.tolist() == alone[drawn].tolist()


@pytest.mark.parametrize("name", SEVEN)
def test_pixels_may_be_read_only_or_a_view(name):
    method, view = cbir.method(name), grainy(0).transpose(1, 0, 2)[::-1]
    view.flags.writeable = False
    np.testing.assert_array_equal(method.extract(view), method.extract(view.copy()))


@pytest.mark.parametrize("name", SEVEN)
@pytest.mark.parametrize("pixels", [np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), flat(0, 0, 4)])
def test_other_arrays_than_8_bit_rgb_are_refused(name, pixels):
    with pytest.raises(cbir.CbirError, match="8-bit RGB"):
        cbir.method(name).extract(pixels)


def test_retrieval_on_corel900_is_as_good_as_other_implementations(corel900):
    scores = evaluate(corel900, list(BASELINES)).scores
    found = {ranker.name: score["map"] for ranker, score in scores.items()}
    assert found.keys() == BASELINES.keys()
    assert {name: value for name, value in found.items() if value < BASELINES[name] - 0.015} == {}
