"""Colour moments of the whole picture."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.base import Method
from cbir.methods.block_moments import MOMENT_NAMES, block_moments
from cbir.methods.color_spaces import as_bytes
from cbir.methods.panels import Bars, Panel, Picture
from cbir.methods.parameters import param

_CHANNELS = ("red", "green", "blue")
_CHANNEL_COLORS = np.array([(226, 68, 68), (58, 170, 84), (62, 112, 232)], np.uint8)


class ColorMoments(Method):
    """The mean, deviation and signed cube root of the third central moment of R, G and B; L1.

    This is the form that Shih and Chen compare with. Stricker and Orengo use HSV and weigh the
    terms; here all weigh the same. ``moments`` other than 3 is our extension.
    """

    name = "color_moments"
    title = "Colour moments"
    summary = (
        "Each of red, green and blue is summed up by three numbers: its average, how widely it "
        "varies, and to which side it leans. Nine numbers are tiny and quick to compare, but very "
        "different pictures can share them."
    )
    formula = (
        r"M_c^1 = \frac{1}{N} \sum_j p_{c,j}, \quad "
        r"M_c^h = \Big( \frac{1}{N} \sum_j (p_{c,j} - M_c^1)^h \Big)^{1/h}, \qquad "
        r"d = \sum_{c,h} \big| M_c^h(q) - M_c^h(s) \big|"
    )
    source = "Stricker and Orengo (1995), in RGB as Shih and Chen (2002) use it"

    moments: int = param(3, "Moments a channel: mean, deviation, skew and so on", low=1, high=6)

    def extract(self, pixels: Pixels) -> Array:
        return block_moments(pixels, np.eye(3), 1, self.moments).ravel().astype(np.float32)

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        names = [f"{c} {moment}" for c in _CHANNELS for moment in MOMENT_NAMES[: self.moments]]
        return names, _CHANNEL_COLORS.repeat(self.moments, axis=0)

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        feature = self.extract(pixels)
        labels, colors = self.components(len(feature))
        return [
            Picture(title="Picture", pixels=pixels),
            Bars(
                title=f"All that is kept: {len(feature)} numbers",
                caption="They say nothing of where colours lie, or of which occur together.",
                values=feature,
                colors=colors,
                labels=labels,
                y_title="levels",
                span=8,
                feature=feature,
            ),
            *(
                _distribution(pixels, channel, moments)
                for channel, moments in enumerate(feature.reshape(3, -1).tolist())
            ),
        ]


def _distribution(pixels: Pixels, channel: int, moments: list[float]) -> Bars:
    mean = moments[0]
    marks = {f"mean {mean:.0f}": mean}
    if len(moments) > 1 and moments[1]:
        marks |= {f"−{moments[1]:.0f}": mean - moments[1], f"+{moments[1]:.0f}": mean + moments[1]}
    caption = "The lines mark the mean and one deviation each way." if len(marks) > 1 else ""
    if len(moments) > 2 and abs(skew := moments[2]) >= 0.5:
        caption += f" Skew {skew:+.0f}: the longer tail is {'bright' if skew > 0 else 'dark'}."
    levels = pixels[..., channel].ravel()
    return Bars(
        title=_CHANNELS[channel].capitalize(),
        caption=caption.replace("-", "−"),
        section="Each channel's distribution",
        values=np.bincount(levels, minlength=256) / len(levels),
        colors=as_bytes(np.outer(np.arange(256), np.eye(3)[channel])),
        labels=[str(level) for level in range(256)],
        marks=marks,
        y_title="share of pixels",
    )
