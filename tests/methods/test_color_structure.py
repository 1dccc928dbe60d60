import numpy as np
import pytest

from cbir.methods.color_structure import ColorStructure
from cbir.methods.color_structure.windows import window_shares
from tests.methods.seven_pictures import BLACK, MPEG7, RED, WHITE, flat, panel, photo


@pytest.mark.parametrize("name", MPEG7)
def test_feature_is_that_of_the_reference_software(name):
    assert ColorStructure().extract(photo(name)).tolist() == MPEG7[name]["color_structure"]


@pytest.mark.parametrize(
    ("height", "width", "window"), [(8, 8, 8), (9, 70, 1), (61, 47, 5), (50, 50, 8), (33, 40, 32)]
)
def test_window_counts_match_a_slow_version(height, width, window):
    bins = (np.random.default_rng(window).random((height, width)) ** 4 * 256).astype(np.uint8)
    corners = list(np.ndindex(height - window + 1, width - window + 1))
    counts = np.zeros(256)
    for y, x in corners:
        counts[np.unique(bins[y : y + window, x : x + window])] += 1
    assert window_shares(bins, window).tolist() == (counts / len(corners)).tolist()


@pytest.mark.parametrize("size", [(1, 1), (64, 64), (1, 300_000)])
def test_a_flat_picture_fills_one_bin(size):
    assert sorted(ColorStructure().extract(flat(RED, *size)))[-2:] == [0, 255]


def test_a_scattered_colour_scores_more_than_a_patch_of_equal_area():
    scattered, patch = flat(BLACK, 64, 64), flat(BLACK, 64, 64)
    scattered[::8, ::8] = patch[20:28, 20:28] = WHITE
    one, other = (panel(ColorStructure().show(p), "Structure bins") for p in (scattered, patch))
    assert one.opposite.tolist() == other.opposite.tolist()
    assert one.values[255] == 255
    assert other.values[255] == int(26 + (15**2 / 57**2 - 0.037) * 20 / 0.043)


def test_view_marks_the_windows_that_see_the_chosen_colour():
    pixels = flat(BLACK)
    pixels[20, 20] = WHITE
    picture = panel(ColorStructure().show(pixels, focus=255), "The windows").pixels
    assert (picture != picture[0, 0]).any(axis=2).sum() == 64
