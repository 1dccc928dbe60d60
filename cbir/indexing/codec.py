"""Named arrays as bytes, with no pickle and no copy on reading."""

import functools
import json
import math
from collections.abc import Mapping

import numpy as np

from cbir.arrays import Array

_ALIGNMENT = 16
_LENGTH_BYTES = 4


def encode_arrays(arrays: Mapping[str, Array]) -> bytes:
    """The length of a JSON header, the header, then each array's bytes, aligned."""
    header = _header(tuple((name, array.dtype.str, array.shape) for name, array in arrays.items()))
    pieces: list[bytes | memoryview] = [len(header).to_bytes(_LENGTH_BYTES, "little"), header]
    end = _LENGTH_BYTES + len(header)
    for array in arrays.values():
        padding = -end % _ALIGNMENT
        pieces += [bytes(padding), np.ascontiguousarray(array).ravel().view(np.uint8).data]
        end += padding + array.nbytes
    return b"".join(pieces)


def decode_arrays(content: memoryview) -> dict[str, Array]:
    """The arrays of ``encode_arrays``, as views of ``content``."""
    end = _LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES], "little")
    arrays = {}
    for name, dtype, shape in json.loads(bytes(content[_LENGTH_BYTES:end])):
        start = end + -end % _ALIGNMENT
        arrays[name] = np.frombuffer(content, dtype, math.prod(shape), start).reshape(shape)
        end = start + arrays[name].nbytes
    return arrays


@functools.lru_cache(maxsize=1024)
def _header(layout: tuple[tuple[str, str, tuple[int, ...]], ...]) -> bytes:
    return json.dumps(layout).encode()


def encode_text(text: str) -> Array:
    """Text as an array; file names that are not valid Unicode survive."""
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


def decode_text(array: Array) -> str:
    """The text of ``encode_text``."""
    return array.tobytes().decode(errors="surrogatepass")
