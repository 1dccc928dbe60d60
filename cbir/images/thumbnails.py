"""Pixels as small JPEGs."""

import io

from PIL import Image

from cbir.arrays import Pixels
from cbir.images.loading import fitted

THUMBNAIL_SIDE = 192


def encode_jpeg(pixels: Pixels, longest_side: int = THUMBNAIL_SIDE, quality: int = 80) -> bytes:
    """Pixels as a JPEG no larger than ``longest_side``."""
    image = Image.fromarray(pixels)
    size = fitted(image.size, longest_side)
    if size != image.size:
        # As sharp as bicubic when shrinking, for a fraction of the time.
        image = image.resize(size, Image.Resampling.HAMMING, reducing_gap=1.0)
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()
