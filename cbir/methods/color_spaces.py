"""Conversions to and from sRGB. Channels are on the last axis, and sRGB runs from 0 to 255.

Every ``*_to_rgb`` returns uint8, clipped to the gamut, ready for a panel.
"""

import numpy as np

from cbir.arrays import Array

YIQ_FROM_RGB = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]])
YCBCR_FROM_RGB = np.array(
    [[0.299, 0.587, 0.114], [-0.168736, -0.331264, 0.5], [0.5, -0.418688, -0.081312]]
)
XYZ_FROM_LINEAR = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
_CHROMA_ZERO = np.array([0, 128, 128])
_WHITE = XYZ_FROM_LINEAR.sum(axis=1)
_WHITE_UV = _WHITE[:2] * (4, 9) / (_WHITE @ (1, 15, 3))
_DARK_SLOPE = (29 / 3) ** 3  # lightness is linear in luminance up to L* = 8


def as_bytes(values: Array) -> Array:
    """Values on the 0–255 scale, rounded and clipped to uint8."""
    return np.asarray(np.clip(np.rint(values), 0, 255), np.uint8)


def yiq_to_rgb(yiq: Array) -> Array:
    """From NTSC YIQ, with Y from 0 to 255."""
    return as_bytes(yiq @ np.linalg.inv(YIQ_FROM_RGB).T)


def ycbcr_to_rgb(ycbcr: Array) -> Array:
    """From JPEG's full-range YCbCr: each channel from 0 to 255, grey at Cb = Cr = 128."""
    return as_bytes((ycbcr - _CHROMA_ZERO) @ np.linalg.inv(YCBCR_FROM_RGB).T)


def hsv_to_rgb(hsv: Array) -> Array:
    """From hue in degrees, and saturation and value from 0 to 1."""
    hue, saturation, value = np.split(np.asarray(hsv, np.float64), 3, axis=-1)
    sector = (np.array([5, 3, 1]) + hue / 60) % 6
    return as_bytes(255 * value * (1 - saturation * np.clip(np.minimum(sector, 4 - sector), 0, 1)))


def rgb_to_linear(rgb: Array) -> Array:
    """Light intensity from 0 to 1: sRGB without its gamma."""
    encoded = rgb / 255
    return np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)


def linear_to_rgb(linear: Array) -> Array:
    """The inverse of ``rgb_to_linear``."""
    light = np.clip(linear, 0, 1)
    encoded = np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
    return as_bytes(255 * encoded)


def linear_to_luv(linear: Array) -> Array:
    """CIE L*u*v* under D65, with L* from 0 to 100, of colours that have lost their gamma."""
    x, y, z = np.tensordot(XYZ_FROM_LINEAR, linear, (1, -1))
    lightness = np.minimum(_DARK_SLOPE * y, np.maximum(116 * np.cbrt(y) - 16, 8))
    denominator = np.maximum(x + 15 * y + 3 * z, 1e-12)
    u, v = 4 * x / denominator - _WHITE_UV[0], 9 * y / denominator - _WHITE_UV[1]
    return np.stack([lightness, 13 * lightness * u, 13 * lightness * v], axis=-1)


def luv_to_rgb(luv: Array) -> Array:
    """From CIE L*u*v*, as ``linear_to_luv`` gives it."""
    lightness = np.maximum(luv[..., :1], 1e-9).astype(np.float64)
    u, v = np.split(luv[..., 1:] / (13 * lightness) + _WHITE_UV, 2, axis=-1)
    luminance = np.where(lightness > 8, ((lightness + 16) / 116) ** 3, lightness / _DARK_SLOPE)
    xyz = np.concatenate([9 * u, 4 * v, 12 - 3 * u - 20 * v], axis=-1) * luminance / (4 * v)
    return linear_to_rgb(xyz @ np.linalg.inv(XYZ_FROM_LINEAR).T)
