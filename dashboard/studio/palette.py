"""A few colours with shares."""

from PIL import Image

from cbir.arrays import Pixels
from cbir.queries import MOST_PALETTE_COLORS, Swatch, format_palette, parse_palette

from .. import current, state
from .tool import tool_component

_TOOL = tool_component("palette")
_FIRST_COLORS = 3


def begin(pixels: Pixels) -> None:
    """Make the main colours of ``pixels`` the query."""
    reduced = Image.fromarray(pixels).quantize(_FIRST_COLORS, kmeans=1).convert("RGB")
    counted = sorted(reduced.getcolors() or (), reverse=True)
    area = reduced.width * reduced.height
    swatches = [
        Swatch(bytes(color).hex(), max(1, round(100 * count / area))) for count, color in counted
    ]
    state.update(palette=format_palette(swatches))


def draw(source: current.Origin) -> None:
    """A line for each colour."""
    data = {"swatches": parse_palette(source.palette or ""), "most": MOST_PALETTE_COLORS}
    _TOOL(data, key="palette-tool", on_event=lambda sent: state.update(palette=sent["value"]))
