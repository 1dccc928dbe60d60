"""Names for the arrays that pass between modules."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cbir.errors import CbirError

Array: TypeAlias = NDArray[Any]
Pixels: TypeAlias = NDArray[np.uint8]
"""sRGB, shape (height, width, 3)."""

# glibc returns freed memory to the system unless it has seen a larger block freed before. Without
# this one, which is never touched, faulting temporaries in again can double a picture's cost.
np.empty(16 << 20, np.uint8)


def as_pixels(pixels: Array) -> Pixels:
    """Check ``pixels`` and give them the one memory layout that kernels are compiled for."""
    array = np.asarray(pixels)
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] != 3 or array.size == 0:
        raise CbirError(
            f"Pixels must be 8-bit RGB of shape (height, width, 3), not {array.dtype} of shape "
            f"{array.shape}. cbir.load_image converts any picture file."
        )
    return np.require(array, requirements=("C", "W"))
