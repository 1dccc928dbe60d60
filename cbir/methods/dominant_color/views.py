"""A picture in its palette, and which colours two palettes share."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.color_spaces import luv_to_rgb
from cbir.methods.color_views import color_names, colored_terms, valid_focus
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
    """A term for each colour: its share times what the other palette leaves of it unanswered."""
    ours, theirs = (palette.feature[:, 3].astype(np.float64) for palette in (query, match))
    alike = similarities(query.feature, match.feature, tolerance)
    values = np.append(ours * (ours - alike @ theirs), theirs * (theirs - ours @ alike))
    sides = {"query": query, "match": match}
    labels = [f"{side} {label}" for side, palette in sides.items() for label in _labels(palette)]
    terms = colored_terms(labels, values, np.vstack([_colors(query), _colors(match)]))
    if values.sum() < 0:
        terms.append(Term("raised to zero", float(-values.sum())))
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
            values=np.where(alike > 0, alike, np.nan),
            row_labels=_labels(query),
            column_labels=[str(number + 1) for number in range(len(theirs))],
            annotated=True,
            span=6,
        )
    )
    panels += [
        Swatches(
            title=f"The {side}'s palette",
            colors=_colors(palette),
            sizes=palette.feature[:, 3],
            labels=_labels(palette),
            span=6,
        )
        for side, palette in sides.items()
    ]
    return Explanation(distance=distance, terms=terms, squared=True, panels=panels)


def _colors(palette: Palette) -> Array:
    return luv_to_rgb(palette.feature[:, :3])


def _labels(palette: Palette) -> list[str]:
    return [f"{number}. {name}" for number, name in enumerate(color_names(_colors(palette)), 1)]
