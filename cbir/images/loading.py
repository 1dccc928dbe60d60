"""A picture file as a photo viewer shows it, at the size that methods work on."""

import contextlib
import math
import os
import threading

import numpy as np
from PIL import ExifTags, Image, ImageFile

from cbir.arrays import Pixels
from cbir.errors import ImageError
from cbir.images.colors import flattened, in_srgb, tonal_range
from cbir.images.files import open_picture, read_file

LOADER_VERSION = 1
"""Part of every cache key: raise it whenever any file would give other pixels."""
LONGEST_SIDE = 512

# A JPEG decodes far faster at an eighth of its size, where 12 megapixels fall just short of 512.
_DRAFT_SHORTFALL = 15 / 16
_STRIP_PIXELS = 2_000_000
_HUGE_PIXELS = 64_000_000
_huge_decodes = threading.BoundedSemaphore(2)
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def load_image(source: str | os.PathLike[str] | bytes, longest_side: int = LONGEST_SIDE) -> Pixels:
    """A file, or its bytes, as upright 8-bit sRGB pixels no larger than ``longest_side``.

    Transparency is laid over white, and an animation gives its first frame. Whatever is wrong
    with the file, the error is an ``ImageError`` with the reason.
    """
    content = source if isinstance(source, bytes) else read_file(source)
    try:
        image = open_picture(content)
        # One call into the decoder, rather than a return to the GIL after every block.
        image.decodermaxblock = max(len(content), image.decodermaxblock)
        is_huge = image.width * image.height > _HUGE_PIXELS
        with _huge_decodes if is_huge else contextlib.nullcontext():
            small = _shrunk(image, longest_side)
        small = in_srgb(small, image.info.get("icc_profile"))
        turn = _turn(image)
        return np.array(small if turn is None else small.transpose(turn))
    except ImageError:
        raise
    except MemoryError as error:
        raise ImageError("there is not enough memory to decode it") from error
    except Exception as error:  # on damaged input, decoders raise errors of every kind
        if "truncated" in str(error).lower():
            raise ImageError("the file is truncated") from error
        raise ImageError(f"the file is damaged ({str(error).strip()})") from error


def fitted(size: tuple[int, int], longest_side: int) -> tuple[int, int]:
    """``size`` scaled down, never up, to fit a square."""
    scale = min(1, longest_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _shrunk(image: ImageFile.ImageFile, longest_side: int) -> Image.Image:
    width, height = size = fitted(image.size, longest_side)
    drafted = None
    if size != image.size:
        enough = math.ceil(width * _DRAFT_SHORTFALL), math.ceil(height * _DRAFT_SHORTFALL)
        drafted = image.draft(None, enough)
    image.load()
    factor = max(1, max(image.size) // (2 * longest_side))
    flat = _reduced(image, factor)
    if flat.size == size:
        return flat
    # Drafting and reducing round the size up, so the last row and column count only in part.
    right, bottom = drafted[1][2:] if drafted else image.size
    return flat.resize(size, Image.Resampling.BICUBIC, (0, 0, right / factor, bottom / factor))


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    tones = tonal_range(image)
    if factor == 1:
        return flattened(image, tones)
    # In strips, so that a huge picture is in memory only once.
    rows = factor * max(1, _STRIP_PIXELS // (image.width * factor))
    boxes = ((0, y, image.width, min(y + rows, image.height)) for y in range(0, image.height, rows))
    strips = [flattened(image.crop(box), tones).reduce(factor) for box in boxes]
    whole = Image.new(strips[0].mode, (strips[0].width, math.ceil(image.height / factor)))
    for number, strip in enumerate(strips):
        whole.paste(strip, (0, number * rows // factor))
    return whole


def _turn(image: Image.Image) -> Image.Transpose | None:
    try:
        return _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged metadata does not stop a viewer either
        return None
