"""The methods as Shih and Chen set them."""

from cbir.methods import registry
from cbir.methods.base import Ranker

PRIMITIVES: Ranker = registry.method("primitives")
TEXTURE: tuple[Ranker, ...] = tuple(map(registry.method, ("water_filling", "wavelet_moments")))
FUZZY_REGIONS: Ranker = registry.method("fuzzy_regions")

# The paper compares scalable colour's 256 bins themselves, not their Haar transform.
SEVEN: tuple[Ranker, ...] = tuple(
    registry.method(f"{name}:bins" if name == "scalable_color" else name) for name in registry.SEVEN
)
COLOR: tuple[Ranker, ...] = (*SEVEN[:2], registry.method("color_set"), *SEVEN[2:])
TEN = (PRIMITIVES, *TEXTURE, *COLOR[1:])
"""In the order of Table 1."""

NAMES = {ranker: ranker.title for ranker in (*TEN, FUZZY_REGIONS)}
