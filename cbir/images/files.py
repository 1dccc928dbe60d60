"""Which files are pictures, and how large they may be."""

import functools
import importlib
import io
import os
import re
import stat
import warnings
from pathlib import Path

from PIL import Image, ImageFile, PngImagePlugin, UnidentifiedImageError

from cbir.errors import ImageError

MAX_FILE_BYTES = 1_000_000_000
MAX_PIXELS = 250_000_000
MAX_SIDE = 100_000
UNKNOWN_FORMAT = "not a JPEG, PNG, HEIC, AVIF, WebP, TIFF, GIF, BMP, JPEG 2000 or PNM picture"

_SIGNATURE_BYTES = 16
# Pillow's plugin for each signature. No other is tried: EPS, for one, would start Ghostscript.
_SIGNATURES = re.compile(
    rb"""(?P<Jpeg>\xff\xd8\xff) | (?P<Png>\x89PNG) | (?P<Gif>GIF8[79]a) | (?P<WebP>RIFF....WEBP)
    | (?P<Tiff>II[*+]\0|MM\0[*+]) | (?P<Bmp>BM.{13}\0) | (?P<Ppm>P[1-6]\s)
    | (?P<Jpeg2K>\xff\x4f\xff\x51|\0\0\0\x0cjP\x20\x20)
    | (?P<Avif>....ftyp(avi[fs]|he[iv][cxms]|m[is]f1))""",
    re.VERBOSE | re.DOTALL,
)
_FORMATS = {"Jpeg2K": ["JPEG2000"], "Avif": ["AVIF", "HEIF"]}
_TOO_MANY_PIXELS = f"the limit is {MAX_PIXELS // 10**6} megapixels"

# Pillow's own limits are global, and refuse a 200-megapixel photo or a PNG with long metadata.
if Image.MAX_IMAGE_PIXELS is not None and Image.MAX_IMAGE_PIXELS < MAX_PIXELS:
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    warnings.filterwarnings("ignore", f".*limit of {MAX_PIXELS} ", Image.DecompressionBombWarning)
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, 32 << 20)


def read_file(path: str | os.PathLike[str]) -> bytes:
    """The bytes of a picture file; ``ImageError`` if it cannot be read or is too large."""
    file = Path(path)
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
            raise ImageError("it is a folder" if file.is_dir() else "it is not a regular file")
        _check_bytes(status.st_size)
        return file.read_bytes()
    except FileNotFoundError as error:
        raise ImageError("there is no such file") from error
    except (OSError, ValueError) as error:
        raise ImageError((getattr(error, "strerror", None) or str(error)).lower()) from error


def is_picture(path: str | os.PathLike[str]) -> bool:
    """Whether a regular file begins as a picture does, whatever its ending."""
    with Path(path).open("rb", buffering=0) as file:
        return _SIGNATURES.match(file.read(_SIGNATURE_BYTES)) is not None


def open_picture(content: bytes) -> ImageFile.ImageFile:
    """The first frame, within the limits and not yet decoded."""
    _check_bytes(len(content))
    if (signature := _SIGNATURES.match(content)) is None:
        raise ImageError(UNKNOWN_FORMAT if content else "the file is empty")
    try:
        image = Image.open(io.BytesIO(content), formats=_formats(signature.lastgroup))
    except Image.DecompressionBombError as error:
        raise ImageError(f"it is too large; {_TOO_MANY_PIXELS}") from error
    except UnidentifiedImageError as error:
        raise ImageError("its header is damaged, or of a kind that cannot be read") from error
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise ImageError(f"it has {width:,} × {height:,} pixels; {_TOO_MANY_PIXELS}")
    if max(width, height) > MAX_SIDE:
        raise ImageError(f"it has {width:,} × {height:,} pixels; the limit is {MAX_SIDE:,} a side")
    return image


def _check_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ImageError(f"it has {size:,} bytes; the limit is {MAX_FILE_BYTES / 1e9:g} GB")


@functools.cache
def _formats(plugin: str) -> list[str]:
    importlib.import_module(f"PIL.{plugin}ImagePlugin")
    if plugin == "Avif":  # HEIC shares its container
        import pi_heif

        pi_heif.register_heif_opener()
    return _FORMATS.get(plugin, [plugin.upper()])
