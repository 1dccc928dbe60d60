"""docs/methods.md says what the code does."""

import re
from pathlib import Path

import pytest

import cbir
from cbir.methods.contract import sample_pictures

TEXT = (Path(__file__).parents[2] / "docs" / "methods.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^### (\w+)\n(.*?)(?=^#)", TEXT, re.MULTILINE | re.DOTALL))
IN_BEST_MD = ("dct_fisher", "best", "dinov2")
DESCRIBED = [name for name in cbir.method_names() if name not in IN_BEST_MD]


def cells(parameter):
    default = parameter.default
    if isinstance(default, bool):
        values = "true, false"
    elif parameter.choices:
        values = ", ".join(map(str, parameter.choices))
    else:
        values = f"{parameter.low:g}–{parameter.high:g}"
    written = f"{default:g}" if isinstance(default, float) else str(default).lower()
    return f"`{parameter.name}`{' †' * parameter.matching}", written, values


@pytest.mark.parametrize("name", DESCRIBED)
def test_the_parameter_table_and_presets_match_the_code(name):
    method, section = cbir.method(name), SECTIONS[name]
    table = section.partition("| Parameter |")[2].partition("\n\n")[0]
    rows = re.findall(r"^\| (`.*?) \| (.*?) \| (.*?) \| .+ \|$", table, re.MULTILINE)
    assert sorted(rows) == sorted(map(cells, method.parameters()))
    assert all(f"preset `{preset}`" in section for preset in method.presets)


def test_the_overview_gives_each_features_length():
    stated = dict(re.findall(r"^\| \[`(\w+)`\]\(#\1\) \| .*? \| (\d+)", TEXT, re.MULTILINE))
    pixels = next(iter(sample_pictures().values()))
    names = [name for name in DESCRIBED if name != "grade_sum"]
    assert stated == {name: str(cbir.method(name).extract(pixels).shape[-1]) for name in names}
