"""Labelled folders of any size: distinct seeded crops and variations of the real photos.

``python -m benchmarks.collections 100000`` makes one (about 2.5 GB) and prints its path. They are
kept under ``CBIR_BENCHMARK_DIR``, by default in the system's temporary folder.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import real_data

SIZE = (384, 256)


def benchmark_folder() -> Path:
    default = Path(tempfile.gettempdir(), "cbir-benchmarks")
    return Path(os.environ.get("CBIR_BENCHMARK_DIR") or default)


def generated_collection(count: int) -> Path:
    """A folder of ``count`` JPEGs, each in the class of the photo that it was cut from."""
    root = benchmark_folder() / f"generated{count}"
    finished = root.with_suffix(".finished")
    if not finished.exists():
        sets = (real_data() / name for name in ("corel900", "flowers500"))
        photos = sorted(file for folder in sets for file in folder.glob("*/*.jpg"))
        shuffled = np.random.default_rng(0).permutation(len(photos))

        def write(position: int) -> None:
            _write_variations(photos[shuffled[position]], range(position, count, len(photos)), root)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(write, range(min(count, len(photos)))))
        finished.touch()
    return root


def _write_variations(photo: Path, seeds: range, root: Path) -> None:
    source = Image.open(photo).convert("RGB")
    (root / photo.parent.name).mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        _variation(source, seed).save(root / photo.parent.name / f"{seed:06}.jpg", quality=85)


def _variation(source: Image.Image, seed: int) -> Image.Image:
    random = np.random.default_rng(seed)
    whole = np.array(source.size)
    kept = whole * random.uniform(0.55, 0.95)
    corner = (whole - kept) * random.random(2)
    size = SIZE if source.width >= source.height else SIZE[::-1]
    image = source.resize(size, Image.Resampling.BILINEAR, (*corner, *(corner + kept)))
    if random.random() < 0.5:
        image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    gains = random.uniform(0.8, 1.2) * random.uniform(0.94, 1.06, 3)
    return image.point(np.outer(gains, np.arange(256)).clip(0, 255).astype(int).ravel().tolist())


if __name__ == "__main__":
    print(generated_collection(int(sys.argv[1])))
