import numpy as np
import pytest

import cbir
from cbir.folders import data_folder
from cbir_dashboard import kept
from cbir_dashboard.state import View
from cbir_dashboard.text import distinct

FULL = View({"dataset": "a", "query": "x.jpg", "change": "hue:9", "marks": "1", "top": "5"})


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"dataset": "b"}, {"dataset": "b", "top": "5"}),
        ({"picture": "k"}, {"dataset": "a", "top": "5", "picture": "k"}),
        ({"query": "y", "match": "z"}, {"dataset": "a", "top": "5", "query": "y", "match": "z"}),
        ({"query": "x.jpg", "methods": cbir.SEVEN}, FULL.parameters),
        ({"top": 10, "marks": None}, {"dataset": "a", "query": "x.jpg", "change": "hue:9"}),
    ],
)
def test_a_change_takes_along_only_what_depended_on_it(changes, expected):
    assert FULL.changed(**changes).parameters == expected


@pytest.mark.parametrize(("written", "top"), [("0", 1), ("999", 100), ("ten", 10), ("7", 7)])
def test_the_result_count_is_always_usable(written, top):
    assert View({"top": written}).top == top


def test_a_kept_picture_returns_exactly_or_not_at_all(fresh_folders):
    pixels = np.random.default_rng(0).integers(0, 256, (9, 7, 3), np.uint8)
    key = kept.keep_picture(pixels)
    assert np.array_equal(cbir.load_image(kept.recall(key, "png")), pixels)
    assert kept.recall(f"../views/{key}", "png") is None
    next(data_folder().rglob("*.png")).write_bytes(b"damaged")
    assert kept.recall(key, "png") is None
    assert kept.recall(kept.keep_picture(pixels), "png") is not None


def test_no_two_options_share_a_label():
    labels = distinct(dict(enumerate(["a", "a (2)", "a", "caf\udce9", r"caf\xe9"])))
    assert list(labels.values()) == ["a", "a (2)", "a (3)", r"caf\xe9", r"caf\xe9 (2)"]
