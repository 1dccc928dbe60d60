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
_MASS = 6  # the column of a cluster's totals that follows three sums and three sums of squares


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
    cells, colors, counts = _fine_histogram(as_pixels(pixels))
    points = linear_to_luv(_LINEAR[colors])
    centers, masses, labels = _split_clusters(points, counts, most)
    merged_into = np.arange(most)
    _merge_clusters(centers, masses, merge, merged_into)
    order = np.argsort(-masses, kind="stable")
    kept = order[: np.count_nonzero(masses)]
    feature = np.column_stack([centers[kept], masses[kept] / cells.size]).astype(np.float32)
    return Palette(feature, cells, points, np.argsort(order)[merged_into][labels])


def _fine_histogram(pixels: Pixels) -> tuple[Array, Array, Array]:
    """Each pixel's place among the occupied cells of 32³, and their mean colours and counts."""
    cells, places = np.empty(pixels.shape[:2], np.uint16), np.zeros(_CELLS, np.uint16)
    sums = np.zeros((4, _number_cells(pixels.ravel(), cells.ravel(), places)), np.int64)
    _add_up_cells(pixels.ravel(), cells.ravel(), places, sums)
    return cells, (sums[:3] / sums[3] + 0.5).astype(np.intp).T, sums[3]


def _split_clusters(points: Array, counts: Array, most: int) -> tuple[Array, Array, Array]:
    """Lloyd steps, splitting a cluster whenever they stall: centres, masses and labels."""
    columns = points.T.astype(np.float32, "C")
    exact = columns.astype(np.float64)
    centers, totals = np.zeros((most, 3)), np.zeros((most, _MASS + 1))
    # What a point adds to its cluster's totals: its weighted coordinates, their squares, itself.
    worth = np.vstack([exact * counts, exact**2 * counts, counts])
    totals[0] = worth.sum(axis=1)
    labels = np.zeros(len(points), np.int32)
    nearest, least = np.empty_like(labels), np.empty(len(points), np.float32)
    clusters, previous = 1, np.inf
    while True:
        _find_nearest(columns, centers[:clusters], nearest, least)
        distortion = _move_centers(nearest, least, worth, labels, totals, centers)
        fall = 1 - distortion / previous if distortion and previous else 0
        previous = distortion
        if clusters < most and (clusters == 1 or fall < _SPLIT_BELOW):
            _split_worst(totals, centers, clusters)
            clusters += 1
        elif fall < _STOP_BELOW:
            return centers, totals[:, _MASS].copy(), labels


@kernel()
def _number_cells(values: Array, cells: Array, places: Array) -> int:
    """Find each pixel's cell and each occupied cell's place among those; return their number."""
    for pixel in range(len(cells)):
        red, green, blue = values[3 * pixel], values[3 * pixel + 1], values[3 * pixel + 2]
        cells[pixel] = (red >> 3) << 10 | (green >> 3) << 5 | blue >> 3
    for pixel in range(len(cells)):
        places[cells[pixel]] = 1
    occupied = 0
    for cell in range(len(places)):
        used = places[cell]
        places[cell] = occupied
        occupied += used
    return occupied


@kernel()
def _add_up_cells(values: Array, cells: Array, places: Array, sums: Array) -> None:
    for pixel in range(len(cells)):
        cells[pixel] = place = places[cells[pixel]]
        for channel in range(3):
            sums[channel, place] += values[3 * pixel + channel]
        sums[3, place] += 1


@kernel()
def _find_nearest(columns: Array, centers: Array, nearest: Array, least: Array) -> None:
    # Squares order as their bits do, and choosing between integers needs no slow masked store.
    least_bits = least.view(np.int32)
    for point in range(len(least)):
        least[point] = np.inf
    for cluster in range(len(centers)):
        lightness = np.float32(centers[cluster, 0])
        u, v = np.float32(centers[cluster, 1]), np.float32(centers[cluster, 2])
        for point in range(len(least)):
            dl, du, dv = columns[0, point] - lightness, columns[1, point] - u, columns[2, point] - v
            bits = np.float32(dl * dl + du * du + dv * dv).view(np.int32)
            # Clusters come in rising order, so the larger number is the later, nearer one.
            closer = np.int32(cluster if bits < least_bits[point] else 0)
            nearest[point] = max(nearest[point], closer) if cluster else 0
            least_bits[point] = min(least_bits[point], bits)


@kernel()
def _move_centers(
    nearest: Array, least: Array, worth: Array, labels: Array, totals: Array, centers: Array
) -> float:
    """Hand over the few points that changed cluster; return the distortion before the move."""
    distortion = 0.0
    for point in range(len(labels)):
        distortion += worth[_MASS, point] * least[point]
        if nearest[point] != labels[point]:
            for column in range(_MASS + 1):
                totals[labels[point], column] -= worth[column, point]
                totals[nearest[point], column] += worth[column, point]
            labels[point] = nearest[point]
    for cluster in range(len(centers)):
        for axis in range(3):
            if totals[cluster, _MASS]:
                centers[cluster, axis] = totals[cluster, axis] / totals[cluster, _MASS]
    return distortion


@kernel()
def _split_worst(totals: Array, centers: Array, new: int) -> None:
    worst, largest = 0, -np.inf
    for cluster in range(new):
        distortion = 0.0
        for axis in range(3):
            distortion += totals[cluster, 3 + axis] - totals[cluster, axis] * centers[cluster, axis]
        if totals[cluster, _MASS] and distortion > largest:
            worst, largest = cluster, distortion
    for axis in range(3):
        center = centers[worst, axis]
        variance = totals[worst, 3 + axis] / totals[worst, _MASS] - center * center
        step = _SPLIT_STEP * np.sqrt(variance) if variance > 0 else 0.0
        centers[new, axis], centers[worst, axis] = center + step, center - step


@kernel()
def _merge_clusters(centers: Array, masses: Array, reach: float, merged_into: Array) -> None:
    """Merge the closest pair until none is within ``reach``."""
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
            return
        masses[keep] += masses[drop]
        for axis in range(3):
            gap = centers[drop, axis] - centers[keep, axis]
            centers[keep, axis] += gap * masses[drop] / masses[keep]
        masses[drop] = 0
        for cluster in range(len(masses)):
            if merged_into[cluster] == drop:
                merged_into[cluster] = keep
