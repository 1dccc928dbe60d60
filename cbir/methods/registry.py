"""Methods by name. A method's file is imported only when it is asked for."""

import difflib
import pkgutil
import re
import zlib
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from cbir.errors import CbirError

if TYPE_CHECKING:
    from cbir.methods.base import Ranker

# name: (class, its colour on every page)
_BUILT_IN = {
    "primitives": ("cbir.methods.primitives:Primitives", "#e4572e"),
    "color_moments": ("cbir.methods.color_moments:ColorMoments", "#d99a00"),
    "correlogram": ("cbir.methods.correlogram:Correlogram", "#59a14f"),
    "dominant_color": ("cbir.methods.dominant_color:DominantColor", "#12a5a5"),
    "color_layout": ("cbir.methods.color_layout:ColorLayout", "#3b82d6"),
    "color_structure": ("cbir.methods.color_structure:ColorStructure", "#8a63d2"),
    "scalable_color": ("cbir.methods.scalable_color:ScalableColor", "#d6569b"),
    "color_histogram": ("cbir.methods.color_histogram:ColorHistogram", "#8a8f98"),
    "color_set": ("cbir.methods.color_set:ColorSet", "#a9805b"),
    "fuzzy_regions": ("cbir.methods.fuzzy_regions:FuzzyRegions", "#a3a632"),
    "wavelet_moments": ("cbir.methods.wavelet_moments:WaveletMoments", "#5f8296"),
    "water_filling": ("cbir.methods.water_filling:WaterFilling", "#3fb4e4"),
    "wdsch": ("cbir.methods.wdsch:Wdsch", "#c2414f"),
    "dseh": ("cbir.methods.dseh:Dseh", "#ef8f5a"),
    "ccsh": ("cbir.methods.ccsh:Ccsh", "#3f8f75"),
    "dct_fisher": ("cbir.methods.dct_fisher:DctFisher", "#b04fc4"),
    "dinov2": ("cbir.methods.dinov2:Dinov2", "#c98fa6"),
    "grade_sum": ("cbir.fusion.grade_sum:GradeSum", "#7d7461"),
    "best": ("cbir.fusion.best:Best", "#5558e8"),
}
_PLUGIN_COLORS = ("#00a878", "#f25f8b", "#7a9cf5", "#c47f17", "#9c6ade")
_plugins: dict[str, "type[Ranker]"] = {}

SEVEN = tuple(_BUILT_IN)[:7]
"""The methods of Shih and Chen's system, in the order of its weights."""


def method_names() -> list[str]:
    """Every name that ``method`` accepts."""
    return [*_BUILT_IN, *_plugins]


def method_color(name: str) -> str:
    """The method's colour, as ``#rrggbb``; readable on light and dark."""
    if name in _BUILT_IN:
        return _BUILT_IN[name][1]
    return _PLUGIN_COLORS[zlib.crc32(name.encode()) % len(_PLUGIN_COLORS)]


def method_rgb(name: str) -> tuple[int, int, int]:
    """The method's colour, for panels."""
    red, green, blue = bytes.fromhex(method_color(name)[1:])
    return red, green, blue


def check_registrable(method_class: "type[Ranker]") -> None:
    """Raise ``CbirError`` unless the class has a free, plain name and valid defaults."""
    name = method_class.name
    if not (isinstance(name, str) and re.fullmatch(r"\w[\w-]*", name)):
        raise CbirError(f"A method's name has only letters, digits, _ and -, unlike {name!r}.")
    if name in _BUILT_IN:
        raise CbirError(f"{name} is the name of a built-in method; choose another.")
    method_class.parameters()
    method_class()


def register(method_class: "type[Ranker]") -> None:
    """Make a method of your own available by its name."""
    check_registrable(method_class)
    _plugins[method_class.name] = method_class


def unregister(name: str) -> None:
    """Forget a method added with ``register``."""
    _plugins.pop(name, None)


def method(spec: "str | Ranker", /, **settings: Any) -> Any:
    """A method by name, with parameters as keywords or in the name.

    ``method("primitives", radius=20)`` equals ``method("primitives:radius=20")``; a bare word
    after the colon is a preset, as in ``wdsch:as_printed``. A method passes through.
    """
    if not isinstance(spec, str):
        return spec.with_settings(**settings) if settings else spec
    name, _, written = spec.partition(":")
    method_class = _class_named(name.strip())
    parsed: dict[str, Any] = {}
    for item in filter(None, map(str.strip, written.split(","))):
        key, equals, value = unquote(item).partition("=")
        if equals:
            parsed[key.strip()] = value
        elif key in method_class.presets:
            parsed.update(method_class.presets[key])
        else:
            presets = ", ".join(method_class.presets) or "none"
            raise CbirError(f"Write {key!r} as name=value. Presets of {name}: {presets}.")
    return method_class().with_settings(**{**parsed, **settings})


def _class_named(name: str) -> "type[Ranker]":
    if name in _plugins:
        return _plugins[name]
    if name in _BUILT_IN:
        method_class: type[Ranker] = pkgutil.resolve_name(_BUILT_IN[name][0])
        return method_class
    close = difflib.get_close_matches(name[:80].lower(), method_names(), 1)
    hint = f"Did you mean {close[0]}?" if close else "`cbir methods` lists them."
    raise CbirError(f"There is no method named {name!r}. {hint}")
