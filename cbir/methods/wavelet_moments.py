"""Texture as the strength of ten wavelet subbands."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.panels import Bars, HeatMap, Overlay, Panel, Picture
from cbir.methods.parameters import param
from cbir.methods.planes import bright_level, grey_picture, luminance
from cbir.methods.sampling import at_least
from cbir.methods.subbands import (
    ORIENTATIONS,
    SCALES,
    SUBBAND_COLORS,
    SUBBAND_NAMES,
    pyramid,
    subband_map,
)
from cbir.methods.weighted_l1 import ScaledL1

_MOMENTS = ("mean magnitude", "deviation")


class WaveletMoments(ScaledL1):
    """The mean magnitude and the deviation of each subband of luminance.

    The wavelet is our choice. Borders are mirrored, so they add no false edges, and a level's
    coefficients are divided by its gain, so all are in grey levels.
    """

    name = "wavelet_moments"
    title = "Wavelet moments"
    summary = (
        "Brightness is split into horizontal, vertical and diagonal detail at three scales, and "
        "each part keeps how strong and how uneven it is. It sees texture and no colour."
    )
    formula = (
        r"\mu_b = \overline{|c_b|}, \quad \sigma_b = \operatorname{std}(c_b), \qquad "
        r"d = \sum_{i=1}^{20} \frac{|q_i - s_i|}{\text{spread}_i}"
    )
    source = "Wavelet moments as Shih and Chen (2002) describe them"

    wavelet: str = param(
        "db2", "The filter: Haar's, or a smoother one of Daubechies", choices=("haar", "db2", "db4")
    )

    def subbands(self, pixels: Pixels) -> list[Array]:
        """The ten subbands, coarsest first."""
        import pywt

        bands: list[Array] = []
        average = luminance(at_least(pixels, 8))
        for _ in SCALES:
            average, details = pywt.dwt2(average / 2, self.wavelet, "symmetric")
            bands[:0] = details
        return [average, *bands]

    def extract(self, pixels: Pixels) -> Array:
        moments = [(np.abs(band).mean(), band.std()) for band in self.subbands(pixels)]
        return np.array(moments, np.float32).ravel()

    def components(self, length: int) -> tuple[Sequence[str], Array]:
        labels = [f"{band}: {moment}" for band in SUBBAND_NAMES for moment in _MOMENTS]
        return labels, SUBBAND_COLORS.repeat(len(_MOMENTS), axis=0)

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        feature = self.extract(pixels)
        magnitudes, deviations = feature.reshape(-1, len(_MOMENTS)).T
        average, *details = map(np.abs, self.subbands(pixels))
        white = bright_level(np.concatenate([band.ravel() for band in details]))
        drawn = [average, *(255 * np.sqrt(band / white) for band in details)]
        if focus is None or not 0 <= focus < len(drawn):
            focus = 1 + int(magnitudes[1:].argmax())
        return [
            Picture(title="Luminance", pixels=grey_picture(luminance(pixels))),
            Overlay(
                title="The ten subbands",
                caption="Bright means strong detail, finest in the large quarters. Choose one.",
                pixels=grey_picture(pyramid(drawn)),
                regions=subband_map(),
                labels=SUBBAND_NAMES,
                pickable=True,
                focus=focus,
            ),
            Picture(
                title=SUBBAND_NAMES[focus].capitalize(),
                caption=f"It keeps two numbers: mean magnitude {magnitudes[focus]:.2f} and "
                f"deviation {deviations[focus]:.2f}.",
                pixels=grey_picture(drawn[focus]),
            ),
            HeatMap(
                title="Mean magnitude of the detail",
                caption="Horizons raise the first column, trunks and walls the second.",
                values=magnitudes[1:].reshape(len(SCALES), -1),
                row_labels=SCALES,
                column_labels=ORIENTATIONS,
                annotated=True,
            ),
            Bars(
                title="The twenty moments",
                caption="The distance divides each by its spread, so small ones count as much.",
                values=magnitudes,
                opposite=deviations,
                names=_MOMENTS,
                colors=SUBBAND_COLORS,
                labels=SUBBAND_NAMES,
                y_title="grey levels",
                pickable=True,
                focus=focus,
                span=8,
                feature=feature,
            ),
        ]
