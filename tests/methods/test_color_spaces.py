import itertools

import numpy as np
import pytest
from skimage import color

from cbir.methods import color_spaces

COLORS = np.array(list(itertools.product([0, 1, 9, 64, 127, 200, 255], repeat=3)), np.uint8)
ORACLES = {
    "yiq": (lambda rgb: color.rgb2yiq(rgb) * 255, 0.3),
    "ycbcr": (lambda rgb: color.rgb2ypbpr(rgb) * 255 + (0, 128, 128), 1e-3),
    "hsv": (lambda rgb: color.rgb2hsv(rgb) * (360, 1, 1), 1e-9),
    "luv": (color.rgb2luv, 0.05),
}


@pytest.mark.parametrize("space", ORACLES)
def test_conversion_matches_scikit_image_and_comes_back(space):
    oracle, tolerance = ORACLES[space]
    converted = getattr(color_spaces, f"rgb_to_{space}")(COLORS)
    np.testing.assert_allclose(converted, oracle(COLORS), atol=tolerance)
    np.testing.assert_array_equal(getattr(color_spaces, f"{space}_to_rgb")(converted), COLORS)
