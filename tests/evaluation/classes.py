import numpy as np
from PIL import Image


def write_overlapping_classes(root, sizes):
    """Small pictures whose colours tell their classes apart, but not always. "" has no label."""
    random = np.random.default_rng(5)
    for number, (name, size) in enumerate(sizes.items()):
        (root / name).mkdir(parents=True, exist_ok=True)
        for count in range(size):
            color = random.normal((70 + 20 * number, 160 - 15 * number, 120), 25)
            cells = (color + random.normal(0, 25, (4, 6, 3))).clip(0, 255).astype(np.uint8)
            picture = Image.fromarray(cells).resize((48, 32), Image.Resampling.BICUBIC)
            picture.save(root / name / f"photo {count}%20.png")
    return root
