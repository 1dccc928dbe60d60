"""A parameter is declared once and gives validation, widgets, CLI values and the cache key."""

import dataclasses
import math
import numbers
from dataclasses import dataclass
from typing import Any, TypeAlias

from cbir.errors import CbirError

Value: TypeAlias = bool | int | float | str

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    """One setting of a method. Its type is that of its default."""

    name: str
    default: Value
    help: str = ""
    low: float | None = None
    high: float | None = None
    step: float | None = None
    choices: tuple[Value, ...] | None = None
    matching: bool = False

    @property
    def allowed(self) -> str:
        """The accepted values, in words."""
        if self.choices:
            return "one of " + ", ".join(map(str, self.choices))
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, str):
            return "text"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        low = "" if self.low is None else f" from {self.low:g}"
        high = "" if self.high is None else f" up to {self.high:g}"
        return kind + low + high

    def checked(self, given: object) -> Value:
        """Return ``given``, which may be typed text, as a valid value of this parameter."""
        try:
            value = self._converted(given)
        except (KeyError, TypeError, ValueError, OverflowError):
            value = None
        if value is None or not self._admits(value):
            raise CbirError(f"{self.name} must be {self.allowed}, not {given!r}.")
        return value

    def _converted(self, given: Any) -> Value | None:
        if isinstance(self.default, bool):
            return _TRUTH[str(given).strip().lower()]
        if isinstance(self.default, str):
            return str(given).strip()
        number = float(given)
        if isinstance(self.default, int):
            return int(number) if number.is_integer() else None
        return number if math.isfinite(number) else None

    def _admits(self, value: Value) -> bool:
        if self.choices:
            return value in self.choices
        if not isinstance(value, numbers.Real):
            return True
        number = float(value)
        return (self.low is None or number >= self.low) and (
            self.high is None or number <= self.high
        )


def param(
    default: Value,
    help: str = "",
    *,
    low: float | None = None,
    high: float | None = None,
    step: float | None = None,
    choices: tuple[Value, ...] | None = None,
    matching: bool = False,
) -> Any:
    """Declare a parameter of a method: ``radius: float = param(15.0, "...", low=1, high=100)``.

    ``matching=True`` says that only the distance uses it, so changing it extracts nothing.
    """
    declared = Parameter("", default, help, low, high, step, choices, matching)
    return dataclasses.field(default=default, metadata={"parameter": declared})


def parameter_of(field: "dataclasses.Field[Any]") -> Parameter:
    """The parameter that a dataclass field declares, with or without ``param``."""
    default = field.default
    if not isinstance(default, bool | int | float | str):
        raise CbirError(f"Parameter {field.name} needs a number, text or true/false as default.")
    if field.type in (float, "float"):
        default = float(default)
    declared: Parameter = field.metadata.get("parameter", Parameter("", default))
    return dataclasses.replace(declared, name=field.name, default=default)
