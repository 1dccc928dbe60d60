"""A vocabulary of patches, and how a picture departs from it."""

import dataclasses
import functools
import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources

import numpy as np

from cbir.arrays import Array

FILE_NAME = "fisher_vocabulary.npz"

_POWER = 0.3
# A word that no patch resembles would otherwise be blown up from rounding noise.
_FAINT = 0.1
_LEVELS = 250
_LEAST_LOG_SHARE = -30


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A diagonal Gaussian mixture of decorrelated descriptors. Each Gaussian is a *word*."""

    center: Array
    axes: Array
    """Shape (dimensions, a descriptor's numbers): whitened principal axes."""
    priors: Array
    means: Array
    variances: Array
    examples: Array
    """Shape (words, 4, side, side, 3): typical patches, to show."""

    def __len__(self) -> int:
        return len(self.priors)

    def powers(self, descriptors: Array) -> Array:
        """For each patch a column: its decorrelated numbers, their squares, and 1."""
        size = len(self.axes)
        powers = np.empty((2 * size + 1, descriptors.shape[1]), np.float32)
        np.matmul(self.axes, descriptors, out=powers[:size])
        powers[:size] -= (self.axes @ self.center)[:, None]
        np.square(powers[:size], out=powers[size:-1])
        powers[-1] = 1
        return powers

    def log_densities(self, powers: Array) -> Array:
        """Shape (words, patches): each word's log density times its prior, up to a constant."""
        return np.asarray(self._polynomial @ powers)

    def shares(self, powers: Array) -> Array:
        """Shape (words, patches): how each patch divides among the words."""
        shares = self.log_densities(powers)
        shares -= shares.max(axis=0)
        np.exp(np.maximum(shares, _LEAST_LOG_SHARE, out=shares), out=shares)
        shares /= shares.sum(axis=0)
        return shares

    def fisher_vector(self, powers: Array, masses: Array) -> Array:
        """Shape (words, 2 × dimensions), int8: the shifts of each word's mean and spread.

        ``masses`` are ``shares``, each patch's multiplied by its weight. Every word is scaled to
        the same length, so that a large sky counts no more than a small flower.
        """
        sums = (masses @ powers.T).astype(np.float64)
        first, second, mass = np.split(sums, [len(self.axes), -1], axis=1)
        shift = (first - mass * self.means) / np.sqrt(self.variances)
        scatter = second - 2 * self.means * first + mass * self.means**2
        spread = (scatter / self.variances - mass) / np.sqrt(2)
        gradient = np.hstack([shift, spread]) / (mass.sum() * np.sqrt(self.priors)[:, None])
        rooted = np.sign(gradient) * np.abs(gradient) ** _POWER
        rooted /= np.linalg.norm(rooted, axis=1, keepdims=True) + _FAINT
        return np.asarray(np.rint(_LEVELS * rooted).clip(-127, 127), np.int8)

    @functools.cached_property
    def _polynomial(self) -> Array:
        slopes = self.means / self.variances
        constant = np.log(self.priors) - (self.means * slopes + np.log(self.variances)).sum(1) / 2
        return np.column_stack([slopes, -0.5 / self.variances, constant]).astype(np.float32)


def encode_vocabularies(vocabularies: Mapping[str, Vocabulary]) -> bytes:
    """The content of a vocabulary file."""
    arrays = {
        f"{kind}.{name}": array
        for kind, vocabulary in vocabularies.items()
        for name, array in dataclasses.asdict(vocabulary).items()
    }
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def decode_vocabulary(content: bytes, kind: str) -> Vocabulary:
    """One kind of patch's vocabulary, from the content of a vocabulary file."""
    with np.load(io.BytesIO(content)) as arrays:
        return Vocabulary(*(arrays[f"{kind}.{f.name}"] for f in dataclasses.fields(Vocabulary)))


@functools.cache
def shipped_vocabulary(kind: str) -> Vocabulary:
    """The vocabulary that comes with the package."""
    return decode_vocabulary(_shipped_file(), kind)


@functools.cache
def shipped_digest() -> str:
    """Changes with the shipped file, so that a refit never meets features made before it."""
    return hashlib.sha256(_shipped_file()).hexdigest()[:12]


@functools.cache
def _shipped_file() -> bytes:
    return resources.files("cbir_data").joinpath(FILE_NAME).read_bytes()
