"""Line charts as inline SVG, which the report's style sheet colours for light, dark and print."""

import math
from collections.abc import Sequence

import numpy as np

from cbir.markup import Markup, tag
from cbir.reproduce.document import Chart, Line

_LEFT, _RIGHT, _TOP, _BOTTOM = 54, 14, 12, 44


def draw(chart: Chart, width: int) -> Markup:
    """The chart at ``width`` units, with text of the same size whatever that is."""
    named = isinstance(chart.x[0], str)
    height = 220 if named else 310
    right, bottom = width - _RIGHT, height - _BOTTOM
    values = [value for line in chart.lines for value in line.values if value is not None]
    y_ticks = ticks(min(values), max(values))
    if named:
        xs = (np.arange(len(chart.x)) + 0.5) / len(chart.x)
        x_labels = dict(zip(xs.tolist(), map(str, chart.x), strict=True))
    else:
        x_ticks = ticks(0, float(chart.x[-1]))
        xs = np.array(chart.x) / x_ticks[-1]
        x_labels = {tick / x_ticks[-1]: f"{tick:g}" for tick in x_ticks}

    def x_at(share: float) -> float:
        return round(_LEFT + share * (right - _LEFT), 1)

    def y_at(value: float) -> float:
        return round(float(np.interp(value, (y_ticks[0], y_ticks[-1]), (bottom, _TOP))), 1)

    decimals = max(0, math.ceil(-math.log10(y_ticks[1] - y_ticks[0]) - 1e-9))
    parts = [tag("text.axis", chart.x_title, x=x_at(0.5), y=height - 5)]
    turn = f"translate(12 {(bottom + _TOP) / 2}) rotate(-90)"
    parts.append(tag("text.axis", chart.y_title, transform=turn))
    for tick in y_ticks:
        parts.append(tag("path.grid", d=f"M{_LEFT} {y_at(tick)}H{right}"))
        parts.append(tag("text.left", f"{tick:.{decimals}f}", x=_LEFT - 8, y=y_at(tick) + 4))
    parts += [tag("text", label, x=x_at(at), y=bottom + 18) for at, label in x_labels.items()]
    for line in sorted(chart.lines, key=lambda line: line.strong):
        points = [(x_at(x), y_at(y or 0)) for x, y in zip(xs.tolist(), line.values, strict=True)]
        parts.append(_stroke(line, points))
        for position, (x, y) in enumerate(points if named else ()):
            value = tag("title", f"{chart.x[position]}: {line.values[position]:.3f}")
            parts.append(tag("circle", value, cx=x, cy=y, r=4, fill=line.color))
            if position == chart.ringed:
                parts.append(tag("circle.ring", cx=x, cy=y, r=9))
    label = f"{chart.title}: {chart.y_title} against {chart.x_title}"
    return tag("svg.chart", *parts, viewBox=f"0 0 {width} {height}", role="img", aria_label=label)


def legend(lines: Sequence[Line]) -> Markup:
    """A sample of each line beside its name."""
    samples = (tag("svg", _stroke(line, [(1, 5), (27, 5)]), viewBox="0 0 28 10") for line in lines)
    entries = (tag("li", sample, line.label) for sample, line in zip(samples, lines, strict=True))
    return tag("ul.legend", *entries)


def ticks(low: float, high: float) -> list[float]:
    """About five round numbers that reach from ``low`` to ``high``."""
    rough = max(high - low, 0.005) / 5
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.999)
    first = math.floor(low / step + 1e-9)
    last = max(first + 1, math.ceil(high / step - 1e-9))
    return [round(number * step, 10) for number in range(first, last + 1)]


def _stroke(line: Line, points: Sequence[tuple[float, float]]) -> Markup:
    return tag(
        "polyline.strong" if line.strong else "polyline",
        tag("title", line.label),
        points=" ".join(f"{x},{y}" for x, y in points),
        stroke=line.color,
        stroke_dasharray=line.dash,
    )
