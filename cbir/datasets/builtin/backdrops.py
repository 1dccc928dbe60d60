"""The landscapes of the generated scenes."""

from collections.abc import Callable
from random import Random

import numpy as np

from cbir.arrays import Array
from cbir.datasets.builtin.canvas import HEIGHT, WIDTH, Canvas, Paint, mix
from cbir.datasets.builtin.subjects import cactus, cloud, pine, tree

HORIZON = 155
QUAY = 238
# Two scenes share each pair of palettes, the other way up.
_FIRE = ("#e8506e", "#ff8f50", "#ffd27a")
_NIGHT = ("#221a52", "#3d2a78", "#6a3f96")
_BLUE = ("#2f8fe0", "#6cbcf2", "#c4e9fb")
_GREEN = ("#a9d860", "#6dbb4a", "#3c9747", "#1f7043")
_ACROSS = np.linspace(0, WIDTH, 161)


def sunset(canvas: Canvas, random: Random) -> None:
    horizon = HORIZON + random.uniform(-18, 18)
    sun = complex(random.uniform(80, 320), horizon - random.uniform(8, 55))
    canvas.band(0, horizon, _FIRE)
    canvas.glow(sun, 120, "#ffe9a8")
    canvas.oval(sun, random.uniform(20, 30), "#fff4cf")
    for _ in range(6):
        place = _anywhere(random, 15, horizon - 35)
        canvas.oval(place, random.uniform(35, 80), "#ffd9b055", random.uniform(2, 5))
    shore = np.abs(_ACROSS - sun.real).clip(60) - 60
    cliffs = horizon - shore * (0.2 + 0.07 * _wave(random, 3) + 0.02 * _wave(random, 11))
    _land(canvas, cliffs, "#8a4388")
    _water(canvas, random, horizon, _NIGHT[::-1], "#b06ab055")
    for depth in np.arange(3, 110, 5.5):
        place = complex(sun.real + random.uniform(-1, 1) * (4 + depth / 6), horizon + depth)
        canvas.oval(place, random.uniform(8, 30), mix(_FIRE[2], _FIRE[0], depth / 110), 1.2)
    _birds(canvas, random, _NIGHT[1])


def dunes(canvas: Canvas, random: Random) -> None:
    horizon = HORIZON + random.uniform(-25, 10)
    canvas.band(0, horizon + 30, _NIGHT)
    _stars(canvas, random, horizon)
    moon = complex(random.uniform(60, 340), random.uniform(40, 85))
    canvas.glow(moon, 60, "#9a78c8")
    canvas.oval(moon, random.uniform(14, 22), "#fff4cf")
    for layer in range(4):
        crest = horizon + layer * 33 + 13 * _wave(random, random.uniform(0.9, 1.8))
        lit = mix(_FIRE[2], _FIRE[1], layer / 4)
        _land(canvas, crest, [lit, mix(_FIRE[1], _FIRE[0], (layer + 2) / 5), _FIRE[0]], 95)
        if layer > 1:
            cactus(canvas.at(_on(crest, random) + 8j, random.uniform(16, 24) * layer), _NIGHT[1])


def hills(canvas: Canvas, random: Random) -> None:
    horizon = HORIZON + random.uniform(-20, 15)
    canvas.band(0, horizon + 30, _BLUE)
    _clouds(canvas, random, 3, horizon - 45)
    for layer in range(3):
        crest = horizon + layer * 44 + 16 * _wave(random, random.uniform(0.7, 1.4))
        _land(canvas, crest, _GREEN[layer : layer + 2], 90)
        for _ in range(4 - layer):
            tree(canvas.at(_on(crest, random) + 5j, 22 + 15 * layer), _GREEN[min(layer + 2, 3)])


def lake(canvas: Canvas, random: Random) -> None:
    horizon = HORIZON + random.uniform(-15, 15)
    canvas.band(0, horizon, ["#d3eb94", _GREEN[0]])
    for layer in range(3):
        crest = horizon * (0.2 + 0.33 * layer) + (20 - 6 * layer) * _wave(random, 1.1)
        color = mix(_GREEN[layer], _GREEN[layer + 1], 0.7)
        for _ in range(26):
            pine(
                canvas.at(_on(crest, random) + 5j, (22 + 11 * layer) * random.uniform(0.7, 1.2)),
                color,
            )
        _land(canvas, crest, [color, _GREEN[layer]], 80)
    _water(canvas, random, horizon, _BLUE[::-1], "#ffffff99")
    _land(
        canvas, horizon + 20 + 6 * _wave(random, 2) + 4 * _wave(random, 31), "#2f9a6044", to=horizon
    )


def sea(canvas: Canvas, random: Random) -> None:
    horizon = HORIZON + random.uniform(0, 30)
    canvas.band(0, horizon, _BLUE)
    _clouds(canvas, random, 3, horizon - 25)
    _water(canvas, random, horizon, ["#2bb5c9", "#0f6aa8"], "#ffffff66")
    _birds(canvas, random, "#ffffff")


def sky(canvas: Canvas, random: Random) -> None:
    canvas.band(0, HEIGHT, _BLUE)
    _clouds(canvas, random, 6, HEIGHT)


def mountains(canvas: Canvas, random: Random) -> None:
    mist, deep = "#d9f3ea", "#0c3b52"
    canvas.band(0, 200, ["#7cc7d0", mist, "#fdf3d8"])
    sun = complex(random.uniform(60, 340), random.uniform(40, 70))
    canvas.glow(sun, 80, "#fffbe8")
    canvas.oval(sun, 17, "#fffdf4")
    for layer in range(5):
        peaks = sum(
            np.arcsin(_wave(random, cycles * random.uniform(0.8, 1.2))) / cycles
            for cycles in (1.6, 4, 11)
        )
        crest = 108 + layer * 40 + (34 - 5 * layer) * np.asarray(peaks)
        color = mix("#86c5cf", deep, layer / 4)
        _land(canvas, crest, [color, mix(color, mist, 0.55 - 0.13 * layer)], 70)
    for _ in range(12):
        pine(canvas.at(_on(crest, random) + 6j, random.uniform(26, 52)), deep)


