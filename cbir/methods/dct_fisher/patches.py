"""A picture as a few thousand overlapping patches at three scales, each described by numbers."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image

from cbir.arrays import Array, Pixels
from cbir.kernels import kernel
from cbir.methods.color_spaces import XYZ_FROM_LINEAR, rgb_to_linear
from cbir.methods.dct import dct_matrix

STEP = 4
"""Pixels between one patch and the next."""

# Roots of the areas, so that every shape of picture gives about as many patches.
_SCALES = (208, 104, 52)
_WIDEST_ASPECT = 8
_ROOT_STEPS = 8191


@dataclass(frozen=True)
class Kind:
    """A way to describe a patch of ``side`` pixels. The ranges of its numbers set their weights."""

    side: int
    describe: Callable[[Array], Array]
    """From L*a*b* planes to shape (numbers, patch rows, patch columns)."""
    height_range: float


@dataclass(frozen=True, eq=False)
class Patches:
    """One column a patch: scale by scale, finest first, and row by row within a scale."""

    descriptors: Array
    centers: Array
    """Shape (2, patches): down and across, from 0 to 1."""
    levels: list[Pixels]
    grids: list[tuple[int, int]]
    side: int

    def cut(self, patch: int) -> Pixels:
        """The pixels of one patch."""
        for level, (rows, columns) in zip(self.levels, self.grids, strict=True):
            if patch < rows * columns:
                top, left = (STEP * place for place in divmod(patch, columns))
                return level[top : top + self.side, left : left + self.side]
            patch -= rows * columns
        raise IndexError(patch)


def patches_of(pixels: Pixels, kind_name: str) -> Patches:
    """Every patch of a picture. A descriptor's last number is the patch's height in it."""
    kind = KINDS[kind_name]
    levels = _pyramid(pixels)
    described = [kind.describe(_lab(level, *_lab_tables())) for level in levels]
    grids = [(numbers.shape[1], numbers.shape[2]) for numbers in described]
    centers = np.hstack(
        [_centers(grid, level, kind.side) for grid, level in zip(grids, levels, strict=True)]
    )
    descriptors = np.empty((len(described[0]) + 1, centers.shape[1]), np.float32)
    np.concatenate([d.reshape(len(d), -1) for d in described], axis=1, out=descriptors[:-1])
    descriptors[-1] = kind.height_range * centers[0]
    return Patches(descriptors, centers, levels, grids, kind.side)


def _pyramid(pixels: Pixels) -> list[Pixels]:
    aspect = pixels.shape[1] / pixels.shape[0]
    stretch = math.sqrt(min(max(aspect, 1 / _WIDEST_ASPECT), _WIDEST_ASPECT))
    image = Image.fromarray(pixels)
    levels = []
    for scale in _SCALES:
        size = round(scale * stretch), round(scale / stretch)
        image = image.resize(size, Image.Resampling.BILINEAR)
        levels.append(np.array(image))
    return levels


def _centers(grid: tuple[int, int], level: Pixels, side: int) -> Array:
    in_pixels = np.indices(grid, np.float32).reshape(2, -1) * STEP + side / 2
    return np.asarray(in_pixels / np.array(level.shape[:2], np.float32)[:, None])


def _dct(lab: Array) -> Array:
    """Log sizes of 14 low cosines of lightness, of the rest, and of two colour slopes; colour."""
    cosines = dct_matrix(8)
    lightness = _low_cosines(lab[0], cosines, 5)
    green_red, blue_yellow = (_low_cosines(plane, cosines, 2) for plane in lab[1:])
    energy = 8 * _low_cosines(np.square(lab[0], dtype=np.float64), cosines, 1)[0]
    rest = np.sqrt(np.maximum(energy - np.square(lightness).sum(axis=0), 0))
    slopes = [np.sqrt(np.square(chroma[1:]).sum(axis=0)) for chroma in (green_red, blue_yellow)]
    sizes = np.abs(np.stack([*lightness[1:], rest, *slopes], dtype=np.float32))
    color = np.stack([lightness[0], green_red[0], blue_yellow[0]], dtype=np.float32) / 80
    return np.concatenate([np.log(1 + sizes), color])


def _gradient(lab: Array) -> Array:
    """Rooted shares of eight slope directions in each of 2 × 2 cells, and the log contrast."""
    slopes = _windows(_cell_slopes(np.pad(lab[0], 1, "edge")), 2)
    contrast = slopes.sum(axis=0, keepdims=True) / 4
    return np.concatenate([2 * np.sqrt(slopes / (contrast + 0.5)), np.log(contrast + 0.2)])


def _color(lab: Array) -> Array:
    """The mean and log deviation of L*, a* and b* in each of 4 × 4 cells."""
    means, deviations = _cell_moments(lab)
    return _windows(np.concatenate([means / 10, np.log(deviations + 0.5)]), 4)


def _windows(cells: Array, side: int) -> Array:
    rows, columns = cells.shape[1] - side + 1, cells.shape[2] - side + 1
    return np.concatenate(
        [cells[:, y : y + rows, x : x + columns] for y, x in np.ndindex(side, side)]
    )


KINDS = {
    "dct": Kind(8, _dct, 4),
    "gradient": Kind(8, _gradient, 4),
    "color": Kind(16, _color, 12),
}


@functools.cache
def _lab_tables() -> tuple[Array, Array]:
    """Each byte's part in X, Y and Z, in steps of the table of L*a*b*'s cube root."""
    to_xyz = XYZ_FROM_LINEAR / XYZ_FROM_LINEAR.sum(axis=1, keepdims=True)
    parts = _ROOT_STEPS * rgb_to_linear(np.arange(256))[:, None] * to_xyz.T[:, None]
    light = np.arange(_ROOT_STEPS + 1) / _ROOT_STEPS
    roots = np.where(light > (6 / 29) ** 3, np.cbrt(light), light * 841 / 108 + 4 / 29)
    return np.ascontiguousarray(parts, np.float32), roots.astype(np.float32)


@kernel()
def _lab(pixels: Pixels, parts: Array, roots: Array) -> Array:
    height, width, _ = pixels.shape
    lab = np.empty((3, height, width), np.float32)
    half = np.float32(0.5)
    for row in range(height):
        for column in range(width):
            r, g, b = pixels[row, column, 0], pixels[row, column, 1], pixels[row, column, 2]
            x = roots[np.uint32(parts[0, r, 0] + parts[1, g, 0] + parts[2, b, 0] + half)]
            y = roots[np.uint32(parts[0, r, 1] + parts[1, g, 1] + parts[2, b, 1] + half)]
            z = roots[np.uint32(parts[0, r, 2] + parts[1, g, 2] + parts[2, b, 2] + half)]
            lab[0, row, column] = np.float32(116) * y - np.float32(16)
            lab[1, row, column] = np.float32(500) * (x - y)
            lab[2, row, column] = np.float32(200) * (y - z)
    return lab


@kernel(fastmath=True)
def _low_cosines(plane: Array, cosines: Array, orders: int) -> Array:
    """Each 8 × 8 patch's DCT coefficients (u, v) with u + v < ``orders``, u changing slowest."""
    height, width = plane.shape
    rows, columns = height // STEP - 1, width // STEP - 1
    coefficients = np.empty((orders * (orders + 1) // 2, rows, columns))
    down = np.empty(width)
    for row in range(rows):
        number = 0
        for u in range(orders):
            down[:] = 0
            for y in range(8):
                line, cosine = plane[STEP * row + y], cosines[u, y]
                for x in range(width):
                    down[x] += cosine * line[x]
            for v in range(orders - u):
                across, found = cosines[v], coefficients[number, row]
                for column in range(columns):
                    total = 0.0
                    for x in range(8):
                        total += across[x] * down[STEP * column + x]
                    found[column] = total
                number += 1
    return coefficients


@kernel(fastmath=True)
def _cell_slopes(padded: Array) -> Array:
    """Each cell's mean slope, split between the two nearest of eight compass directions."""
    rows, columns = (padded.shape[0] - 2) // STEP, (padded.shape[1] - 2) // STEP
    cells = np.zeros((8, rows, columns), np.float32)
    scale, root_two = np.float32(0.5 / STEP**2), np.float32(math.sqrt(2))
    for y in range(STEP * rows):
        for x in range(STEP * columns):
            right = scale * (padded[y + 1, x + 2] - padded[y + 1, x])
            down = scale * (padded[y + 2, x + 1] - padded[y, x + 1])
            lead = abs(right) - abs(down)
            straight = (lead > 0) * (right < 0) + (lead <= 0) * (2 + (down < 0))
            diagonal = 4 + (right < 0) + 2 * (down < 0)
            cells[straight, y // STEP, x // STEP] += abs(lead)
            cells[diagonal, y // STEP, x // STEP] += root_two * min(abs(right), abs(down))
    return cells


@kernel(fastmath=True)
def _cell_moments(planes: Array) -> Array:
    count, rows, columns = len(planes), planes.shape[1] // STEP, planes.shape[2] // STEP
    moments = np.empty((2, count, rows, columns), np.float32)
    for plane in range(count):
        for row in range(rows):
            for column in range(columns):
                total = square = 0.0
                for y in range(STEP):
                    for x in range(STEP):
                        value = np.float64(planes[plane, STEP * row + y, STEP * column + x])
                        total += value
                        square += value * value
                mean = total / STEP**2
                moments[0, plane, row, column] = mean
                moments[1, plane, row, column] = math.sqrt(max(square / STEP**2 - mean * mean, 0.0))
    return moments
