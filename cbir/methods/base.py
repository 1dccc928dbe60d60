"""What every method is: a frozen dataclass of its parameters."""

import dataclasses
import functools
import hashlib
import secrets
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self, dataclass_transform
from urllib.parse import quote

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.errors import CbirError
from cbir.methods.gallery import Gallery, Statistics
from cbir.methods.metrics import METRICS
from cbir.methods.panels import Bars, Explanation, Panel, Picture, Term
from cbir.methods.parameters import Parameter, Value, parameter_of


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _FrozenDataclass:
    """Subclasses become frozen dataclasses, so that a new method needs no decorator."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


class Ranker(_FrozenDataclass):
    """Anything that orders a collection: a ``Method``, or a ``Fusion`` of methods."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str] = ""
    """Two or three plain sentences for a student."""
    formula: ClassVar[str] = ""
    """LaTeX."""
    source: ClassVar[str] = ""
    presets: ClassVar[Mapping[str, Mapping[str, Value]]] = {}
    version: ClassVar[int | str] = 1
    """Raise it whenever stored results would change."""
    code_digest: ClassVar[str] = ""
    """Part of the cache key of a user's class, so that editing it never serves stale features."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not cls.__module__.startswith("cbir."):
            cls.code_digest = _code_digest(cls)
        if "name" in vars(cls) and "title" not in vars(cls):
            cls.title = cls.name.replace("_", " ").capitalize()

    def __post_init__(self) -> None:
        for parameter in self.parameters():
            object.__setattr__(
                self, parameter.name, parameter.checked(getattr(self, parameter.name))
            )

    def __getstate__(self) -> dict[str, Value]:
        # Without the cached keys, so that another machine works out its own.
        return self.settings

    @classmethod
    def parameters(cls) -> tuple[Parameter, ...]:
        """The declared parameters, in order."""
        return tuple(map(parameter_of, dataclasses.fields(cls)))

    @property
    def settings(self) -> dict[str, Value]:
        """Every parameter's value."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def with_settings(self, **settings: Any) -> Self:
        """A copy with some parameters changed; values may be typed text."""
        if unknown := settings.keys() - self.settings.keys():
            known = ", ".join(self.settings) or "none"
            raise CbirError(f"{self.name} has no parameter {min(unknown)!r}; it has: {known}.")
        return replace(self, **settings)

    @property
    def spec(self) -> str:
        """The text that ``cbir.method`` turns back into this: ``primitives:radius=20``."""
        departures = (quote(departure, safe="=+") for departure in self._departures())
        return ":".join(filter(None, (self.name, ",".join(departures))))

    @property
    def label(self) -> str:
        """The title, with any settings that differ from the defaults."""
        departures = ", ".join(self._departures()).replace("_", " ").replace("=", " ")
        return f"{self.title} ({departures})" if departures else self.title

    @property
    def parts(self) -> tuple["Method", ...]:
        """The methods whose features this needs."""
        raise NotImplementedError

    @functools.cached_property
    def identity(self) -> str:
        """Equal for two rankers only if they rank alike: the key of anything derived from one."""
        features = "+".join(part.feature_key for part in self.parts)
        return f"{self.name}@{self.version}{self.code_digest}{self.settings}/{features}"

    def unavailable(self) -> str | None:
        """What the user must do before this can run, if anything."""
        return None

    def _departures(self) -> list[str]:
        changed = {
            field.name: value
            for field in dataclasses.fields(self)
            if (value := getattr(self, field.name)) != field.default
        }
        for preset, settings in self.presets.items():
            if changed and self == type(self)(**settings):
                return [preset]
        return [f"{name}={_text(value)}" for name, value in changed.items()]


