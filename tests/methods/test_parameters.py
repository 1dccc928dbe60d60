import dataclasses

import pytest

import cbir
from cbir.methods import registry


def test_settings_may_be_keywords_or_text():
    method = cbir.method("primitives", radius=20, symmetric=True)
    assert method == cbir.method(" primitives: symmetric=Yes, radius=20.0 ")
    assert method == cbir.method(method.spec)
    assert cbir.method("primitives", radius=20).spec == "primitives:radius=20"
    assert cbir.method("primitives", radius=20).label.endswith("(radius 20)")
    assert cbir.method("primitives", radius=15).spec == "primitives"


def test_any_text_survives_a_spec():
    class Worded(cbir.Method):
        name = "worded"
        mode: str = "plain"

    registry.register(Worded)
    method = Worded(mode="a b,c=d: 100%")
    assert " " not in method.spec
    assert cbir.method(method.spec) == method
    registry.unregister("worded")


def test_a_method_is_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        cbir.method("primitives").radius = 3


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("colour_layout", "Did you mean color_layout"),
        ("primitives:size=3", "no parameter 'size'"),
        ("primitives:radius", "name=value"),
        ("primitives:radius=-1", "radius must be a number from"),
        ("primitives:radius=nan", "radius must be"),
        ("primitives:blocks=2.5", "blocks must be a whole number"),
        ("primitives:blocks=1e9", "blocks must be"),
        ("primitives:symmetric=maybe", "true or false"),
    ],
)
def test_mistakes_are_named(spec, message):
    with pytest.raises(cbir.CbirError, match=message):
        cbir.method(spec)
