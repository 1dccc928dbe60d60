"""Pictures as data URIs: a component paints them several times sooner than it fetches URLs."""

import base64

from cbir.arrays import Pixels
from cbir.errors import CollectionChanged
from cbir.images import LONGEST_SIDE, encode_jpeg
from cbir.indexing.collection import Collection


def thumbnail_uri(collection: Collection, image: int) -> str:
    """An image's thumbnail; empty if neither the cache nor its file holds it any more."""
    try:
        return _uri(collection.thumbnail(image))
    except CollectionChanged:
        return ""


def pixels_uri(pixels: Pixels, longest_side: int = LONGEST_SIDE) -> str:
    """Pixels as a JPEG no larger than ``longest_side``."""
    return _uri(encode_jpeg(pixels, longest_side, 88))


def _uri(jpeg: bytes) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
