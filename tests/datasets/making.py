"""Small folders and archives of pictures."""

import io
import subprocess
import sys
import tarfile
import textwrap
import zipfile
import zlib

import numpy as np
from PIL import Image


def picture(seed=0, format="JPEG", size=(48, 32)):
    """The bytes of a smooth picture, different for each seed or name."""
    random = np.random.default_rng(zlib.crc32(ascii(seed).encode()))
    corners = Image.fromarray(random.integers(0, 256, (2, 3, 3), np.uint8))
    return encoded(corners.resize(size, Image.Resampling.BICUBIC), format)


def encoded(image, format, **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def contents(files):
    """``files`` is a mapping of names to bytes, or names that each get a picture."""
    return files if isinstance(files, dict) else {name: picture(name) for name in files}


def make_folder(root, files):
    for name, content in contents(files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def make_archive(path, files):
    """A zip or tar, by the ending of ``path``."""
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in contents(files).items():
                archive.writestr(name, content)
        return path
    compression = {".tgz": "gz", ".gz": "gz", ".bz2": "bz2", ".xz": "xz"}.get(path.suffix, "")
    with tarfile.open(path, f"w:{compression}") as archive:
        for name, content in contents(files).items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return path


def snapshot(root):
    """Everything that could show that a folder was touched."""
    return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in root.rglob("*")}


def outcome_under_caps(statement, megabytes=200, seconds=15):
    """Run ``statement`` with that much more memory and processor time; its refusal, if any."""
    script = f"""
        import resource
        from pathlib import Path
        from cbir import CbirError, load_image
        from cbir.datasets import open_dataset, walk
        from cbir.datasets.tables import read_table

        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + {megabytes} * 10**6,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, ({seconds},) * 2)
        try:
            {statement}
        except CbirError as error:
            print(error)
    """
    run = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], capture_output=True)
    assert (run.returncode, run.stderr.decode()) == (0, "")
    return run.stdout.decode().strip()
