"""From a picture's patches to its Fisher vector, with every stage kept."""

from dataclasses import dataclass

import numpy as np

from cbir.arrays import Array, Pixels, as_pixels
from cbir.methods.dct_fisher.patches import Patches, patches_of
from cbir.methods.dct_fisher.vocabulary import Vocabulary, shipped_vocabulary


@dataclass(frozen=True, eq=False)
class Encoding:
    """What search uses (``vector``) and what the views draw."""

    pixels: Pixels
    patches: Patches
    vocabulary: Vocabulary
    masses: Array
    """Shape (words, patches): each patch's weight, divided among the words."""
    vector: Array
    """Shape (words, numbers a word), int8."""


def encode(pixels: Pixels, kind: str, center_bias: float) -> Encoding:
    """A patch at distance r from the centre, in picture sides, weighs exp(−bias · r²)."""
    pixels = as_pixels(pixels)
    patches, vocabulary = patches_of(pixels, kind), shipped_vocabulary(kind)
    powers = vocabulary.powers(patches.descriptors)
    masses = vocabulary.shares(powers)
    masses *= np.exp(-center_bias * np.square(patches.centers - 0.5).sum(axis=0))
    return Encoding(pixels, patches, vocabulary, masses, vocabulary.fisher_vector(powers, masses))
