import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cbir
from cbir.errors import CbirError, MethodError
from cbir.methods import registry
from tests.pictures import run_cbir

TEMPLATE = """import cbir
import numpy as np

class Mine(cbir.Method):
    name = "mine"

    def extract(self, pixels):
        odd = pixels.shape[0] == 7
        return {}
"""


@pytest.fixture
def plugin(tmp_path):
    file = tmp_path / "mine.py"

    def write(expression):
        file.write_text(TEMPLATE.format(expression))
        return cbir.load_plugin(file)

    yield write
    file.write_text("")
    with pytest.raises(CbirError, match="defines no subclass"):
        cbir.load_plugin(file)
    assert "mine" not in registry.method_names()


def test_editing_the_file_never_serves_stale_features(plugin, folder):
    index = cbir.Index(folder)
    assert plugin("pixels.mean((0, 1)) * 1") == ("mine",)
    once = index.search("red/000.png", "mine")[0].distance
    plugin("pixels.mean((0, 1)) * 2")
    assert index.search("red/000.png", "mine")[0].distance == pytest.approx(2 * once)


def test_a_class_redefined_as_in_a_notebook_is_extracted_again(folder):
    distances = []
    for factor in (1, 2):
        cell = {"__name__": "notebook"}
        exec(TEMPLATE.format(f"pixels.mean((0, 1)) * {factor}"), cell)
        distances.append(cbir.Index(folder).search("red/000.png", cell["Mine"]())[0].distance)
    assert distances[1] == pytest.approx(2 * distances[0])


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("[1 // (not odd)]", "ZeroDivisionError"),
        ("[np.nan if odd else 1]", "NaN"),
        ("np.ones(5 if odd else 3)", "length 5 where other images have 3"),
        ("None if odd else [1]", "NoneType, not an array of numbers"),
        ("np.ones(2_000_000 if odd else 1)", "the limit is"),
    ],
)
def test_a_failure_names_method_image_and_cause_while_others_go_on(
    plugin, folder, expression, cause
):
    plugin(expression)
    odd = np.zeros((7, 9, 3), np.uint8)
    with pytest.raises(MethodError, match=f"Method mine failed on the query: .*{cause}"):
        cbir.Index(folder).search(odd, "mine")
    Image.fromarray(odd).save(folder / "odd.png")
    index = cbir.Index(folder)
    collection = index.build(["mine", "color_moments"])
    assert re.match(
        f"Method mine failed on odd.png: .*{cause}", str(collection.failure(cbir.method("mine")))
    )
    assert len(index.search("red/000.png", "color_moments")) == 12
    with pytest.raises(MethodError, match=cause):
        index.search("red/000.png", "mine")


def test_a_method_that_writes_into_its_pixels_misleads_no_other(plugin, folder):
    plugin("pixels.fill(0) or [1]")
    collection = cbir.Index(folder).build(["mine", "color_moments"])
    method = cbir.method("color_moments")
    assert np.array_equal(collection.gallery(method)[0], method.extract(collection.pixels(0)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("class Mine(", "class Mine(("), r"line \d"),
        (("import numpy", "import nympy"), "line 2: ModuleNotFoundError"),
        (('"mine"', '"primitives"'), "built-in method"),
        (('"mine"', '"my method"'), "only letters"),
        (('"mine"', '"mine"; metric = "l3"'), "metric must be one of l1"),
        (('"mine"', '"mine"; bins: int = cbir.param(9, high=8)'), "bins must be"),
    ],
)
def test_a_broken_file_is_named_with_its_cause(tmp_path, change, message):
    file = tmp_path / "broken.py"
    file.write_text(TEMPLATE.format("[1]").replace(*change))
    with pytest.raises(CbirError, match=rf"Plugin broken\.py was not loaded: .*{message}"):
        cbir.load_plugin(file)


def test_the_examples_in_the_manual_run(folder, tmp_path):
    manual = (Path(__file__).parents[1] / "docs/extending.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        file = tmp_path / "my_method.py"
        file.write_text(example, encoding="utf-8")
        name = re.search(r'name = "(\w+)"', example)[1]
        assert run_cbir("--plugin", file, "methods", name, "--check").stdout == f"{name}: passes\n"
        found = run_cbir("search", folder, "red/000.png", "--plugin", file, "-m", name, "--json")
        assert json.loads(found.stdout)[0]["path"].startswith("red/")
        scored = run_cbir("--plugin", file, "evaluate", folder, "-m", name, "--json")
        assert json.loads(scored.stdout)[name]["map"] > 0.7
