"""Pictures for the tests of the seven colour methods."""

import functools
import json
from pathlib import Path

import numpy as np
from skimage import data

from tests.pictures import blotches

MPEG7 = json.loads(Path(__file__).with_name("mpeg7_reference.json").read_text())
"""What MPEG-7's reference software extracts from photos that ship with scikit-image."""

RED, BLUE, WHITE, BLACK = (200, 30, 30), (30, 60, 220), (255, 255, 255), (0, 0, 0)


@functools.cache
def photo(name):
    if name == "coffee_doubled":
        return photo("coffee").repeat(2, axis=0).repeat(2, axis=1)[:777, :1101]
    return getattr(data, name)()


def flat(color, height=40, width=40):
    return np.full((height, width, 3), color, np.uint8)


def halves(left, right):
    return np.hstack([flat(left, 40, 20), flat(right, 40, 20)])


def grainy(seed, height=37, width=53):
    noise = np.random.default_rng(seed).integers(-25, 26, (height, width, 3))
    return np.clip(np.array(blotches(seed, (width, height))) + noise, 0, 255).astype(np.uint8)


def panel(panels, title):
    return next(panel for panel in panels if panel.title.startswith(title))
