"""WDSCH drawn stage by stage."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cbir.arrays import Array
from cbir.methods.color_spaces import as_bytes, hsv_to_rgb
from cbir.methods.color_views import focus_or_largest
from cbir.methods.dct import zigzag
from cbir.methods.panels import Bars, Curves, HeatMap, Overlay, Panel, Picture
from cbir.methods.planes import bright_level, grey_picture
from cbir.methods.wdsch.stages import CHANNELS, Stages

_CHANNEL_COLORS = np.array([(214, 86, 155), (18, 165, 165), (232, 160, 32)], np.uint8)
_VALUE = CHANNELS.index("V")
_EQUALIZED_CAPTIONS = {
    "cumulative": "The cumulative histogram over its mean (9).",
    "merged": "Close levels are merged (7), then divided by their mean (9).",
    "none": "This reading divides the raw histogram by its mean (9).",
}


def components(bins: int) -> tuple[Sequence[str], Array]:
    """The name and the channel's colour of each component."""
    labels = [f"{channel} bin {number + 1}" for channel in CHANNELS for number in range(bins)]
    return labels, _CHANNEL_COLORS.repeat(bins, axis=0)


def panels(stages: Stages, block: int | None, equalization: str) -> list[Panel]:
    """Every stage; the middle ones for ``block``, by default the busiest."""
    busyness = np.square(stages.coefficients[_VALUE]).sum(axis=(1, 3))
    block = focus_or_largest(block, busyness.ravel())
    name = _block_names(stages)[block]
    sections = {
        "1. The difference image": _difference(stages),
        f"2. One block: {name}": [
            *_transform(stages, block),
            *_histograms(stages, block, equalization),
        ],
        "3. Block weights": _weights(stages, block),
        "4. The feature": [_feature(stages)],
    }
    return [replace(panel, section=title) for title, part in sections.items() for panel in part]


def _difference(stages: Stages) -> list[Panel]:
    hue, saturation, value = stages.hsv
    hues = hsv_to_rgb(np.stack(np.broadcast_arrays(np.arange(361), 0.75, 0.95), axis=1))
    painted = np.where(saturation[..., None] > 0, hues[(60 * hue).astype(int)], np.uint8(0))
    return [
        Picture(
            title="Each pixel minus its neighbour",
            caption="Brightened. Flat areas vanish, and their colour with them.",
            pixels=brightened(stages),
            span=3,
        ),
        Picture(
            title="H", caption="The difference's hue; black for a grey.", pixels=painted, span=3
        ),
        Picture(
            title="S",
            caption="Its saturation; even the faintest tint can be full.",
            pixels=grey_picture(saturation, 1),
            span=3,
        ),
        Picture(
            title="V",
            caption="Its value: the strength of upright edges.",
            pixels=grey_picture(np.sqrt(value / bright_level(value)), 1),
            span=3,
        ),
    ]


def _transform(stages: Stages, block: int) -> list[Panel]:
    _, side, height, _, width = stages.coefficients.shape
    regions = np.full(stages.hsv.shape[1:], -1, np.int16)
    numbers = np.arange(side * side).reshape(side, side)
    regions[stages.covered] = numbers.repeat(height, axis=0).repeat(width, axis=1)
    coefficients = stages.coefficients[_VALUE, block // side, :, block % side]
    return [
        Overlay(
            title="Choose a block",
            caption=f"{side} × {side} blocks of {width} × {height} pixels.",
            pixels=stages.pixels[:, :-1],
            regions=regions,
            labels=_block_names(stages),
            pickable=True,
            focus=block,
        ),
        HeatMap(
            title="Its DCT, for V",
            caption="Signed square roots; the lowest frequencies are top left.",
            values=np.sign(coefficients) * np.sqrt(np.abs(coefficients)),
        ),
        Curves(
            title="In zig-zag order",
            caption="A few large coefficients set the range; the order itself plays no part.",
            x=np.arange(1, coefficients.size + 1),
            values=coefficients.ravel()[zigzag(height, width)][None],
            colors=_CHANNEL_COLORS[[_VALUE]],
            labels=["V"],
            x_title="place in the sequence",
            y_title="coefficient",
        ),
    ]


def _histograms(stages: Stages, block: int, equalization: str) -> list[Panel]:
    raw = stages.raw[:, block]
    steps = [
        ("Raw histogram", "The range from least to greatest coefficient, in equal bins (5).", raw),
        (
            "Cumulative histogram",
            "The running sum (6): it steps up where the coefficients are near zero.",
            raw.cumsum(axis=1),
        ),
        ("Equalised histogram", _EQUALIZED_CAPTIONS[equalization], stages.equalized[:, block]),
    ]
    return [
        Curves(
            title=title,
            caption=caption,
            x=np.arange(1, raw.shape[1] + 1),
            values=values,
            colors=_CHANNEL_COLORS,
            labels=CHANNELS,
            x_title="bin",
        )
        for title, caption, values in steps
    ]


def _weights(stages: Stages, block: int) -> list[Panel]:
    side = stages.coefficients.shape[1]
    return [
        HeatMap(
            title=f"Weights in {channel}",
            caption=f"Equation 10; the chosen block weighs {weights[block]:.2f}.",
            values=weights.reshape(side, side),
            pickable=True,
            focus=block,
        )
        for channel, weights in zip(CHANNELS, stages.weights, strict=True)
    ]


def _feature(stages: Stages) -> Panel:
    labels, colors = components(stages.raw.shape[2])
    energies = zip(CHANNELS, stages.energies, strict=True)
    factors = ", ".join(f"{channel} {energy:.2f}" for channel, energy in energies)
    return Bars(
        title="The final vector",
        caption=f"Each channel's weighted sum of blocks (11), times its energy (13): {factors}.",
        values=stages.feature,
        colors=colors,
        labels=labels,
        marks={name: number * stages.raw.shape[2] - 0.5 for number, name in enumerate(CHANNELS)},
        span=12,
        feature=stages.feature,
    )


def brightened(stages: Stages) -> Array:
    """The difference image, which is nearly black, stretched to be seen."""
    levels = np.sqrt(np.arange(256) / bright_level(stages.hsv[_VALUE]))
    return np.asarray(as_bytes(255 * levels)[stages.difference])


def _block_names(stages: Stages) -> list[str]:
    places = range(1, stages.coefficients.shape[1] + 1)
    return [f"row {row}, column {column}" for row in places for column in places]
