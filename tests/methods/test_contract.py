import numpy as np
import pytest

import cbir
from cbir.errors import MethodError
from cbir.methods.panels import Bars


# The real model's own tests check dinov2, after downloading it.
@pytest.mark.parametrize("name", [name for name in cbir.method_names() if name != "dinov2"])
def test_every_registered_method_keeps_the_contract(name):
    method = cbir.method(name)
    for variant in (method, *(cbir.method(f"{name}:{preset}") for preset in method.presets)):
        cbir.check_method(variant)
        assert cbir.method(variant.spec) == variant
    assert method.summary and method.formula and method.source
    assert all(parameter.help for parameter in method.parameters())


class Sound(cbir.Method):
    name = "sound"

    def extract(self, pixels):
        return pixels.mean(axis=(0, 1))


class DividesByZero(Sound):
    def extract(self, pixels):
        with np.errstate(invalid="ignore"):
            return super().extract(pixels) / pixels.max()


class NeedsRoom(Sound):
    def extract(self, pixels):
        return pixels[8, 8]


class GrowsWithThePicture(Sound):
    def extract(self, pixels):
        return pixels.mean(axis=(1, 2))


class Unseeded(Sound):
    def extract(self, pixels):
        return np.random.default_rng().random(3)


class ScalesByTheGallery(Sound):
    def distances(self, query, gallery):
        return super().distances(query, gallery) / len(gallery)


class ExplainsAnotherDistance(Sound):
    def distances(self, query, gallery):
        return 2 * super().distances(query, gallery)


class DrawsSomethingElse(Sound):
    def show(self, pixels, focus=None):
        return [Bars(title="", values=np.ones(3), feature=np.ones(3))]


class MislabelsAParameter(Sound):
    gain: float = cbir.param(1.0, low=1, high=2, matching=True)

    def extract(self, pixels):
        return super().extract(pixels) * self.gain


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (DividesByZero, "flat black picture: extract returned NaN"),
        (NeedsRoom, "one pixel high: IndexError"),
        (GrowsWithThePicture, "has length 75 where other images have 64"),
        (Unseeded, "another feature the second time"),
        (ScalesByTheGallery, "depends on the other images"),
        (ExplainsAnotherDistance, "terms add up to"),
        (DrawsSomethingElse, "show draws another feature"),
        (MislabelsAParameter, "gain is declared as matching"),
    ],
)
def test_each_breach_is_named(method, message):
    cbir.check_method(Sound)
    with pytest.raises(MethodError, match=message):
        cbir.check_method(method)
