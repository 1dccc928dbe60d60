"""Edges thinned to lines one pixel wide, with their connections and holes kept."""

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel


def thinned(mask: Array) -> Array:
    """Guo and Hall's thinning of a boolean image."""
    padded = np.pad(mask, 1).view(np.uint8)
    _thin(padded)
    return padded[1:-1, 1:-1].view(bool)


@kernel()
def _thin(image: Array) -> None:
    height, width = image.shape
    doomed = np.zeros((height, width), np.uint8)
    changed_at = np.zeros(height, np.int64)
    step = last_change = 0
    while step - last_change < 2:
        step += 1
        for y in range(1, height - 1):
            # A row is settled once both kinds of step have left it and its neighbours alone.
            if step - max(changed_at[y - 1], changed_at[y], changed_at[y + 1]) <= 2:
                _mark(image[y - 1], image[y], image[y + 1], step % 2 == 1, doomed[y])
        for y in range(1, height - 1):
            removed = np.uint8(0)
            for x in range(width):
                removed = np.uint8(removed | doomed[y, x])
                image[y, x] ^= doomed[y, x]
                doomed[y, x] = 0
            if removed:
                changed_at[y] = last_change = step


@kernel()
def _mark(above: Array, row: Array, below: Array, odd_step: bool, doomed: Array) -> None:
    """Mark the pixels that can go; written without branches, so that it runs in SIMD."""
    byte = np.uint8
    for x in range(len(row) - 2):
        nw, n, ne = above[x], above[x + 1], above[x + 2]
        w, e = row[x], row[x + 2]
        sw, s, se = below[x], below[x + 1], below[x + 2]
        crossings = byte((~e & (ne | n)) + (~n & (nw | w)) + (~w & (sw | s)) + (~s & (se | e)))
        pairs = byte((e | ne) + (n | nw) + (w | sw) + (s | se))
        other_pairs = byte((ne | n) + (nw | w) + (sw | s) + (se | e))
        fewest = min(pairs, other_pairs)
        sheltered = byte((ne | n | ~se) & e if odd_step else (sw | s | ~nw) & w)
        can_go = (crossings == 1) & (fewest >= 2) & (fewest <= 3) & (sheltered == 0)
        doomed[x + 1] = row[x + 1] & byte(can_go)
