"""Files from public test suites, against what their makers say that they show."""

import numpy as np
import pytest
from PIL import Image

from cbir.images import load_image


@pytest.fixture(scope="module")
def load(real_data):
    return lambda name: load_image(real_data / "formats" / name).astype(int)


def test_every_file_loads(real_data):
    files = sorted((real_data / "formats").glob("*/*"))
    assert len(files) == 59
    assert all(max(load_image(file).shape) <= 512 for file in files)


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        *((f"exif/Landscape_{tag}.jpg", "exif/Landscape_1.jpg") for tag in range(2, 9)),
        ("exif/Portrait_6.jpg", "exif/Portrait_1.jpg"),
        ("pillow/hopper.Lab.tif", "pillow/hopper.bmp"),
        ("pillow/hopper.avif", "pillow/hopper.bmp"),
        ("pillow/hopper_orientation_6.webp", "pillow/hopper.bmp"),
        ("pillow/pil_sample_cmyk.jpg", "pillow/pil_sample_rgb.jpg"),
        ("pillow/tiff_strip_cmyk_jpeg.tif", "pillow/pil_sample_rgb.jpg"),
        ("pillow/pil123p.png", "pillow/pil123rgba.png"),
        ("pillow/transparent.gif", "pillow/transparent.webp"),
        ("pngsuite/basi2c08.png", "pngsuite/basn2c08.png"),
    ],
)
def test_an_awkward_file_looks_like_its_plain_twin(load, name, plain):
    assert np.abs(load(name) - load(plain)).mean() < 8


def test_rotation_in_heic_and_avif(load):
    assert load("heic/arrow.heic").shape == (512, 384, 3)
    assert load("pillow/rot1mir0.avif").shape == (342, 512, 3)


def test_a_profile_that_rotates_the_channels_is_applied(load):
    wheel = load("icc/rgb-to-gbr-test.jpg")
    assert [wheel[y, x].argmax() for y, x in [(10, 256), (400, 20), (400, 490)]] == [0, 1, 2]


def test_adobe_rgb_is_converted_as_its_published_matrix_says(load, real_data):
    name = "icc/adobergb_14255917256_84c23c572b.jpg"
    linear = (np.asarray(Image.open(real_data / "formats" / name)) / 255) ** (563 / 256)
    to_srgb = np.array([[1.3984, -0.3984, 0], [0, 1, 0], [0, -0.0429, 1.0429]])
    linear = (linear @ to_srgb.T).clip(0, 1)
    expected = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    assert np.abs(load(name) - 255 * expected).mean() < 0.6


@pytest.mark.parametrize("name", ["pngsuite/tbbn3p08.png", "pngsuite/tbrn2c08.png"])
def test_a_transparent_corner_is_white(load, name):
    assert load(name)[0, 0].tolist() == [255, 255, 255]
