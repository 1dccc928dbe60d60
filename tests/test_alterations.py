import colorsys
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from cbir.alterations import (
    ALTERATIONS,
    alter,
    describe_alterations,
    format_alterations,
    parse_alterations,
)
from cbir.errors import CbirError


def noise(height=48, width=64):
    return np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)


@pytest.mark.parametrize("alteration", ALTERATIONS.values(), ids=ALTERATIONS)
def test_every_change_is_safe_on_any_shape_and_leaves_its_input(alteration):
    for shape in [(1, 1), (1, 9), (9, 1), (2, 3), (48, 64)]:
        pixels = noise(*shape)
        for amount in (alteration.low, alteration.high, *alteration.levels):
            changed = alteration.apply(pixels, amount)
            assert changed.dtype == np.uint8 and changed.shape[2] == 3 and changed.size
            assert changed.flags.c_contiguous and changed.flags.writeable
        assert np.array_equal(pixels, noise(*shape))


@pytest.mark.parametrize("alteration", ALTERATIONS.values(), ids=ALTERATIONS)
def test_neutral_changes_nothing_and_each_level_something_the_same_each_time(alteration):
    assert np.array_equal(alteration.apply(noise(), alteration.neutral), noise())
    for level in alteration.levels:
        changed = alteration.apply(noise(), level)
        assert not np.array_equal(changed, noise())
        assert np.array_equal(changed, alteration.apply(noise(), level))


def test_right_angles_are_exact_and_anticlockwise():
    pixels = noise()
    assert np.array_equal(alter(pixels, "rotate:90")[0, 0], pixels[0, -1])
    assert np.array_equal(alter(pixels, "rotate:270"), alter(pixels, "rotate:-90"))
    assert np.array_equal(alter(pixels, "rotate:90,rotate:90"), pixels[::-1, ::-1])


@pytest.mark.parametrize("degrees", [10, 45, -30, 135])
def test_other_angles_agree_with_scipy(degrees):
    rows, columns = np.mgrid[:100, :120]
    ramp = np.dstack([rows * 2, columns * 2, rows + columns]).astype(np.uint8)
    ours, theirs = alter(ramp, [("rotate", degrees)]), ndimage.rotate(ramp, degrees, order=1)
    top, left = (np.subtract(theirs.shape, ours.shape) // 2)[:2]
    middle = theirs[top : top + ours.shape[0], left : left + ours.shape[1]]
    assert np.abs(ours.astype(int) - middle)[2:-2, 2:-2].max() <= 3


@given(st.integers(1, 90), st.integers(1, 90), st.integers(-360, 360))
def test_a_turn_leaves_no_empty_corner_and_no_larger_crop(height, width, degrees):
    turned = alter(np.full((height, width, 3), 200, np.uint8), [("rotate", degrees)])
    assert turned.min() >= 199
    sin, cos = (abs(f(math.radians(degrees))) + 1e-12 for f in (math.sin, math.cos))
    across = np.linspace(0, 130, 2000)
    down = np.minimum((width - across * cos) / sin, (height - across * sin) / cos)
    assert (turned.shape[0] + 1) * (turned.shape[1] + 1) >= (across * down).max()


@pytest.mark.parametrize("degrees", [40, -100, 180])
def test_hue_agrees_with_colorsys(degrees):
    pixels = noise(12, 12)
    pixels[0] = np.arange(12)[:, None] * 20
    turned = alter(pixels, [("hue", degrees)])
    for before, after in zip(pixels.reshape(-1, 3), turned.reshape(-1, 3), strict=True):
        hue, saturation, value = colorsys.rgb_to_hsv(*before.astype(float))
        expected = colorsys.hsv_to_rgb((hue + degrees / 360) % 1, saturation, value)
        assert np.abs(after - expected).max() <= 0.501


def test_plain_changes_by_hand():
    row = np.repeat(np.array([[10, 20, 30, 200]], np.uint8)[..., None], 3, axis=2)
    for text, expected in {
        "mirror": [200, 30, 20, 10],
        "translate:50": [20, 10, 10, 20],
        "translate:-25": [20, 30, 200, 200],
        "brightness:50": [15, 30, 45, 255],
        "crop:50": [20, 30],
    }.items():
        assert alter(row, text)[0, :, 0].tolist() == expected
    assert alter(noise(50, 100), "scale:40").shape == (20, 40, 3)


@given(st.integers(1, 40), st.integers(1, 40), st.integers(1, 64))
def test_a_shuffle_keeps_every_pixel(height, width, blocks):
    pixels = noise(height, width)
    shuffled = alter(pixels, [("shuffle", blocks)])
    assert sorted(shuffled.reshape(-1, 3).tolist()) == sorted(pixels.reshape(-1, 3).tolist())


def test_a_shuffle_moves_every_block_whole():
    cells = np.arange(16, dtype=np.uint8).reshape(4, 4)
    pixels = np.dstack([np.kron(cells, np.ones((3, 5), np.uint8))] * 3)
    shuffled = alter(pixels, "shuffle:4")[..., 0]
    assert (shuffled[::3, ::5] != cells).all()
    assert np.array_equal(shuffled, np.kron(shuffled[::3, ::5], np.ones((3, 5))))


def test_text_is_read_leniently_and_written_one_way():
    steps = parse_alterations(" Rotate: 30 ,mirror,hue:0,blur:1.5,")
    assert steps == (("rotate", 30), ("mirror", 1), ("blur", 1.5))
    assert format_alterations(steps) == "rotate:30,mirror:1,blur:1.5"
    assert describe_alterations(steps) == "Rotate 30°, Mirror, Blur 1.5 px"
    assert parse_alterations("") == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("spin:3", "no change called 'spin'"),
        ("rotate", "needs a number"),
        ("rotate:a lot", "needs a number"),
        ("rotate:nan", "from -360 to 360"),
        ("blur:inf", "from 0 to 16"),
        ("shuffle:2.5", "whole number"),
        ("mirror," * 17, "at most 16"),
        ("scale:200,scale:200,scale:5", "200% at most"),
    ],
)
def test_mangled_text_is_refused(text, message):
    with pytest.raises(CbirError, match=message):
        alter(noise(), text)
