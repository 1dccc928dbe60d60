import base64
import io
import json
import zlib

import numpy as np
import pytest
from PIL import Image

from cbir.errors import CbirError
from cbir.methods.panels import Bars, Curves, Explanation, HeatMap, Matches, Overlay, Picture, Term
from cbir_dashboard.panels.encoding import MOST_BARS, encoded
from cbir_dashboard.panels.kinds import terms_of
from tests.pictures import blotches

PHOTO = np.array(blotches(0, (300, 200)))


def only(panel):
    return json.loads(json.dumps(encoded([panel]), allow_nan=False))["panels"][0]


def test_numbers_and_colours_arrive_as_they_are():
    colors = np.array([[255, 0, 16], [1, 2, 3]], np.uint8)
    bars = only(Bars(title="t", values=np.float32([0.1, -2e-9]), colors=colors))
    assert (bars["values"], bars["colors"]) == ([0.1, -2e-9], ["#ff0010", "#010203"])
    assert only(HeatMap(title="t", values=np.array([[np.nan, 1]])))["values"] == [[None, 1]]


@pytest.mark.parametrize("highest", [0, 254, 255, 70_000])
def test_regions_survive_packing(highest):
    regions = np.array([[-1, 0, highest], [highest, 0, -1]])
    packed = only(Overlay(title="t", pixels=PHOTO, regions=regions))["regions"]
    cells = np.frombuffer(
        zlib.decompress(base64.b64decode(packed["packed"])), f"<u{packed['bytes']}"
    )
    assert np.array_equal(cells.reshape(packed["rows"], packed["columns"]).astype(int) - 1, regions)


def test_a_picture_is_sent_once_and_small_or_painted_ones_without_loss():
    icon, painted = PHOTO[:8, :8], PHOTO // 128 * 200
    data = encoded([Picture(title="t", pixels=one) for one in (PHOTO, icon, PHOTO, painted)])
    assert [panel["pixels"] for panel in data["panels"]] == [0, 1, 0, 2]
    for uri, pixels in zip(data["pictures"][1:], (icon, painted), strict=True):
        assert np.array_equal(Image.open(io.BytesIO(base64.b64decode(uri.split(",")[1]))), pixels)


def test_a_very_long_feature_keeps_its_peaks_and_says_so():
    values = np.zeros(100_001)
    values[[7, 100_000]] = -3, 5
    bars = only(Bars(title="t", values=values))
    assert len(bars["values"]) <= MOST_BARS
    drawn = dict(zip(bars["labels"], bars["values"], strict=True))
    assert (drawn["7"], drawn["100000"]) == (-3, 5)
    assert "100,001" in bars["caption"]


def test_an_enormous_panel_is_refused():
    with pytest.raises(CbirError, match="limit"):
        encoded([HeatMap(title="t", values=np.zeros((1000, 1000)))])


def test_curves_are_linked_only_when_they_number_the_same_items():
    def curves(count):
        return Curves(title="t", x=np.arange(2), values=np.ones((count, 2)))

    data = encoded([Bars(title="t", values=np.ones(5), pickable=True), curves(5), curves(3)])
    assert [panel["linked"] for panel in data["panels"]] == [True, True, False]


def test_terms_add_up_even_when_the_smallest_are_merged():
    terms = [Term(str(number), number) for number in range(1000)]
    panel = terms_of(Explanation(distance=499_500, terms=terms))
    assert panel.terms[0]["value"] == 999
    assert sum(term["value"] for term in panel.terms) == panel.total == 499_500
    assert (len(panel.terms), panel.count) == (301, 1000)


def test_each_term_points_at_its_own_pair_of_regions():
    side = Overlay(title="t", pixels=PHOTO, regions=np.array([[0, 1, 2]]))
    costs = np.array([2.0, 1.0, 5.0])
    pairs = Matches(title="t", query=side, match=side, pairs=np.zeros((3, 2), int), costs=costs)
    terms = [Term("term", cost) for cost in costs.tolist()]
    panel = terms_of(Explanation(distance=8, terms=terms, panels=[pairs]))
    assert [term["item"] for term in panel.terms] == [2, 0, 1]
    assert encoded([panel, pairs])["panels"][1]["linked"]
