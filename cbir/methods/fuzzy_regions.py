"""Colour moments in five soft regions (Stricker and Dimai)."""

import itertools
from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.kernels import ANY_ORDER, kernel
from cbir.methods.color_spaces import as_bytes, ycbcr_to_rgb
from cbir.methods.gallery import Statistics
from cbir.methods.panels import HeatMap, Panel, Picture, Tiles
from cbir.methods.parameters import param
from cbir.methods.planes import YCBCR_COLORS, YCBCR_NAMES, ycbcr_planes
from cbir.methods.sampling import at_least
from cbir.methods.weighted_l1 import WeightedL1

REGIONS = ("centre", "top left", "top right", "bottom left", "bottom right")
MOMENTS = ("mean", "deviation", "skew")
_LEAST_SIDE = 16


class FuzzyRegions(WeightedL1):
    """Mean, deviation and signed cube root of the third moment, by region, in YCbCr.

    The colour space, the shape of the soft borders and the weights are our choices, and regions
    are compared in place: no turned or mirrored arrangement is tried.
    """

    name = "fuzzy_regions"
    title = "Fuzzy regions"
    summary = (
        "The picture is cut into a central ellipse and four corners with soft borders, and each "
        "part keeps three moments of its colours. The centre counts most, so the subject had "
        "better be there."
    )
    formula = (
        r"\mu_r = \frac{\sum_p m_r(p)\, x(p)}{\sum_p m_r(p)}, \qquad d = \sum_{r,\,c} w_r w_c "
        r"\left( |\Delta\mu_{rc}| + |\Delta\sigma_{rc}| + |\Delta s_{rc}| \right)"
    )
    source = "Stricker and Dimai (1996), as Shih and Chen (2002) describe it"

    ellipse: float = param(
        0.6, "The ellipse's size, as a share of the picture's", low=0.2, high=1, step=0.05
    )
    softness: float = param(
        0.3, "The borders' width, as a share of half a side", low=0.05, high=1, step=0.05
    )
    center_weight: float = param(
        2.0, "The centre's weight; a corner has 1", low=0, high=10, step=0.5, matching=True
    )
    luminance_weight: float = param(
        0.4, "The weight of Y; Cb and Cr have 1", low=0, high=2, step=0.1, matching=True
    )

    def memberships(self, height: int, width: int) -> Array:
        """How much each pixel belongs to each of the five regions; the five add up to 1."""
        return _memberships(height, width, np.float32(self.ellipse), np.float32(self.softness))

    def extract(self, pixels: Pixels) -> Array:
        planes = ycbcr_planes(at_least(pixels, _LEAST_SIDE))
        origins = planes[:, :1, :1].copy()  # measured from here, a flat picture has no rounding
        sums = _power_sums(planes - origins, self.memberships(*planes.shape[1:]))
        mean, square, cube = np.moveaxis(sums[..., 1:] / sums[..., :1], 2, 0)
        deviation = np.sqrt(np.maximum(square - mean**2, 0))
        skew = np.cbrt(cube - 3 * mean * square + 2 * mean**3)
        return np.stack([mean + origins.ravel(), deviation, skew], 2, dtype=np.float32).ravel()

    def weights(self, statistics: Statistics) -> Array:
        regions, channels = (self.center_weight, 1, 1, 1, 1), (self.luminance_weight, 1, 1)
        return np.outer(regions, channels).repeat(len(MOMENTS))

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        names = itertools.product(REGIONS, YCBCR_NAMES, MOMENTS)
        labels = [f"{region}: {channel} {moment}" for region, channel, moment in names]
        return labels, np.tile(YCBCR_COLORS.repeat(len(MOMENTS), axis=0), (len(REGIONS), 1))

    def impression(self, pixels: Pixels) -> Picture:
        means = self.extract(pixels)[:: len(MOMENTS)].reshape(len(REGIONS), -1)
        colors = ycbcr_to_rgb(means + np.array([0, 128, 128]))
        memberships = self.memberships(*at_least(pixels, _LEAST_SIDE).shape[:2])
        return Picture(
            title="Rebuilt from the means",
            caption="All that the method knows of the layout.",
            pixels=as_bytes(np.tensordot(memberships, colors, (0, 0))),
        )

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        feature = self.extract(pixels)
        moments = feature.reshape(len(REGIONS), -1)
        pixels = at_least(pixels, _LEAST_SIDE)
        memberships = self.memberships(*pixels.shape[:2])[..., None]
        return [
            Tiles(
                title="The five regions",
                caption="A pixel near a border belongs partly to each side, so a small shift "
                "changes little.",
                pictures=[as_bytes(part * (pixels - 128.0) + 128) for part in memberships],
                labels=REGIONS,
                span=12,
            ),
            self.impression(pixels),
            HeatMap(
                title="The 45 moments",
                caption="Mean μ, deviation σ and skew s; Cb is blueness and Cr redness.",
                values=moments,
                row_labels=REGIONS,
                column_labels=[
                    f"{channel} {symbol}" for channel in YCBCR_NAMES for symbol in "μσs"
                ],
                annotated=True,
                span=8,
                feature=feature,
            ),
        ]


@kernel()
def _ramp(position: np.float32, softness: np.float32) -> np.float32:
    """From 0 to 1 along a smooth step of the given width, centred on 0."""
    along = min(max(position / softness + np.float32(0.5), np.float32(0)), np.float32(1))
    return along * along * (np.float32(3) - np.float32(2) * along)


@kernel()
def _memberships(height: int, width: int, ellipse: np.float32, softness: np.float32) -> Array:
    memberships = np.empty((5, height, width), np.float32)
    across, rightness = np.empty(width, np.float32), np.empty(width, np.float32)
    for x in range(width):
        across[x] = (2 * x + 1) / width - 1
        rightness[x] = _ramp(across[x], softness)
    one = np.float32(1)
    for y in range(height):
        down = np.float32((2 * y + 1) / height - 1)
        lowness = _ramp(down, softness)
        center = memberships[0, y]
        for x in range(width):
            center[x] = _ramp(ellipse - np.sqrt(across[x] * across[x] + down * down), softness)
        for corner in range(4):
            row, vertical = memberships[1 + corner, y], lowness if corner >= 2 else one - lowness
            for x in range(width):
                horizontal = rightness[x] if corner % 2 else one - rightness[x]
                row[x] = (one - center[x]) * vertical * horizontal
    return memberships


@kernel(fastmath=ANY_ORDER)
def _power_sums(planes: Array, memberships: Array) -> Array:
    """Σ membership · valueᵏ for k from 0 to 3, by region and plane."""
    sums = np.zeros((len(memberships), len(planes), 4))
    for y in range(planes.shape[1]):
        for region in range(len(memberships)):
            for channel in range(len(planes)):
                weights, values = memberships[region, y], planes[channel, y]
                mass = first = second = third = 0.0
                for x in range(len(values)):
                    weight, value = np.float64(weights[x]), np.float64(values[x])
                    mass += weight
                    first += weight * value
                    second += weight * value * value
                    third += weight * value * value * value
                for power, total in enumerate((mass, first, second, third)):
                    sums[region, channel, power] += total
    return sums
