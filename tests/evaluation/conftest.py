import numpy as np
import pytest
from PIL import Image

import cbir
from cbir.indexing.fusion import Fusion
from cbir.methods import registry
from tests.evaluation.classes import write_overlapping_classes


class Redness(cbir.Method):
    """The red of the first pixel, in steps: rankings can be worked out by hand."""

    name = "redness"
    step: int = cbir.param(1, low=1, high=256)

    def extract(self, pixels):
        return np.array([int(pixels[0, 0, 0]) // self.step], np.float32)


class MeanColor(cbir.Method):
    name = "mean_color"

    def extract(self, pixels):
        return pixels.mean(axis=(0, 1))


class BrokenExtract(cbir.Method):
    name = "broken_extract"

    def extract(self, pixels):
        raise ValueError("no good")


class BrokenStatistics(MeanColor):
    name = "broken_statistics"

    def statistics(self, gallery):
        raise ZeroDivisionError("nor this")


class BrokenFusion(Fusion):
    name = "broken_fusion"
    parts = (MeanColor(),)

    def prepare(self, collection, progress):
        raise MemoryError("nor that")


@pytest.fixture(autouse=True)
def toy_methods():
    toys = (Redness, MeanColor, BrokenExtract, BrokenStatistics, BrokenFusion)
    for toy in toys:
        registry.register(toy)
    yield
    for toy in toys:
        registry.unregister(toy.name)


@pytest.fixture
def reds(tmp_path):
    """Makes a folder of flat pictures from {relative path: red}; no two files are equal."""

    def make(red_by_path):
        for number, (path, red) in enumerate(red_by_path.items()):
            file = tmp_path / "reds" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            Image.new("RGB", (8, 8), (red, number % 256, number // 256)).save(file)
        return tmp_path / "reds"

    return make


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    """Overlapping classes of unequal size with awkward names, a class of one and distractors."""
    sizes = {"red cars": 14, "=1+1": 9, "007": 6, "blå <b>": 4, "alone": 1, "": 5}
    return write_overlapping_classes(tmp_path_factory.mktemp("mixed"), sizes)
