"""What a block DCT holds."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.indexing.collection import Collection
from cbir.methods.color_spaces import as_bytes
from cbir.methods.dct import block_dct, dct_matrix, zigzag
from cbir.methods.panels import Bars, Picture

from .lesson import Case, Control, Lesson, Outcome, amounts

_SIDE = 8
_ORDER = zigzag(_SIDE, _SIDE)
# The first row and column of a detail worth enlarging, in blocks.
_DETAILS = {"cat": (9, 13), "cameraman": (6, 23), "grass": (14, 20)}
_DETAIL_BLOCKS = 9, 12


def _experiment(collection: Collection, label: str, written: str) -> Outcome:
    path, count = f"{label}/{label}-01.jpg", int(written)
    pixels = collection.pixels(collection.numbers[path])
    pixels = pixels[: len(pixels) // _SIDE * _SIDE]
    planes = np.moveaxis(pixels, 2, 0).astype(np.float32)
    coefficients = block_dct(planes - planes.mean(axis=(1, 2), keepdims=True), _SIDE, _SIDE)
    kept = np.isin(np.arange(_SIDE**2), _ORDER[:count]).reshape(_SIDE, _SIDE)
    cosines = dct_matrix(_SIDE)
    blocks = np.einsum(
        "pavbu,vy,ux->aybxp", coefficients * kept[:, None], cosines, cosines, optimize=True
    )
    rebuilt = as_bytes(blocks.reshape(pixels.shape) + planes.mean(axis=(1, 2)))
    energy = (coefficients.astype(np.float64) ** 2).mean(axis=(0, 1, 3)).ravel()[_ORDER]
    detail = tuple(
        slice(start * _SIDE, (start + length) * _SIDE)
        for start, length in zip(_DETAILS[label], _DETAIL_BLOCKS, strict=True)
    )
    held = energy[:count].sum() / energy.sum()
    return Outcome(
        finding=f"{count / _SIDE**2:.0%} of the numbers hold {held:.1%} "
        "of the picture's variance. The rebuilt pixels are off by "
        f"{np.abs(rebuilt - pixels.astype(np.int16)).mean():.1f} of 255 levels on average.",
        case=Case(path, "wdsch"),
        panels=[
            Picture(title="Rebuilt from the kept patterns", pixels=rebuilt),
            Picture(title="A detail, rebuilt", pixels=rebuilt[detail]),
            Picture(title="The same detail, as it was", pixels=pixels[detail]),
            Picture(title="The 64 patterns, kept and faded", pixels=_patterns(kept)),
            Bars(
                title="How strong each pattern is in this picture",
                caption="From coarse to fine, in zig-zag order. The first, a block's mean, is left "
                f"off the chart: it is {np.sqrt(energy[0]):.0f}.",
                values=np.append(0, np.sqrt(energy[1:])),
                labels=[f"pattern {number + 1}" for number in range(_SIDE**2)],
                marks={"kept up to here": count - 0.5},
                y_title="root mean square",
                span=8,
            ),
        ],
    )


def _patterns(kept: Array) -> Pixels:
    cosines = np.pad(dct_matrix(_SIDE), ((0, 0), (1, 1)), constant_values=np.nan)
    waves = np.einsum("vy,ux->vyux", cosines, cosines)
    contrast = np.where(kept, 500, 90)[:, None, :, None]
    middle = np.where(kept, 128, 200)[:, None, :, None]
    grey = as_bytes(np.nan_to_num(middle + contrast * waves, nan=245)).reshape(10 * _SIDE, -1)
    return np.dstack([grey] * 3)


LESSON = Lesson(
    name="dct",
    title="Block DCT",
    question="What does a block DCT hold?",
    setup="Every 8 × 8 block is a sum of 64 wave patterns, and its DCT says how much of each. "
    "Keep only the coarsest.",
    controls=(
        Control("Photo", {"cat": "Cat", "cameraman": "Cameraman", "grass": "Grass"}, "cat"),
        amounts("Patterns kept", (1, 3, 6, 10, 21, 36, 64), 3),
    ),
    moral="The first number is a block's mean colour; the others are edges and texture, which "
    "grass has most of. A few numbers hold most of a photo, so descriptors keep few.",
    methods=("wdsch", "dseh", "color_layout"),
    experiment=_experiment,
    dataset="photos",
)
