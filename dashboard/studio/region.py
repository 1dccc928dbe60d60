"""A part of the query, dragged out on it."""

from cbir.indexing.collection import Collection
from cbir.queries import parse_region

from .. import current, state
from ..picker.panel import query_name
from ..thumbnails import pixels_uri
from .tool import tool_component

_TOOL = tool_component("region")


def draw(collection: Collection, source: current.Origin) -> None:
    """The whole picture, with the region lit."""
    pixels = current.original_pixels(collection, source)
    data = {
        "uri": pixels_uri(pixels),
        "shape": pixels.shape[1] / pixels.shape[0],
        "name": query_name(collection, source),
        "region": source.region and parse_region(source.region),
    }
    _TOOL(data, key="region-tool", on_event=lambda sent: state.update(region=sent["value"]))
