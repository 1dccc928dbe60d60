"""Panels that pages make, beside those that methods return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cbir.methods.panels import Bars, Explanation, Matches, Panel

_MOST_TERMS = 300


@dataclass(frozen=True, kw_only=True, eq=False)
class Terms(Panel):
    """A distance as a sum. Made by ``terms_of``."""

    terms: Sequence[Mapping[str, Any]]
    count: int
    total: float
    distance: float
    squared: bool
    facts: Mapping[str, float]
    twin: Panel | None
    """The panel whose items are these terms; pointing at one lights up the other."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Standings(Panel):
    """One match's rank, out ``of`` so many, under several methods; a click chooses a spec."""

    standings: Sequence[Mapping[str, Any]]
    of: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Filmstrip(Panel):
    """Results in rank order; a click chooses a path. If stale, ``caption`` says why."""

    frames: Sequence[Mapping[str, Any]]


def terms_of(explanation: Explanation, span: int = 12) -> Terms:
    """An explanation's terms as a panel. Past the 300 largest, the rest are one term."""
    twin, items = _twin(explanation)
    shown, rest = explanation.terms[:_MOST_TERMS], explanation.terms[_MOST_TERMS:]
    terms: list[Mapping[str, Any]] = [
        {
            "label": term.label,
            "value": term.value,
            "color": None if term.color is None else "#" + bytes(map(int, term.color)).hex(),
            "item": items[place] if items else None,
        }
        for place, term in enumerate(shown)
    ]
    if rest:
        label, value = f"the {len(rest):,} smallest terms", sum(term.value for term in rest)
        terms.append(
            {"label": label, "value": value, "color": "#8a8f98", "item": None, "merged": True}
        )
    return Terms(
        title=f"What the {'squared ' * explanation.squared}distance is made of, largest first",
        span=span,
        terms=terms,
        count=len(explanation.terms),
        total=sum(term.value for term in explanation.terms),
        distance=explanation.distance,
        squared=explanation.squared,
        facts=explanation.facts,
        twin=twin,
    )


def _twin(explanation: Explanation) -> tuple[Panel | None, list[int]]:
    """The first panel that has exactly one item for each term, and each term's item."""
    terms = explanation.terms
    for panel in explanation.panels:
        if isinstance(panel, Matches) and len(panel.costs) == len(terms):
            order = np.argsort(-np.abs(panel.costs), kind="stable")
            if np.allclose(np.asarray(panel.costs)[order], [term.value for term in terms]):
                return panel, order.tolist()
        if isinstance(panel, Bars):
            bars = {label: bar for bar, label in enumerate(panel.labels)}
            if len(bars) == len(terms) and all(term.label in bars for term in terms):
                return panel, [bars[term.label] for term in terms]
    return None, []
