import numpy as np

FROM_RGB = np.array(
    [[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]]
)


def rgb_to_ycbcr(rgb):
    """JPEG's full-range YCbCr: each channel from 0 to 255, grey at Cb = Cr = 128."""
    return rgb @ FROM_RGB.T + (0, 128, 128)
