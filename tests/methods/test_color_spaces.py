import itertools

import numpy as np
import pytest
from skimage import color

from cbir.methods import color_spaces

COLORS = np.array(list(itertools.product([0, 1, 9, 64, 127, 200, 255], repeat=3)), np.uint8)
CONVERTED = {
    "yiq": color.rgb2yiq(COLORS) * 255,
    "ycbcr": color.rgb2ypbpr(COLORS) * 255 + (0, 128, 128),
    "hsv": color.rgb2hsv(COLORS) * (360, 1, 1),
}


@pytest.mark.parametrize("space", CONVERTED)
def test_what_scikit_image_converted_comes_back(space):
    back = getattr(color_spaces, f"{space}_to_rgb")(CONVERTED[space])
    # Our YIQ matrix is the usual one of three decimals; scikit-image's has eight.
    np.testing.assert_allclose(back.astype(int), COLORS, atol=1 if space == "yiq" else 0)


def test_luv_matches_scikit_image_and_comes_back():
    luv = color_spaces.linear_to_luv(color_spaces.rgb_to_linear(COLORS))
    np.testing.assert_allclose(luv, color.rgb2luv(COLORS), atol=0.05)
    np.testing.assert_array_equal(color_spaces.luv_to_rgb(luv), COLORS)
