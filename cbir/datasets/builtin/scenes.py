"""The pictures of the ``teaching`` collection: a backdrop, with copies of a subject on it."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from cbir.alterations import alter
from cbir.arrays import Pixels
from cbir.datasets.builtin.backdrops import BACKDROPS, HORIZON, QUAY
from cbir.datasets.builtin.canvas import HEIGHT, WIDTH, Canvas
from cbir.datasets.builtin.subjects import AFLOAT, SUBJECTS

_TRIES = 120


@dataclass(frozen=True)
class Scene:
    """Everything that decides a generated picture."""

    seed: str
    backdrop: str
    subject: str = ""
    size: float = 0.5
    """Of a single subject, as a share of the picture's height."""
    copies: int = 1
    """Copies shrink, so that together they cover what one would."""
    tilt: float = 0
    """The largest turn of a copy, in degrees."""
    change: str = ""

    def paint(self) -> Pixels:
        """The picture."""
        canvas = Canvas.blank()
        BACKDROPS[self.backdrop](canvas, Random(self.seed))
        if self.subject:
            for place, side, degrees in self.placements():
                SUBJECTS[self.subject](canvas.at(place, side, degrees))
        return alter(canvas.pixels(), self.change)

    def placements(self) -> list[tuple[complex, float, float]]:
        """Each copy's centre, side and turn."""
        random = Random(f"{self.seed}/{self.subject}")
        side = self.size * HEIGHT / math.sqrt(self.copies)
        margin = side / 2 + 6
        top, bottom = margin, HEIGHT - margin
        if self.subject in AFLOAT:
            top = max(top, (QUAY + 20 if self.backdrop == "city" else HORIZON + 60) - side / 2)
        elif self.subject == "balloon":
            bottom = max(top, HORIZON + 20 - side / 2)
        centers = np.empty(0, np.complex128)
        for _ in range(self.copies):
            # Of several random places, the one furthest from the copies so far (Mitchell).
            tries = np.array(
                [
                    complex(random.uniform(margin, WIDTH - margin), random.uniform(top, bottom))
                    for _ in range(_TRIES)
                ]
            )
            if self.copies > 1 and not centers.size:
                room = np.abs(tries - tries.mean())
            else:
                room = np.abs(tries[:, None] - centers).min(axis=1, initial=WIDTH)
            centers = np.append(centers, tries[room.argmax()])
        return [(place, side, random.uniform(-self.tilt, self.tilt)) for place in centers.tolist()]
