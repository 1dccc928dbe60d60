"""Picture files to pixels."""

import io
import os
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from cbir.arrays import Pixels
from cbir.errors import ImageError

LOADER_VERSION = 0
LONGEST_SIDE = 512
THUMBNAIL_SIDE = 192


def read_file(path: str | os.PathLike[str]) -> bytes:
    """The bytes of a picture file."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise ImageError(error.strerror or str(error)) from error


def load_image(source: str | os.PathLike[str] | bytes, longest_side: int = LONGEST_SIDE) -> Pixels:
    """A file, or its bytes, as upright sRGB pixels."""
    content = source if isinstance(source, bytes) else read_file(source)
    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(content))).convert("RGB")
    except OSError as error:
        raise ImageError(str(error)) from error
    image.thumbnail((longest_side, longest_side))
    return np.array(image)


def encode_jpeg(pixels: Pixels, longest_side: int = THUMBNAIL_SIDE, quality: int = 80) -> bytes:
    """Pixels as a JPEG no larger than ``longest_side``."""
    image = Image.fromarray(pixels)
    image.thumbnail((longest_side, longest_side))
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()
