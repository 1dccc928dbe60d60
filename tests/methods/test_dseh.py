import numpy as np
import pytest
from scipy import fft
from skimage import data

import cbir
from tests.methods.ycbcr import rgb_to_ycbcr


def plain_dseh(pixels, bins):
    padding = [(0, -side % 8) for side in pixels.shape[:2]]
    planes = rgb_to_ycbcr(np.pad(pixels, [*padding, (0, 0)], "edge")) - (0, 128, 128)
    bands = [np.s_[:1, :1]]
    for n in (1, 2, 4):
        bands += [np.s_[n : 2 * n, :n], np.s_[:n, n : 2 * n], np.s_[n : 2 * n, n : 2 * n]]
    histograms = []
    for plane in np.moveaxis(planes, 2, 0):
        blocks = [
            fft.dctn(plane[y : y + 8, x : x + 8], norm="ortho")
            for y in range(0, plane.shape[0], 8)
            for x in range(0, plane.shape[1], 8)
        ]
        for band in bands:
            levels = [np.log2(1 + (block[band] ** 2).sum()) for block in blocks]
            histograms.append(np.histogram(levels, bins, (0, 22))[0] / len(blocks))
    return np.concatenate(histograms)


@pytest.mark.parametrize("bins", [4, 11])
def test_it_matches_the_plain_version(bins):
    photo = data.astronaut()[100:161, 200:277]
    expected = plain_dseh(photo, bins)
    assert cbir.method("dseh", bins=bins).extract(photo) == pytest.approx(expected, abs=1e-6)


def test_an_upright_cosine_fills_one_detail_subband():
    # Its energy is 64 · 40² / 2 ≈ 2^15.6, and the average's is (8 · 100)² ≈ 2^19.3.
    wave = np.rint(100 + 40 * np.cos(np.pi * 4 * (2 * np.arange(16) + 1) / 16)).astype(np.uint8)
    method = cbir.method("dseh")
    feature = method.extract(np.broadcast_to(wave[:, None], (8, 16, 3)))
    labels = method.components(len(feature))[0]
    filled = [labels[number] for number in np.flatnonzero(feature)]
    assert len(filled) == 30
    assert [label for label in filled if not label.endswith(" 0–2")] == [
        "Y average: log energy 18–20",
        "Y fine vertical: log energy 14–16",
    ]
