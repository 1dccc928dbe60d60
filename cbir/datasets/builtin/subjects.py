"""The objects of the generated scenes. Each is about one unit across, around the origin."""

from collections.abc import Callable

import numpy as np

from cbir.datasets.builtin.canvas import Canvas, mix, rounded

CREAM, RED, NAVY, GOLD = "#fff6e5", "#e63946", "#1d3557", "#ffc233"


def balloon(canvas: Canvas) -> None:
    angle = np.linspace(0, 0.68 * np.pi, 28)
    dome = 0.38 * np.sin(angle) - 1j * (0.38 * np.cos(angle) + 0.12)
    edge = np.concatenate([dome, [0.24 + 0.175j, 0.15 + 0.26j, 0.075 + 0.33j]])
    for side in (-1, 1):
        canvas.line([side * 0.07 + 0.33j, side * 0.045 + 0.43j], 0.007, "#4a2c1a")
    seams = [edge.real * share + 1j * edge.imag for share in np.sin(np.linspace(-1.57, 1.57, 10))]
    for gore, color in enumerate([NAVY, RED, GOLD, CREAM, RED, CREAM, GOLD, RED, NAVY]):
        canvas.shape([*seams[gore], *seams[gore + 1][::-1]], color)
    canvas.shape([*seams[-1], *seams[-4][::-1]], "#1d153028")
    canvas.box(-0.078 + 0.32j, 0.156 + 0.025j, NAVY)
    canvas.shape([-0.055 + 0.42j, 0.055 + 0.42j, 0.045 + 0.5j, -0.045 + 0.5j], "#9c5f2d")
    canvas.box(-0.06 + 0.415j, 0.12 + 0.018j, "#5e3719")


def sailboat(canvas: Canvas) -> None:
    canvas.oval(0.47j, 0.48, "#ffffff55", 0.025)
    main = [-0.02 - 0.47j] * 3 + [-0.3 - 0.1j] + [-0.4 + 0.27j] * 3 + [-0.02 + 0.27j] * 3
    jib = [0.02 - 0.4j] * 3 + [0.36 - 0.12j] + [0.42 + 0.27j] * 3 + [0.2 + 0.22j]
    canvas.shape(rounded(main), [CREAM, "#f3dfc1"])
    canvas.shape(rounded([*jib, *[0.04 + 0.27j] * 3, 0.11 - 0.05j]), ["#ff6b57", RED])
    canvas.shape([-0.02 + 0.08j, -0.345 + 0.08j, -0.367 + 0.15j, -0.02 + 0.15j], RED)
    canvas.line([-0.52j, 0.33j], 0.016, "#4a2c1a")
    canvas.shape([-0.52j, -0.13 - 0.49j, -0.45j], GOLD)
    hull = [-0.43 + 0.32j] * 3 + [0.48 + 0.3j] * 3 + [0.34 + 0.47j, 0.2 + 0.47j, -0.38 + 0.47j]
    canvas.shape(rounded(hull), NAVY)
    canvas.line([-0.42 + 0.35j, 0.44 + 0.335j], 0.016, CREAM)


def lighthouse(canvas: Canvas) -> None:
    lamp = -0.36j
    for side in (-1, 1):
        canvas.shape([lamp, lamp + side * 3 - 0.42j, lamp + side * 3 + 0.22j], "#fff3b044")
    canvas.glow(lamp, 0.26, "#fff3b0")
    levels = np.linspace(-0.28, 0.38, 6)
    edge = 0.075 + (levels + 0.28) * 0.1 + 1j * levels
    for stripe in range(5):
        flank = edge[stripe : stripe + 2]
        canvas.shape([*flank, *-flank[::-1].conj()], CREAM if stripe % 2 else RED)
    canvas.shape([edge[0], edge[-1], 0.06 + 0.38j, 0.03 - 0.28j], "#1d153030")
    canvas.box(-0.055 - 0.41j, 0.11 + 0.11j, GOLD)
    for bar in (-0.055, -0.018, 0.018, 0.055):
        canvas.line([bar - 0.41j, bar - 0.3j], 0.008, NAVY)
    canvas.box(-0.105 - 0.305j, 0.21 + 0.028j, NAVY)
    canvas.shape([-0.085 - 0.405j, -0.5j, 0.085 - 0.405j], RED)
    for window in (-0.11j, 0.15j):
        canvas.box(window - 0.017, 0.034 + 0.055j, NAVY)
    rock = np.array([-0.46 + 0.5j, -0.33 + 0.4j, -0.17 + 0.35j, 0.15 + 0.35j, 0.3 + 0.42j])
    canvas.oval(0.5j, 0.54, "#ffffff66", 0.022)
    canvas.shape([*rock, 0.44 + 0.5j], ["#5c6378", "#2f3448"])
    canvas.shape([*rock[:3], -0.05 + 0.42j, -0.2 + 0.5j], "#ffffff22")


