"""A picture in its palette, and which colours two palettes share."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.color_spaces import luv_to_rgb
from cbir.methods.color_views import color_names, valid_focus
from cbir.methods.dominant_color.matching import similarities
from cbir.methods.dominant_color.palette import Palette
from cbir.methods.panels import (
    Explanation,
    HeatMap,
    Overlay,
    Panel,
    Picture,
    Points3D,
    Swatches,
    Term,
)

_PLOTTED_PIXELS = 1200


def palette_panels(pixels: Pixels, palette: Palette, focus: int | None) -> list[Panel]:
    """The picture painted in its palette, the palette, and the clusters in L*u*v*."""
    colors, labels = _colors(palette), _labels(palette)
    focus = valid_focus(focus, len(colors))
    regions = palette.labels[palette.cells]
    count = min(regions.size, _PLOTTED_PIXELS)
    plotted = palette.cells.ravel()[np.random.default_rng(0).choice(regions.size, count, False)]
    details = [
        f"share {share:7.1%}\nL*    {light:z7.1f}\nu*    {u:z7.1f}\nv*    {v:z7.1f}\n"
        f"sRGB  #{color.tobytes().hex()}".replace("-", "−")
        for (light, u, v, share), color in zip(palette.feature.tolist(), colors, strict=True)
    ]
    return [
        Picture(title="Picture", pixels=pixels, span=6),
        Overlay(
            title="Painted in its palette",
            caption="Each pixel takes the colour of its cluster. Choose one to see where it lies.",
            pixels=colors[regions],
            regions=regions,
            colors=colors,
            labels=labels,
            pickable=True,
            focus=focus,
            span=6,
        ),
        Swatches(
            title="The palette",
            caption="Search keeps only these colours and their shares.",
            colors=colors,
            sizes=palette.feature[:, 3],
            labels=labels,
            details=details,
            pickable=True,
            focus=focus,
            span=7,
            feature=palette.feature,
        ),
        Points3D(
            title="The clusters in L*u*v*",
            caption="A sample of the pixels, each in the colour that stands for it.",
            points=palette.points[plotted][:, [1, 2, 0]],
            colors=colors[palette.labels[plotted]],
            axes=("u*", "v*", "L*"),
            groups=palette.labels[plotted],
            focus=focus,
            span=5,
        ),
    ]


def explanation(query: Palette, match: Palette, distance: float, tolerance: float) -> Explanation:
    """Which colours the two palettes share, and what the others cost."""
    alike = similarities(query.feature, match.feature, tolerance)
    sides = {"query": query, "match": match}
    panels: list[Panel] = [
        Picture(
            title=f"The {side} in its palette",
            pixels=_colors(palette)[palette.labels][palette.cells],
            span=3,
        )
        for side, palette in sides.items()
    ]
    panels.append(
        HeatMap(
            title="How alike their colours are",
            caption=f"Rows are the query's, columns the match's. Colours {tolerance:g} or more "
            "apart earn nothing, however near they look.",
            values=alike,
            row_labels=_labels(query),
            column_labels=[str(number + 1) for number in range(len(match.feature))],
            annotated=True,
            span=6,
        )
    )
    panels += [
        Swatches(
            title=f"The {side}'s palette",
            colors=_colors(palette),
            sizes=palette.feature[:, 3],
            labels=[f"{n}: {share:.0%}" for n, share in enumerate(palette.feature[:, 3], 1)],
            span=6,
        )
        for side, palette in sides.items()
    ]
    terms = _terms(query, match, alike)
    return Explanation(distance=distance, terms=terms, squared=True, panels=panels)


def _terms(query: Palette, match: Palette, alike: Array) -> list[Term]:
    """One for each family of like colours; no similarity crosses between families."""
    ours, theirs = (palette.feature[:, 3].astype(np.float64) for palette in (query, match))
    colors, shares = np.vstack([_colors(query), _colors(match)]), np.append(ours, theirs)
    costs = shares**2 - np.append(2 * ours * (alike @ theirs), np.zeros(len(theirs)))
    families = np.arange(len(shares))
    for one, other in np.argwhere(alike):
        families[families == families[len(ours) + other]] = families[one]
    names, terms = color_names(colors), []
    for members in families == np.unique(families)[:, None]:
        here, there = (part.sum() for part in np.split(shares * members, [len(ours)]))
        amounts = f"{here:.0%} against {there:.0%}"
        if not (here and there):
            amounts = f"{here + there:.0%}, {'query' if here else 'match'} only"
        largest = np.argmax(shares * members)
        color = tuple(colors[largest].tolist())
        terms.append(Term(f"{names[largest]}: {amounts}", float(costs[members].sum()), color))
    if costs.sum() < 0:
        terms.append(Term("raised to zero", float(-costs.sum())))
    return terms


def _colors(palette: Palette) -> Array:
    return luv_to_rgb(palette.feature[:, :3])


def _labels(palette: Palette) -> list[str]:
    return [f"{number}. {name}" for number, name in enumerate(color_names(_colors(palette)), 1)]
