import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbir.errors import CbirError
from cbir.queries import cut_region, format_palette, palette_picture, parse_palette, parse_region

EDGES = st.lists(st.integers(0, 100), min_size=2, max_size=2, unique=True).map(sorted)


def test_a_region_is_cut_by_per_cent():
    pixels = np.random.default_rng(0).integers(0, 256, (50, 200, 3), np.uint8)
    assert np.array_equal(cut_region(pixels, "10,20,60,90"), pixels[10:45, 20:120])


@given(st.integers(1, 9), st.integers(1, 9), EDGES, EDGES)
def test_a_region_is_never_empty(height, width, across, down):
    text = f"{across[0]},{down[0]},{across[1]},{down[1]}"
    assert cut_region(np.zeros((height, width, 3), np.uint8), text).size > 0


def test_a_palette_gives_each_colour_its_share():
    text = "FF0000:2,00ff00:1,0000ff:5"
    colors, counts = np.unique(palette_picture(text).reshape(-1, 3), axis=0, return_counts=True)
    assert colors.tolist() == [[0, 0, 255], [0, 255, 0], [255, 0, 0]]
    assert (counts / counts.sum()).tolist() == [5 / 8, 1 / 8, 2 / 8]
    assert format_palette(parse_palette(text)) == text.lower()


@pytest.mark.parametrize("text", ["", "1,2,3", "5,0,5,9", "0,0,101,9", "-1,0,5,9", "a,b,c,d"])
def test_a_mangled_region_is_refused(text):
    with pytest.raises(CbirError, match="A region is"):
        parse_region(text)


@pytest.mark.parametrize("text", ["", "red:1", "ff0000", "ff0000:0", ",".join(["ff0000:1"] * 6)])
def test_a_mangled_palette_is_refused(text):
    with pytest.raises(CbirError, match="A palette is"):
        parse_palette(text)
