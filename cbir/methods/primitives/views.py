"""What the primitives of a picture look like, and which of them two pictures pair."""

import numpy as np

from cbir.arrays import Array, Pixels
from cbir.methods.block_moments import MOMENT_NAMES
from cbir.methods.color_spaces import hsv_to_rgb, yiq_to_rgb
from cbir.methods.color_views import color_names, colored_terms, valid_focus
from cbir.methods.panels import (
    Explanation,
    HeatMap,
    Matches,
    Overlay,
    Panel,
    Picture,
    Points3D,
    Swatches,
)
from cbir.methods.primitives.clustering import Clustering
from cbir.methods.primitives.matching import nearest

_GOLDEN_ANGLE = 137.508  # degrees; however many hues there are, they stay apart
_REBUILT_SIDE = 240
_GRAIN = 3  # pixels


class View:
    """A picture with its primitives, as they are drawn."""

    def __init__(self, pixels: Pixels, clustering: Clustering) -> None:
        self.pixels, self.clustering = pixels, clustering
        self.feature, self.grid = clustering.feature, clustering.grid
        self.sizes = self.feature[:, -1].astype(int)
        # From the blocks, since a channel of weight 0 leaves no trace in the feature.
        self.moments = np.zeros((len(self.sizes), *clustering.moments.shape[1:]))
        np.add.at(self.moments, self.grid.ravel(), clustering.moments)
        self.moments /= self.sizes[:, None, None]
        self.colors = yiq_to_rgb(self.moments[:, :, 0])
        names = zip(color_names(self.colors), self.sizes, strict=True)
        self.labels = [f"{name}, {_counted(size, 'block')}" for name, size in names]

    def painted(self, moments: Array, grain: bool = False) -> Pixels:
        """Each block in the mean colour of its row of ``moments``; ``grain`` adds the deviation."""
        sides = np.array(self.pixels.shape[:2])
        scaled = np.maximum(sides * _REBUILT_SIDE // sides.max(), len(self.grid))
        rows, columns = (np.arange(side) * len(self.grid) // side for side in scaled)
        owners = self.grid[np.ix_(rows, columns)]
        if not grain or moments.shape[2] == 1:
            return np.asarray(yiq_to_rgb(moments[:, :, 0])[owners])
        noise = np.random.default_rng(0).standard_normal((*(scaled // _GRAIN + 1), 3))
        noise = noise.repeat(_GRAIN, 0).repeat(_GRAIN, 1)[: scaled[0], : scaled[1]]
        return yiq_to_rgb(moments[owners, :, 0] + noise * moments[owners, :, 1])

    def overlay(self, title: str) -> Overlay:
        return Overlay(
            title=title,
            pixels=self.pixels,
            regions=self.grid,
            colors=self.colors,
            labels=self.labels,
        )

    def moment_table(self, primitive: int) -> str:
        """The primitive's moments as search uses them."""
        weights = zip(self.clustering.weights, "YIQ", strict=True)
        heads = [name if weight == 1 else f"{weight:g} {name}" for weight, name in weights]
        by_order = self.feature[primitive, :-1].reshape(3, -1).T
        lines = [("", heads)] + [
            (name, [f"{value:z.1f}".replace("-", "−") for value in row])
            for name, row in zip(MOMENT_NAMES, by_order, strict=False)
        ]
        return "\n".join(f"{name:10}" + "".join(f"{c:>8}" for c in cells) for name, cells in lines)


def primitive_panels(view: View, focus: int | None) -> list[Panel]:
    """The blocks by cluster, the picture rebuilt, the primitives, and the blocks in YIQ."""
    count, blocks = len(view.sizes), view.grid.size
    focus = valid_focus(focus, count)
    numbers = np.arange(count)
    tints = np.column_stack([numbers * _GOLDEN_ANGLE, 0.8 - numbers % 3 / 6, 1 - numbers % 2 / 5])
    block_means = view.clustering.moments[:, :, 0]
    return [
        Overlay(
            title=f"{_counted(blocks, 'block')} in {_counted(count, 'cluster')}",
            caption="Blocks of one tint have like moments. Raise the radius and clusters merge.",
            pixels=view.pixels,
            regions=view.grid,
            colors=hsv_to_rgb(tints),
            labels=view.labels,
            pickable=True,
            focus=focus,
        ),
        Overlay(
            title="Rebuilt from its primitives",
            caption="Each block takes the mean colour of its primitive.",
            pixels=view.painted(view.moments),
            regions=view.grid,
            labels=view.labels,
            pickable=True,
            focus=focus,
        ),
        Picture(
            title="With their deviations as grain",
            caption="Higher moments tell a busy block from a smooth one of the same colour.",
            pixels=view.painted(view.moments, grain=True),
        ),
        Swatches(
            title="The primitives, sized by their blocks",
            caption="Search keeps only these, not where they lie. Choose one to light its blocks.",
            colors=view.colors,
            sizes=view.sizes,
            labels=view.labels,
            details=[view.moment_table(primitive) for primitive in range(count)],
            pickable=True,
            focus=focus,
            span=8,
            feature=view.feature,
        ),
        Points3D(
            title="The blocks' mean colours in YIQ",
            caption=f"Clustering sees all {view.feature.shape[1] - 1} moments; these are three.",
            points=block_means[:, [1, 2, 0]],
            colors=yiq_to_rgb(block_means),
            axes=("I", "Q", "Y"),
            groups=view.grid.ravel(),
            focus=focus,
        ),
    ]


def explanation(query: View, match: View, distance: float, symmetric: bool) -> Explanation:
    """Which primitive found which, and what each pair costs."""
    partners, costs = nearest(query.feature, match.feature)
    back_partners, back_costs = nearest(match.feature, query.feature)
    pairs = np.column_stack([np.arange(len(costs)), partners])
    labels, values, colors = query.labels, costs, query.colors
    facts = {"distance in the other direction": float(back_costs.sum())}
    if symmetric:
        pairs = np.vstack([pairs, np.column_stack([back_partners, np.arange(len(back_costs))])])
        labels = [f"query: {x}" for x in query.labels] + [f"match: {x}" for x in match.labels]
        values, colors = np.append(costs, back_costs) / 2, np.vstack([colors, match.colors])
        facts = {"query to match": float(costs.sum()), "match to query": float(back_costs.sum())}
    panels = [
        Matches(
            title="Which region matched which",
            caption="Each primitive finds its nearest in the other picture, wherever that lies, "
            "and costs their distance times its own blocks.",
            query=query.overlay("Query"),
            match=match.overlay("Match"),
            pairs=pairs,
            costs=values,
        ),
        Picture(title="The query in its own primitives", pixels=query.painted(query.moments)),
        Picture(
            title="The query in the match's",
            caption="Each block shows the primitive of the match that it found.",
            pixels=query.painted(match.moments[partners]),
        ),
        HeatMap(
            title="What each block of the query costs",
            caption="Bright blocks found nothing like them in the match.",
            values=(costs / query.sizes)[query.grid] / (2 if symmetric else 1),
        ),
    ]
    terms = colored_terms(labels, values, colors)
    return Explanation(distance=distance, terms=terms, panels=panels, facts=facts)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * int(count != 1)