def butterfly(canvas: Canvas) -> None:
    ink = "#221a2e"
    fore = np.array([0, 0, 0.14 - 0.32j, 0.56 - 0.46j, 0.52 - 0.1j, 0.38 + 0.05j])
    hind = np.array([0, 0, 0.36 - 0.02j, 0.45 + 0.24j, 0.24 + 0.46j, 0.05 + 0.3j])
    for side in (-1, 1):
        for wing, color in ((hind, "#ffb020"), (fore, "#ff7a1a")):
            outline = rounded(side * wing.real + 1j * wing.imag)
            canvas.shape(outline, ink)
            canvas.shape(outline * 0.76 + 0.05 * outline.mean(), color)
            for tip in outline[20:36:5]:
                canvas.line([0, tip * 0.85], 0.009, ink)
            for spot in outline[18:37:3]:
                canvas.oval(spot * 0.905, 0.013, CREAM)
        canvas.line([-0.14j, side * 0.04 - 0.27j, side * 0.1 - 0.34j], 0.008, ink)
    canvas.oval(0.05j, 0.028, ink, 0.19)
    canvas.oval(-0.14j, 0.034, ink)


def poppy(canvas: Canvas) -> None:
    petal = rounded([0, 0.2 - 0.3j, 0.47 - 0.25j, 0.52, 0.47 + 0.25j, 0.2 + 0.3j])
    for size, start, color in ((1, 0, "#d41f2d"), (0.8, 45, "#f23d33"), (0.42, 0, "#b3132a")):
        for quarter in range(4):
            shade = mix(color, "#ff6a45", 0.18 * (quarter % 2))
            canvas.at(0, size, start + 90 * quarter).shape(petal, shade)
    canvas.oval(0, 0.15, "#2a1526")
    for stamen in np.exp(2j * np.pi * np.arange(12) / 12):
        canvas.oval(0.125 * stamen, 0.014, GOLD)
    canvas.oval(0, 0.06, "#9bbf5a")


def fish(canvas: Canvas) -> None:
    fin, body = "#ff8f1f", "#ffd23a"
    tail = [-0.2, -0.38 - 0.2j, -0.53 - 0.24j, -0.42, -0.53 + 0.24j, -0.38 + 0.2j]
    canvas.shape(rounded(tail), fin)
    canvas.shape(rounded([0.28 - 0.16j, 0.08 - 0.38j, -0.24 - 0.34j, -0.15 - 0.08j]), fin)
    canvas.shape(rounded([0.18 + 0.16j, -0.02 + 0.36j, -0.2 + 0.32j, -0.14 + 0.08j]), fin)
    back = np.array([-0.34 - 0.02j, -0.1 - 0.25j, 0.3 - 0.28j, 0.52 - 0.02j])
    canvas.shape(rounded([*back, *back[::-1].conj()]), body)
    for place, reach in ((0.17, 0.245), (-0.06, 0.215)):
        stripe = [-1j * reach] * 2 + [-0.08] + [1j * reach] * 2 + [0.07]
        canvas.shape(place + rounded(stripe), CREAM)
    canvas.shape(rounded([0.14 + 0.05j, 0.14 + 0.05j, -0.03 + 0.02j, 0.01 + 0.19j]), fin)
    canvas.oval(0.33 - 0.05j, 0.045, CREAM)
    canvas.oval(0.34 - 0.05j, 0.028, NAVY)


def cloud(canvas: Canvas, color: str = "#ffffff") -> None:
    for center, radius in ((-0.27 - 0.11j, 0.13), (-0.05 - 0.2j, 0.2), (0.2 - 0.14j, 0.15)):
        canvas.oval(center, radius, color)
    canvas.shape(rounded([-0.56 - 0.11j, 0.54 - 0.11j, 0.54 + 0.03j, -0.56 + 0.03j]), color)


def pine(canvas: Canvas, color: str) -> None:
    """Stands on the origin."""
    side = np.array(
        [-1j, 0.13 - 0.68j, 0.07 - 0.68j, 0.2 - 0.4j, 0.12 - 0.4j, 0.27 - 0.08j, 0.03 - 0.08j, 0.03]
    )
    canvas.shape([*side, *-side[::-1].conj()], color)


def tree(canvas: Canvas, color: str) -> None:
    """Stands on the origin."""
    canvas.box(-0.035 - 0.4j, 0.07 + 0.4j, "#4a3a22")
    canvas.oval(-0.62j, 0.33, color, 0.38)
    canvas.oval(-0.08 - 0.7j, 0.2, mix(color, "#d5f07a", 0.25), 0.24)


def cactus(canvas: Canvas, color: str) -> None:
    """Stands on the origin."""
    for limb in (
        [0, -0.95j],
        [-0.35j, 0.24 - 0.38j, 0.24 - 0.72j],
        [-0.5j, -0.22 - 0.53j, -0.22 - 0.8j],
    ):
        canvas.line(limb, 0.13, color)
        for joint in limb[1:]:
            canvas.oval(joint, 0.062, color)


SUBJECTS: dict[str, Callable[[Canvas], None]] = {
    draw.__name__: draw for draw in (balloon, sailboat, lighthouse, butterfly, poppy, fish)
}
AFLOAT = ("sailboat", "lighthouse")
"""The subjects whose foot belongs on the water."""
