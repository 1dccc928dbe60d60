"""The discrete cosine transform of an image's blocks."""

import functools

import numpy as np

from cbir.arrays import Array


@functools.lru_cache(maxsize=256)
def dct_matrix(size: int) -> Array:
    """The orthonormal DCT-II: row ``k`` is the ``k``-th cosine. Do not write into it."""
    frequency, position = np.ogrid[:size, :size]
    cosines = np.cos(np.pi * frequency * (2 * position + 1) / (2 * size))
    return np.asarray(cosines * np.sqrt(np.where(frequency == 0, 1, 2) / size))


def zigzag(height: int, width: int) -> Array:
    """The flat indices of a block in JPEG's order, from low frequencies to high."""
    row, column = np.divmod(np.arange(height * width), width)
    diagonal = row + column
    return np.lexsort((np.where(diagonal % 2, row, column), diagonal))


def block_dct(planes: Array, height: int, width: int) -> Array:
    """The 2-D DCT of each block of float32 ``planes``, which whole blocks must fill.

    The result's axes are plane, block row, vertical frequency, block column, horizontal frequency.
    """
    count, rows, columns = len(planes), planes.shape[1] // height, planes.shape[2] // width
    down = dct_matrix(height).astype(np.float32) @ planes.reshape(count, rows, height, -1)
    across = down.reshape(-1, width) @ dct_matrix(width).T.astype(np.float32)
    return np.asarray(across.reshape(count, rows, height, columns, width))
