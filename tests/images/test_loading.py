import contextlib
import io
import os
import struct
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps, PngImagePlugin

from cbir.errors import ImageError
from cbir.images import MAX_FILE_BYTES, encode_jpeg, load_image
from tests.datasets.making import encoded, outcome_under_caps, picture

FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF", "JPEG2000", "PPM"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")


def gap(first, second):
    return np.abs(np.asarray(first, int) - np.asarray(second, int)).mean()


def scene(size):
    return Image.open(io.BytesIO(picture(1, "BMP", size)))


def png_claiming(width, height):
    content = bytearray(picture(format="PNG"))
    content[16:24] = struct.pack(">II", width, height)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return bytes(content)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_gives_the_same_writable_pixels_whatever_its_ending(format, tmp_path):
    file = tmp_path / "picture.dat"
    file.write_bytes(encoded(scene((48, 32)), format))
    pixels = load_image(file)
    assert pixels.dtype == np.uint8 and pixels.flags.writeable and pixels.flags.c_contiguous
    assert gap(pixels, scene((48, 32))) < 6
    assert np.array_equal(pixels, load_image(file.read_bytes()))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_rotation_tags_are_applied_once(format, orientation):
    stored = scene((600, 40))
    exif = stored.getexif()
    exif[0x0112] = orientation
    upright = ImageOps.exif_transpose(stored)
    upright.thumbnail((512, 512))
    assert gap(load_image(encoded(stored, format, exif=exif)), upright) < 3


@pytest.mark.parametrize("format", ["JPEG", "BMP"])
@pytest.mark.parametrize(
    ("size", "fitted"),
    [
        ((4001, 3003), (512, 384)),
        ((777, 1031), (386, 512)),
        ((3000, 1), (512, 1)),
        ((1, 1), (1, 1)),
    ],
)
def test_shrinking_matches_a_plain_resize(format, size, fitted):
    image = scene(size)
    pixels = load_image(encoded(image, format))
    assert pixels.shape == (fitted[1], fitted[0], 3)
    assert gap(pixels, image.resize(fitted, Image.Resampling.LANCZOS)) < 2


@pytest.mark.parametrize(
    ("values", "format", "expected"),
    [
        (np.array([[0, 257 * 100, 65535]], np.uint16), "PNG", [0, 100, 255]),
        (np.array([[0, 257 * 100, 65535]], ">u2"), "TIFF", [0, 100, 255]),
        (np.array([[0, 257 * 100, 257 * 200]], np.uint16), "PPM", [0, 100, 200]),
        (np.array([[0, 0.2, 0.4]], np.float32), "TIFF", [0, 51, 102]),
        (np.array([[np.nan, 200, 1000]], np.float32), "TIFF", [0, 51, 255]),
        (np.array([[-100, 0, 400]], np.int32), "TIFF", [0, 51, 255]),
    ],
)
def test_deep_greys_are_scaled_not_clipped(values, format, expected):
    assert load_image(encoded(Image.fromarray(values), format))[0].T.tolist() == [expected] * 3


@pytest.mark.parametrize("side", [4, 2200])
@pytest.mark.parametrize(
    ("mode", "color", "options", "expected"),
    [
        ("RGBA", (200, 0, 0, 0), {}, (255, 255, 255)),
        ("RGBA", (0, 0, 255, 51), {}, (204, 204, 255)),
        ("LA", (0, 51), {}, (204, 204, 204)),
        ("RGB", (1, 2, 3), {"transparency": (1, 2, 3)}, (255, 255, 255)),
        ("P", 0, {"transparency": 0}, (255, 255, 255)),
        ("I;16", 300, {"transparency": 300}, (255, 255, 255)),
    ],
)
def test_transparency_lies_over_white(side, mode, color, options, expected):
    content = encoded(Image.new(mode, (side, side // 2), color), "PNG", **options)
    assert (load_image(content) == expected).all()


@pytest.mark.parametrize("format", ["GIF", "PNG", "TIFF", "WEBP"])
def test_an_animation_gives_its_first_frame(format):
    red, blue = (Image.new("RGB", (8, 8), color) for color in ("red", "blue"))
    assert gap(load_image(encoded(red, format, save_all=True, append_images=[blue])), red) < 2


def test_damaged_or_long_metadata_does_not_stop_a_picture():
    image, notes = scene((48, 32)), PngImagePlugin.PngInfo()
    notes.add_text("history", "layer " * 500_000, zip=True)
    for options in ({"icc_profile": b"nonsense" * 30}, {"exif": b"nonsense"}, {"pnginfo": notes}):
        assert np.array_equal(load_image(encoded(image, "PNG", **options)), image)


@pytest.mark.parametrize("format", FORMATS)
def test_half_a_file_is_refused(format):
    content = picture(format=format, size=(300, 200))
    with pytest.raises(ImageError, match=r"truncated|damaged"):
        load_image(content[: len(content) // 2])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", FORMATS)
@given(changes=st.lists(st.tuples(st.integers(4, 400), st.integers(0, 255)), min_size=1))
def test_a_damaged_file_gives_pixels_or_an_image_error(format, changes):
    content = bytearray(picture(format=format))
    for position, value in changes:
        content[position % len(content)] = value
    with contextlib.suppress(ImageError):
        assert load_image(bytes(content)).shape[2] == 3


def test_what_is_no_picture_is_refused_with_the_reason(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    for source, reason in [
        (b"", "empty"),
        (b"<html>", "not a JPEG"),
        (picture(format="EPS"), "not a JPEG"),
        (tmp_path / "gone.jpg", "no such file"),
        (tmp_path, "folder"),
        (tmp_path / "pipe.jpg", "not a regular file"),
        ("a\0b", "null"),
    ]:
        with pytest.raises(ImageError, match=reason):
            load_image(source)


@linux_only
@pytest.mark.parametrize(
    ("size", "limit"),
    [
        ((16_000, 16_000), "250 megapixels"),
        ((90_000,) * 2, "250 megapixels"),
        ((1, 10**8), "a side"),
    ],
)
def test_too_many_pixels_are_refused_before_decoding(size, limit, tmp_path):
    (file := tmp_path / "huge.png").write_bytes(png_claiming(*size))
    assert limit in outcome_under_caps(f"load_image({str(file)!r})")


@linux_only
def test_too_large_a_file_is_refused_before_reading(tmp_path):
    (file := tmp_path / "huge.jpg").write_bytes(picture())
    os.truncate(file, MAX_FILE_BYTES + 1)
    assert "limit is 1 GB" in outcome_under_caps(f"load_image({str(file)!r})")


@linux_only
def test_a_200_megapixel_photo_loads_in_little_memory(tmp_path):
    Image.new("L", (16_320, 12_240), 90).save(file := tmp_path / "phone.jpg")
    statement = f"pixels = load_image({str(file)!r}); print(pixels.shape, pixels.mean())"
    assert outcome_under_caps(statement, megabytes=100) == "(384, 512, 3) 90.0"


@pytest.mark.parametrize(("size", "small"), [((384, 256), (192, 128)), ((90, 500), (35, 192))])
def test_a_thumbnail_is_the_picture_made_small(size, small):
    thumbnail = Image.open(io.BytesIO(encode_jpeg(np.array(scene(size)))))
    assert thumbnail.size == small
    assert gap(thumbnail, scene(size).resize(small)) < 3
