"""Names and panels that the views of several colour methods share."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.hsv_palette import COLOR_NAMES, palette_numbers
from cbir.methods.panels import Panel, Picture, Term
from cbir.methods.planes import spotlight


def color_names(colors: Array) -> list[str]:
    """Everyday names, such as "dark vivid red"; similar colours share one."""
    return [COLOR_NAMES[number] for number in palette_numbers(colors[None])[0]]


def bin_names(colors: Array) -> list[str]:
    """A distinct name for each bin of a histogram."""
    return [f"{name} (bin {number})" for number, name in enumerate(color_names(colors))]


def colored_terms(labels: Sequence[str], values: Array, colors: Array) -> list[Term]:
    """The terms of a distance, each in its colour."""
    return list(map(Term, labels, values.tolist(), map(tuple, colors.tolist())))


def valid_focus(focus: int | None, count: int) -> int | None:
    """``focus`` if it is one of ``count`` items."""
    return focus if focus is not None and 0 <= focus < count else None


def focus_or_largest(focus: int | None, sizes: Array) -> int:
    """``focus`` if it is one of the items, else the largest of them."""
    chosen = valid_focus(focus, len(sizes))
    return int(sizes.argmax()) if chosen is None else chosen


def focus_or_striking(focus: int | None, shares: Array, colors: Array) -> int:
    """``focus`` if it is one of the colours, else one that is both common and vivid."""
    return focus_or_largest(focus, shares * (np.ptp(colors, axis=1) + 1.0))


def binned_pictures(
    pixels: Pixels, bins: Array, colors: Array, shares: Array, focus: int
) -> list[Panel]:
    """The picture rounded to its bins, and the pixels of the ``focus`` bin."""
    return [
        Picture(
            title="Rounded to the bins",
            caption=f"It uses {(shares > 0).sum()} of the {len(colors)} colours.",
            pixels=colors[bins],
        ),
        Picture(
            title=f"Where {color_names(colors)[focus]} lies",
            caption=f"Bin {focus} holds {shares[focus]:.1%} of the pixels.",
            pixels=spotlight(pixels, bins == focus),
        ),
    ]