class Method(Ranker):
    """A descriptor and its distance.

    A fixed-length method needs only ``name``, ``extract`` and ``metric``. One whose feature is a
    table with a varying number of rows also writes ``distances`` and ``explain``.
    """

    metric: ClassVar[str] = "l1"

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if isinstance(cls.metric, str) and cls.metric not in METRICS:
            raise CbirError(f"metric must be one of {', '.join(METRICS)}, not {cls.metric!r}.")

    @property
    def parts(self) -> tuple["Method", ...]:
        return (self,)

    @functools.cached_property
    def feature_key(self) -> str:
        """Equal for two settings exactly when they extract the same feature."""
        settings = self.settings
        used = (f"{p.name}={settings[p.name]}" for p in self.parameters() if not p.matching)
        return f"{self.name}@{self.version}{self.code_digest}({','.join(used)})"

    def extract(self, pixels: Pixels) -> Array:
        """The feature of 8-bit RGB pixels of any size: a vector, or a table of rows."""
        raise NotImplementedError(f"{self.name} has no extract(self, pixels)")

    def statistics(self, gallery: Gallery) -> Statistics:
        """What the distance needs to know of the whole collection. Never cached with a feature."""
        return {}

    def pack(self, features: Sequence[Array]) -> Gallery:
        """Features as a gallery that ``distances`` can scan."""
        return self.with_statistics(Gallery.of(features))

    def with_statistics(self, gallery: Gallery) -> Gallery:
        """``gallery`` with its statistics computed afresh."""
        return replace(gallery, statistics=self.statistics(gallery))

    def distances(self, query: Array, gallery: Gallery) -> Array:
        """From the query's feature to each image of the gallery: finite, lower is closer."""
        return METRICS[self.metric].scan(query, gallery.rows)

    def distance(self, query: Array, match: Array, statistics: Statistics | None = None) -> float:
        """Between two features; without a collection's statistics, the pair's own are used."""
        if statistics is None:
            statistics = self.pack([query, match]).statistics
        return float(self.distances(query, replace(Gallery.of([match]), statistics=statistics))[0])

    def components(self, length: int) -> tuple[Sequence[str], Array | None]:
        """A name for each component of the feature, and the colour it counts, if any."""
        return [f"component {number}" for number in range(length)], None

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        """What the method sees. ``focus`` is the item picked in a panel; any number is safe."""
        feature = np.asarray(self.extract(pixels))
        labels, colors = self.components(feature.size)
        bars = Bars(
            title="Feature",
            values=feature.ravel(),
            labels=labels,
            colors=colors,
            span=8,
            feature=feature,
        )
        return [Picture(title="Picture", pixels=pixels), bars]

    def explain(
        self, query: Pixels, match: Pixels, statistics: Statistics | None = None
    ) -> Explanation:
        """Why ``match`` lies where it does from ``query``."""
        ours, theirs = np.ravel(self.extract(query)), np.ravel(self.extract(match))
        values, squared = self.terms(ours, theirs, statistics)
        labels, colors = self.components(len(ours))
        tints = [None] * len(labels) if colors is None else list(map(tuple, colors.tolist()))
        both = Bars(
            title="The two features",
            values=ours,
            opposite=theirs,
            names=("query", "match"),
            labels=labels,
            colors=colors,
            span=12,
        )
        return Explanation(
            distance=self.distance(ours, theirs, statistics),
            terms=list(map(Term, labels, values.tolist(), tints)),
            squared=squared,
            panels=[both],
        )

    def terms(
        self, query: Array, match: Array, statistics: Statistics | None
    ) -> tuple[Array, bool]:
        """Each component's part of the distance, and whether they add up to its square."""
        metric = METRICS[self.metric]
        return metric.terms(query.astype(np.float64), match.astype(np.float64)), metric.squared


def _code_digest(cls: type) -> str:
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    if file is None or "<locals>" in cls.__qualname__ or not Path(file).is_file():
        return secrets.token_hex(8)  # defined in a notebook or a function: no file vouches for it
    return hashlib.sha256(Path(file).read_bytes() + cls.__qualname__.encode()).hexdigest()[:16]


def _text(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