def city(canvas: Canvas, random: Random) -> None:
    canvas.band(0, QUAY, ["#35509e", "#9a7cc0", "#ffb9a0"])
    _stars(canvas, random, 70)
    canvas.oval(complex(random.uniform(50, 350), random.uniform(30, 60)), 13, "#fff4cf")
    _water(canvas, random, QUAY, ["#4a4a94", "#1c2450"], "#ffd27a99")
    for color, tallest, lit in (("#8570b0", 165, 0), ("#4d4a90", 135, 0.2), ("#232a5c", 95, 0.5)):
        left = random.uniform(-20, 0)
        while left < WIDTH:
            columns, tall = int(random.uniform(3, 6)), tallest * random.uniform(0.4, 1)
            roof = complex(left, QUAY - tall)
            canvas.box(roof, complex(8 * columns + 4, tall), color)
            if tall > 0.85 * tallest:
                canvas.box(roof + 4 * columns + 1 - 16j, 2 + 16j, color)
            for row, column in np.ndindex(int(tall / 11) - 1, columns):
                if random.random() < lit:
                    canvas.box(roof + complex(4 + 8 * column, 7 + 11 * row), 4 + 5j, "#ffd982")
            left += 8 * columns + random.uniform(4, 12)


def meadow(canvas: Canvas, random: Random) -> None:
    canvas.band(0, HEIGHT, _GREEN[1:])
    for _ in range(150):
        blade = canvas.at(
            _anywhere(random, 0, HEIGHT + 40), random.uniform(30, 60), random.uniform(-25, 25)
        )
        color = "#b8e36a40" if random.random() < 0.5 else "#14573540"
        blade.shape([-0.05, -0.04 - 0.5j, 0.12 - 1j, 0.05 - 0.5j, 0.04], color)


def reef(canvas: Canvas, random: Random) -> None:
    canvas.band(0, HEIGHT, ["#2fc1d8", "#1483bd", "#0d3f85"])
    source = complex(random.uniform(60, 340), -160)
    for _ in range(5):
        foot = _anywhere(random, HEIGHT, HEIGHT) * 1.3 - 60
        canvas.shape([source, foot, foot + random.uniform(25, 70)], "#ffffff12")
    floor = 282 + 8 * _wave(random, 1.5)
    rise = np.linspace(0, 1, 24)
    for _ in range(11):
        stem = 0.06 * np.sin(rise * 9 + random.uniform(0, 6)) - 1j * rise
        girth = 0.05 * (1 - rise**2)
        weed = canvas.at(_on(floor, random) + 6j, random.uniform(45, 110))
        weed.shape(
            [*(stem - girth), *(stem + girth)[::-1]], mix("#0b6b86", "#17a08f", random.random())
        )
    _land(canvas, floor, "#0a2d66")
    for _ in range(14):
        canvas.oval(_anywhere(random, 0, 240), random.uniform(1.5, 4), "#ffffff44")


def _anywhere(random: Random, top: float, bottom: float) -> complex:
    return complex(random.uniform(0, WIDTH), random.uniform(top, bottom))


def _on(crest: Array, random: Random) -> complex:
    place = int(random.uniform(0, len(crest)))
    return complex(_ACROSS[place], crest[place])


def _wave(random: Random, cycles: float) -> Array:
    return np.asarray(np.sin(2 * np.pi * (_ACROSS / WIDTH * cycles + random.random())))


def _land(
    canvas: Canvas, crest: Array, paint: Paint, depth: float = 100, to: float | None = None
) -> None:
    foot = min(HEIGHT, crest.max() + depth) if to is None else to
    canvas.shape([*(_ACROSS + 1j * crest), complex(WIDTH, foot), 1j * foot], paint)


def _water(canvas: Canvas, random: Random, horizon: float, paint: Paint, ripple: str) -> None:
    canvas.band(horizon, HEIGHT, paint)
    for _ in range(int(HEIGHT - horizon) // 4):
        place = _anywhere(random, horizon + 4, HEIGHT)
        nearness = 0.4 + (place.imag - horizon) / 120
        canvas.oval(place, random.uniform(8, 24) * nearness, ripple, 0.9 * nearness)


def _clouds(canvas: Canvas, random: Random, count: int, lowest: float) -> None:
    for number in range(count):
        place = complex((number + random.random()) * WIDTH / count, random.uniform(35, lowest))
        cloud(canvas.at(place, random.uniform(55, 105)), "#f7fcff")


def _stars(canvas: Canvas, random: Random, lowest: float) -> None:
    for _ in range(int(lowest / 3)):
        canvas.oval(_anywhere(random, 0, lowest), random.uniform(0.4, 1.2), "#fff4cfcc")


def _birds(canvas: Canvas, random: Random, color: str) -> None:
    flock = _anywhere(random, 25, 70)
    for _ in range(3):
        place = flock + complex(random.uniform(-35, 35), random.uniform(-16, 16))
        bird = canvas.at(place, random.uniform(5, 8), random.uniform(-15, 15))
        bird.line([-1 - 0.2j, -0.5 - 0.4j, 0, 0.5 - 0.4j, 1 - 0.2j], 0.18, color)


BACKDROPS: dict[str, Callable[[Canvas, Random], None]] = {
    draw.__name__: draw
    for draw in (sunset, dunes, hills, lake, sea, sky, mountains, city, meadow, reef)
}
