"""Widgets for a method's parameters, made from their declarations."""

import functools
from collections.abc import Callable

import streamlit as st

from cbir.methods.base import Ranker
from cbir.methods.parameters import Parameter, Value

from .state import bound
from .text import markdown


def parameter_widgets(ranker: Ranker, key: str, on_change: Callable[[Ranker], object]) -> None:
    """Draw a widget for each parameter, and the presets; ``on_change`` gets the changed ranker."""
    if ranker.presets:
        _presets(ranker, f"{key}-{ranker.name}-preset", on_change)

    def change(name: str, value: Value) -> None:
        on_change(ranker.with_settings(**{name: value}))

    for parameter in ranker.parameters():
        _widget(
            parameter,
            ranker.settings[parameter.name],
            f"{key}-{ranker.name}-{parameter.name}",
            functools.partial(change, parameter.name),
        )


def _presets(ranker: Ranker, key: str, on_change: Callable[[Ranker], object]) -> None:
    settings = {"default": {}, **ranker.presets}
    rankers = {name: type(ranker)(**values) for name, values in settings.items()}
    chosen = next((name for name, preset in rankers.items() if preset == ranker), None)
    st.pills(
        "Preset",
        list(rankers),
        format_func=_title,
        **bound(key, chosen, lambda name: on_change(rankers[name or "default"])),
    )


def _widget(
    parameter: Parameter, value: Value, key: str, on_change: Callable[[Value], object]
) -> None:
    label, low, high = _title(parameter.name), parameter.low, parameter.high
    options = {"help": markdown(parameter.help) or None, **bound(key, value, on_change)}
    if parameter.choices:
        st.selectbox(label, parameter.choices, **options)
    elif isinstance(parameter.default, bool):
        st.toggle(label, **options)
    elif isinstance(parameter.default, str):
        st.text_input(label, **options)
    else:
        kind = type(parameter.default)
        for name, limit in (("min_value", low), ("max_value", high), ("step", parameter.step)):
            options[name] = None if limit is None else kind(limit)
        if kind is float:
            options["format"] = "%g"
        has_range = low is not None and high is not None and low < high
        (st.slider if has_range else st.number_input)(label, **options)


def _title(name: str) -> str:
    return markdown(name.replace("_", " ").replace("color", "colour").capitalize())
