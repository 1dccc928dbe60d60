"""Small folders of distinct pictures, and the real command."""

import subprocess
import sys

import numpy as np
from PIL import Image

CBIR = [sys.executable, "-m", "cbir"]


def blotches(seed, size=(96, 64)):
    """Smooth random colours; pictures of equal ``seed % 3`` lean to the same channel."""
    coarse = np.random.default_rng(seed).integers(0, 156, (4, 6, 3))
    coarse[..., seed % 3] += 100
    return Image.fromarray(coarse.astype(np.uint8)).resize(size, Image.Resampling.BICUBIC)


def write_folder(root, count=12, size=(96, 64)):
    """``count`` PNGs named like ``red/003.png``."""
    for seed in range(count):
        file = root / ("red", "green", "blue")[seed % 3] / f"{seed:03}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        blotches(seed, size).save(file, compress_level=1)
    return root


def run_cbir(*arguments, prefix=(), **options):
    command = [*prefix, *CBIR, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)


def all_features(collection, methods):
    """Every feature's bytes, by method and path."""
    galleries = {method.spec: collection.gallery(method) for method in methods}
    return {
        (spec, path): gallery[image].tobytes()
        for spec, gallery in galleries.items()
        for path, image in collection.numbers.items()
    }
