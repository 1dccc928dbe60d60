"""Finding a picture's dominant colours by splitting and merging clusters in L*u*v*."""

from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array, Pixels, as_pixels
from cbir.kernels import kernel
from cbir.methods.color_spaces import linear_to_luv, rgb_to_linear

_LINEAR = rgb_to_linear(np.arange(256))
_CELLS = 32**3
_SPLIT_BELOW, _STOP_BELOW = 0.02, 0.01  # relative falls in distortion
_SPLIT_STEP = 0.1  # deviations


@dataclass(frozen=True, eq=False)
class Palette:
    """A picture's dominant colours, and the fine histogram that they were found in."""

    feature: Array
    """A row of L*, u*, v* and share for each colour, largest first."""
    cells: Array
    """Each pixel's row of ``points``."""
    points: Array
    """L*u*v* of the occupied cells of the histogram."""
    labels: Array
    """Each point's row of ``feature``."""


def find_palette(pixels: Pixels, most: int, merge: float) -> Palette:
    """At most ``most`` colours, no two of them closer than ``merge``."""
    cells, colors, counts = _fine_histogram(as_pixels(pixels).reshape(-1))
    points = linear_to_luv(_LINEAR[colors])
    centers, masses, labels = _split_clusters(points.T.astype(np.float32, "C"), counts, most)
    merged_into = _merge_clusters(centers, masses, merge)
    order = np.argsort(-masses, kind="stable")
    kept = order[: np.count_nonzero(masses)]
    feature = np.column_stack([centers[kept], masses[kept] / len(cells)]).astype(np.float32)
    places = np.argsort(order)[merged_into]
    return Palette(feature, cells.reshape(pixels.shape[:2]), points, places[labels])


@kernel()
def _fine_histogram(values: Array) -> tuple[Array, Array, Array]:
    """Each pixel's place among the occupied cells of 32³, and their mean colours and counts."""
    cells = np.empty(len(values) // 3, np.uint16)
    for pixel in range(len(cells)):
        red, green, blue = values[3 * pixel], values[3 * pixel + 1], values[3 * pixel + 2]
        cells[pixel] = (red >> 3) << 10 | (green >> 3) << 5 | blue >> 3
    numbers = np.zeros(_CELLS, np.uint16)
    for pixel in range(len(cells)):
        numbers[cells[pixel]] = 1
    occupied = 0
    for cell in range(_CELLS):
        used = numbers[cell]
        numbers[cell] = occupied
        occupied += used
    sums = np.zeros((occupied, 4), np.int64)
    for pixel in range(len(cells)):
        cells[pixel] = number = numbers[cells[pixel]]
        for channel in range(3):
            sums[number, channel] += values[3 * pixel + channel]
        sums[number, 3] += 1
    colors, counts = np.empty((occupied, 3), np.int64), np.empty(occupied)
    for cell in range(occupied):
        counts[cell] = sums[cell, 3]
        for channel in range(3):
            colors[cell, channel] = int(sums[cell, channel] / counts[cell] + 0.5)
    return cells, colors, counts


@kernel()
def _split_clusters(points: Array, counts: Array, most: int) -> tuple[Array, Array, Array]:
    """Lloyd steps on points of shape (3, n), splitting a cluster whenever progress stalls."""
    size = len(counts)
    centers = np.zeros((most, 3))
    labels, least = np.zeros(size, np.int32), np.empty(size, np.float32)
    clusters, previous = 1, np.inf
    while True:
        for point in range(size):
            least[point] = np.inf
        for cluster in range(clusters):
            lightness = np.float32(centers[cluster, 0])
            u, v = np.float32(centers[cluster, 1]), np.float32(centers[cluster, 2])
            for point in range(size):
                dl, du, dv = (
                    points[0, point] - lightness,
                    points[1, point] - u,
                    points[2, point] - v,
                )
                square = dl * dl + du * du + dv * dv
                labels[point] = cluster if square < least[point] else labels[point]
                least[point] = square if square < least[point] else least[point]
        masses, sums, distortion = np.zeros(most), np.zeros((most, 3)), 0.0
        for point in range(size):
            label, count = np.uint32(labels[point]), counts[point]
            masses[label] += count
            distortion += count * least[point]
            for axis in range(3):
                sums[label, axis] += count * points[axis, point]
        for cluster in range(clusters):
            for axis in range(3):
                if masses[cluster]:
                    centers[cluster, axis] = sums[cluster, axis] / masses[cluster]
        fall = 1 - distortion / previous if distortion else 0.0
        previous = distortion
        if clusters < most and (clusters == 1 or fall < _SPLIT_BELOW):
            _split_worst(points, counts, labels, masses, centers, clusters)
            clusters += 1
        elif fall < _STOP_BELOW:
            return centers, masses, labels


@kernel()
def _split_worst(
    points: Array, counts: Array, labels: Array, masses: Array, centers: Array, new: int
) -> None:
    squares = np.zeros((new, 3))
    for point in range(len(counts)):
        label = np.uint32(labels[point])
        for axis in range(3):
            squares[label, axis] += (
                counts[point] * (points[axis, point] - centers[label, axis]) ** 2
            )
    worst, largest = 0, 0.0
    for cluster in range(new):
        total = squares[cluster, 0] + squares[cluster, 1] + squares[cluster, 2]
        if total > largest:
            worst, largest = cluster, total
    for axis in range(3):
        step = _SPLIT_STEP * np.sqrt(squares[worst, axis] / max(masses[worst], 1.0))
        centers[new, axis] = centers[worst, axis] + step
        centers[worst, axis] -= step


@kernel()
def _merge_clusters(centers: Array, masses: Array, reach: float) -> Array:
    """Merge the closest pair until none is within ``reach``; where each cluster ended up."""
    merged_into = np.empty(len(masses), np.int64)
    for cluster in range(len(masses)):
        merged_into[cluster] = cluster
    while True:
        keep, drop, least = 0, 0, reach * reach
        for second in range(len(masses)):
            for first in range(second):
                square = 0.0
                for axis in range(3):
                    square += (centers[first, axis] - centers[second, axis]) ** 2
                if masses[first] and masses[second] and square < least:
                    keep, drop, least = first, second, square
        if keep == drop:
            return merged_into
        masses[keep] += masses[drop]
        for axis in range(3):
            gap = centers[drop, axis] - centers[keep, axis]
            centers[keep, axis] += gap * masses[drop] / masses[keep]
        masses[drop] = 0
        for cluster in range(len(masses)):
            if merged_into[cluster] == drop:
                merged_into[cluster] = keep
