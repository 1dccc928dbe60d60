"""Any depth, transparency and colour profile to opaque 8-bit sRGB."""

import functools
import io
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

_OPAQUE_MODES = ("RGB", "L", "CMYK", "LAB")
_BITS_PER_SAMPLE = 258


def tonal_range(image: Image.Image) -> tuple[float, float] | None:
    """The values of black and white in a grey picture of more than 8 bits; else None."""
    if image.mode.startswith("I;16"):
        bits = getattr(image, "tag_v2", {}).get(_BITS_PER_SAMPLE, (16,))[0]
        return 0, 2**bits - 1
    if image.mode not in ("I", "F"):
        return None
    # These have no fixed white, so values outside the usual range are stretched.
    values = np.asarray(image)
    finite = np.isfinite(values)
    low, high = (
        float(values.min(where=finite, initial=0)),
        float(values.max(where=finite, initial=1)),
    )
    return (0, 65535) if image.format == "PPM" else (low, high)


def flattened(image: Image.Image, tones: tuple[float, float] | None) -> Image.Image:
    """8 bits a channel and laid over white, still in the file's colour space."""
    if tones is not None:
        values = np.asarray(image)
        black, white = tones
        grey = np.nan_to_num((values - np.float64(black)) * (255 / (white - black)))
        if "transparency" in image.info:
            grey[values == image.info["transparency"]] = 255
        return Image.fromarray(np.rint(grey.clip(0, 255)).astype(np.uint8))
    plain = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        layer = image.convert(f"{plain}A")
        paper = Image.new(plain, image.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    return image if image.mode in _OPAQUE_MODES else image.convert(plain)


def in_srgb(image: Image.Image, profile: object) -> Image.Image:
    """A flattened picture in sRGB. As in a viewer, a profile that cannot be used is ignored."""
    if image.mode == "LAB":
        profile = b""
    if isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


@functools.lru_cache(maxsize=32)
def _transform(profile: bytes, mode: str) -> "ImageCmsTransform | None":
    from PIL import ImageCms

    source = ImageCms.createProfile("LAB") if mode == "LAB" else io.BytesIO(profile)
    try:
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    return None if mode == "RGB" and _changes_nothing(transform) else transform


def _changes_nothing(transform: "ImageCmsTransform") -> bool:
    # Most profiles are some maker's copy of sRGB, and applying one costs several decodes.
    colors = np.mgrid[0:256:15, 0:256:15, 0:256:15].reshape(3, 1, -1).T.astype(np.uint8)
    converted = np.asarray(transform.apply(Image.fromarray(colors)), np.int16)
    return bool(np.abs(converted - colors).max() <= 1)
