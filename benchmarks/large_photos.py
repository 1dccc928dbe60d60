"""Indexing 12-megapixel JPEGs for the seven, against merely decoding them in full."""

import io
import os
import random
import tempfile
import time
from pathlib import Path

from PIL import Image

import cbir
from benchmarks.timing import best_time, corel_files, decode_time

PHOTOS = 24
SIZES = [(4032, 3024), (4000, 3000)]
FILE_BYTES = 3_000_000
TILE = (576, 384)
TARGET = 2


def large_photo(seed: int) -> Image.Image:
    """A mosaic of real photos, so that its detail costs a decoder what a camera's does."""
    choose, files = random.Random(seed).choice, corel_files()
    photo = Image.new("RGB", SIZES[seed % len(SIZES)])
    for top in range(0, photo.height, TILE[1]):
        for left in range(0, photo.width, TILE[0]):
            photo.paste(Image.open(choose(files)).resize(TILE), (left, top))
    return photo


def quality_for_size(photo: Image.Image) -> int:
    def excess(quality: int) -> int:
        photo.save(buffer := io.BytesIO(), "JPEG", quality=quality)
        return abs(buffer.tell() - FILE_BYTES)

    return min(range(80, 98), key=excess)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CBIR_CACHE_DIR"] = str(Path(scratch, "cache"))
        (folder := Path(scratch, "photos")).mkdir()
        files = [folder / f"{seed}.jpg" for seed in range(PHOTOS)]
        quality = quality_for_size(large_photo(0))
        for seed, file in enumerate(files):
            large_photo(seed).save(file, quality=quality)
        index = cbir.Index(folder, workers=1)

        def index_afresh() -> None:
            index.clear_cache()
            index.build(cbir.SEVEN)

        def load_only() -> None:
            for file in files:
                Image.open(file).load()

        index_afresh()  # compiles
        indexing = best_time(index_afresh, clock=time.process_time) / PHOTOS
        assert index.decoded == 4 * PHOTOS
        decoding = decode_time(files)
        loading = best_time(load_only, clock=time.process_time) / PHOTOS
        megabytes = sum(file.stat().st_size for file in files) / PHOTOS / 1e6
    print(f"{PHOTOS} JPEGs of 12 megapixels and {megabytes:.1f} MB; processor time for each:")
    print(f"  indexing for the seven       {indexing * 1e3:6.1f} ms")
    ratio = f"indexing is {decoding / indexing:.2f}x faster (target {TARGET}x)"
    print(f"  a full decode to an array    {decoding * 1e3:6.1f} ms  {ratio}")
    print(f"  the decoder alone, no array  {loading * 1e3:6.1f} ms  {loading / indexing:.2f}x")


if __name__ == "__main__":
    main()
