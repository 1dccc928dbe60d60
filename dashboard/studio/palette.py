"""A few colours with shares."""

import numpy as np
from PIL import Image

from cbir.arrays import Pixels
from cbir.queries import MOST_PALETTE_COLORS, Swatch, format_palette, parse_palette

from .. import current, state
from .tool import tool_component

_TOOL = tool_component("palette")
_FIRST_COLORS = 3


def begin(pixels: Pixels) -> None:
    """Make the main colours of ``pixels`` the query."""
    reduced = Image.fromarray(pixels).quantize(_FIRST_COLORS, kmeans=1)
    colors = np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)
    shares = np.bincount(np.asarray(reduced).ravel()) / (reduced.width * reduced.height)
    swatches = [
        Swatch(colors[color].tobytes().hex(), max(1, round(100 * shares[color])))
        for color in np.argsort(-shares)
    ]
    state.update(palette=format_palette(swatches))


def draw(source: current.Origin) -> None:
    """A line for each colour."""
    data = {"swatches": parse_palette(source.palette or ""), "most": MOST_PALETTE_COLORS}
    _TOOL(data, key="palette-tool", on_event=lambda sent: state.update(palette=sent["value"]))
