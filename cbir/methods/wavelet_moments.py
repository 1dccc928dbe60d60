"""Texture as the strength of ten wavelet subbands."""

from collections.abc import Sequence

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.panels import Bars, HeatMap, Panel, Picture
from cbir.methods.parameters import param
from cbir.methods.planes import grey_picture, luminance
from cbir.methods.sampling import at_least
from cbir.methods.subbands import (
    ORIENTATIONS,
    SCALES,
    SUBBAND_COLORS,
    SUBBAND_NAMES,
    band_pictures,
    pyramid,
    pyramid_overlay,
    shown_band,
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

    def impression(self, pixels: Pixels) -> Picture:
        return Picture(
            title="The ten subbands", pixels=pyramid(band_pictures(self.subbands(pixels)))
        )

    def show(self, pixels: Pixels, focus: int | None = None) -> list[Panel]:
        feature = self.extract(pixels)
        magnitudes, deviations = feature.reshape(-1, len(_MOMENTS)).T
        drawn = band_pictures(self.subbands(pixels))
        band = shown_band(focus)
        hint = "Ink marks strong detail, the finest in the large quarters."
        return [
            Picture(title="Luminance", pixels=grey_picture(luminance(pixels))),
            pyramid_overlay(pyramid(drawn), focus, "The ten subbands", hint),
            Picture(
                title=SUBBAND_NAMES[band].capitalize(),
                caption=f"It keeps two numbers: mean magnitude {magnitudes[band]:.2f} and "
                f"deviation {deviations[band]:.2f}.",
                pixels=drawn[band],
            ),
            HeatMap(
                title="Mean magnitude of the detail",
                caption="Horizons raise the first column, trunks and walls the second.",
                values=magnitudes[1:].reshape(len(SCALES), -1).round(2),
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
                focus=band,
                span=8,
                feature=feature,
            ),
        ]
