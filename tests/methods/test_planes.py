import numpy as np
import pytest
from scipy import fft, ndimage

from cbir.methods.dct import block_dct, zigzag
from cbir.methods.planes import gradients, spotlight, ycbcr_planes
from tests.methods.ycbcr import rgb_to_ycbcr

NOISE = np.random.default_rng(0).integers(0, 256, (15, 28, 3), np.uint8)


def test_planes_are_ycbcr_with_grey_at_zero_whatever_the_memory_layout():
    view = NOISE[::-1, ::2, ::-1]
    expected = np.moveaxis(rgb_to_ycbcr(view) - (0, 128, 128), 2, 0)
    assert ycbcr_planes(view) == pytest.approx(expected, abs=1e-3)


def test_gradients_are_scipys_sobel_in_grey_levels_a_pixel():
    brightness = rgb_to_ycbcr(NOISE)[..., 0]
    expected = [ndimage.sobel(brightness, axis, mode="nearest") / 8 for axis in (1, 0)]
    assert gradients(NOISE) == pytest.approx(np.array(expected), abs=1e-3)


@pytest.mark.parametrize("level", [0, 100, 120, 255])
def test_a_spotlit_grey_stands_out_from_the_rest(level):
    pixels = np.full((1, 2, 3), level, np.uint8)
    lit, faded = spotlight(pixels, np.array([[True, False]]))[0, :, 0].tolist()
    assert lit == level
    assert abs(lit - faded) > 60


def test_block_dct_is_scipys_dct_of_each_block():
    planes = ycbcr_planes(NOISE)
    expected = fft.dctn(planes.reshape(3, 3, 5, 4, 7), axes=(2, 4), norm="ortho")
    assert block_dct(planes, 5, 7) == pytest.approx(expected, abs=1e-3)


def test_zigzag_is_jpegs_order_and_covers_oblong_blocks():
    assert zigzag(8, 8)[:12].tolist() == [0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25]
    assert zigzag(2, 4).tolist() == [0, 1, 4, 5, 2, 3, 6, 7]
