"""Water poured into each connected piece of an edge map."""

from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array
from cbir.kernels import kernel


@dataclass(frozen=True, eq=False)
class Flood:
    """Pieces are numbered in the raster order of their first pixels, where the water enters."""

    times: Array
    """For each piece, the step at which its last pixel fills; its first fills at step 1."""
    forks: Array
    """For each piece: a pixel where three canals meet is one fork, where four meet, two."""
    loops: Array
    """For each piece, the holes that it encloses."""
    arrivals: Array
    """For each pixel, the step at which it fills; 0 off the edges."""
    pieces: Array
    """For each pixel, its piece; 0 off the edges too."""


def flood(edges: Array) -> Flood:
    """Flood a boolean edge map.

    Water moves one pixel a step, diagonally only where it cannot go round the corner: otherwise
    every bend would be a fork and a loop.
    """
    padded = np.pad(edges, 1)
    arrivals, pieces = np.zeros((2, *padded.shape), np.int32)
    starts = np.flatnonzero(padded)
    canals = padded.view(np.uint8).ravel()
    counts = _flood(canals, padded.shape[1], starts, arrivals.ravel(), pieces.ravel())
    times, forks, loops = counts.T
    return Flood(times, forks, loops, arrivals[1:-1, 1:-1], pieces[1:-1, 1:-1])


@kernel()
def _flood(canals: Array, width: int, starts: Array, arrivals: Array, pieces: Array) -> Array:
    counts = np.empty((len(starts), 3), np.int32)
    queue = np.empty(len(starts) + 1, np.int64)
    piece = 0
    for start in starts:
        if arrivals[start]:
            continue
        queue[0], arrivals[start] = start, 1
        head, tail = 0, 1
        ends = forks = solid_squares = 0
        while head < tail:
            here = queue[head]
            head += 1
            pieces[here] = piece
            up, down = here - width, here + width
            north, south, west, east = canals[up], canals[down], canals[here - 1], canals[here + 1]
            ways = (
                (up, north),
                (down, south),
                (here - 1, west),
                (here + 1, east),
                (up - 1, np.uint8(canals[up - 1] & ~(north | west))),
                (up + 1, np.uint8(canals[up + 1] & ~(north | east))),
                (down - 1, np.uint8(canals[down - 1] & ~(south | west))),
                (down + 1, np.uint8(canals[down + 1] & ~(south | east))),
            )
            degree = 0
            for there, is_open in ways:
                degree += int(is_open)
                if is_open and not arrivals[there]:
                    arrivals[there] = arrivals[here] + 1
                    queue[tail] = there
                    tail += 1
            ends += degree
            forks += max(degree - 2, 0)
            solid_squares += south & east & canals[down + 1]
        counts[piece, 0], counts[piece, 1] = arrivals[queue[tail - 1]], forks
        counts[piece, 2] = ends // 2 - tail + 1 - solid_squares  # Euler's formula
        piece += 1
    return counts[:piece]
