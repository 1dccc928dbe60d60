"""The methods of the paper, and the figures that it gives for them."""

from cbir.methods import registry
from cbir.methods.base import Method, Ranker

GRIDS: dict[int, Method] = {side: registry.method("wdsch", blocks=side) for side in (4, 8, 12)}
WDSCH = GRIDS[12]
AS_PRINTED: Method = registry.method("wdsch:as_printed")
RIVALS: tuple[Method, ...] = (registry.method("dseh"), registry.method("ccsh"))
METHODS = (*reversed(GRIDS.values()), AS_PRINTED, *RIVALS)

NAMES: dict[Ranker, str] = {
    **{method: f"WDSCH {side} × {side}" for side, method in reversed(GRIDS.items())},
    AS_PRINTED: "WDSCH as printed",
    **{method: method.name.upper() for method in RIVALS},
}

# Tables 1 to 3: ARP in per cent at 12 × 12, on datasets I, II and III.
PUBLISHED_ARP = {
    "people": (88, 92, 86),
    "beach": (76, 84, 80),
    "buildings": (88, 92, 90),
    "buses": (88, 90, 88),
    "dinosaurs": (92, 96, 94),
    "elephants": (90, 92, 92),
    "flowers": (86, 90, 90),
    "horses": (88, 88, 86),
    "mountains": (80, 84, 84),
    "food": (80, 82, 82),
}
# Table 4: ARR and ARP in per cent, and seconds.
PUBLISHED_OVERALL: dict[Ranker, tuple[float, float, float]] = {
    GRIDS[12]: (20.9, 87.3, 13.2),
    GRIDS[8]: (20.1, 84.5, 11.5),
    GRIDS[4]: (19.4, 81.2, 9.9),
    RIVALS[0]: (18.2, 76.8, 20.8),
    RIVALS[1]: (17.9, 74.3, 15.6),
}
