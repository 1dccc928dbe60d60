"""Picture files to pixels, and pixels to thumbnails."""

from cbir.images.files import MAX_FILE_BYTES, MAX_PIXELS, MAX_SIDE, is_picture, read_file
from cbir.images.loading import LOADER_VERSION, LONGEST_SIDE, load_image
from cbir.images.thumbnails import THUMBNAIL_SIDE, encode_jpeg

__all__ = [
    "LOADER_VERSION",
    "LONGEST_SIDE",
    "MAX_FILE_BYTES",
    "MAX_PIXELS",
    "MAX_SIDE",
    "THUMBNAIL_SIDE",
    "encode_jpeg",
    "is_picture",
    "load_image",
    "read_file",
]
