"""One method at several values of one parameter."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from cbir.errors import CbirError
from cbir.evaluation.comparison import Evaluation, evaluate
from cbir.evaluation.defaults import MAX_SWEEP_VALUES
from cbir.evaluation.subjects import Source
from cbir.methods import registry
from cbir.methods.base import Ranker
from cbir.methods.parameters import Parameter, Value

_MULTIPLES = (1 / 4, 1 / 2, 3 / 4, 1, 3 / 2, 2, 3)


def sweep(
    dataset: Source,
    method: str | Ranker,
    parameter: str,
    values: Iterable[Value] | None = None,
    **options: Any,
) -> Evaluation:
    """``evaluate`` of the method at each value, by default a spread around its present one."""
    return evaluate(dataset, variants(method, parameter, values), **options)


def variants(
    method: str | Ranker, parameter: str, values: Iterable[Value] | None = None
) -> list[Ranker]:
    """The method at each value, which may be typed text; numbers in ascending order."""
    ranker: Ranker = registry.method(method)
    declared = {declared.name: declared for declared in ranker.parameters()}
    if parameter not in declared:
        known = ", ".join(declared) or "none"
        raise CbirError(f"{ranker.name} has no parameter {parameter!r}; it has: {known}.")
    if values is None:
        values = suggested_values(declared[parameter], ranker.settings[parameter])
    checked = list(dict.fromkeys(map(declared[parameter].checked, values)))
    if not 0 < len(checked) <= MAX_SWEEP_VALUES:
        raise CbirError(f"A sweep takes 1 to {MAX_SWEEP_VALUES} values, not {len(checked):,}.")
    if not isinstance(declared[parameter].default, str):
        checked.sort()
    return [ranker.with_settings(**{parameter: value}) for value in checked]


def suggested_values(parameter: Parameter, present: Value) -> list[Value]:
    """Every choice, or about seven numbers with ``present`` among them."""
    if parameter.choices:
        return list(parameter.choices)
    if isinstance(present, bool):
        return [False, True]
    if isinstance(present, str):
        return [present]
    low = -np.inf if parameter.low is None else parameter.low
    high = np.inf if parameter.high is None else parameter.high
    if np.isfinite(high - low) and (present <= 0 or high <= 2 * present):
        spread = np.linspace(low, high, 6)
    else:
        spread = np.multiply(_MULTIPLES, present or 1)
    step = parameter.step or 0
    stepped = np.rint(spread / step) * step if step else spread
    kind = round if isinstance(parameter.default, int) else lambda number: float(f"{number:.4g}")
    return sorted({present, *(kind(number) for number in stepped.clip(low, high).tolist())})
