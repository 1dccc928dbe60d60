"""Installed outside the checkout, from a wheel and from a git URL."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
INSTALLED_AS = {"cbir": "cbir", "dashboard": "cbir_dashboard", "data": "cbir_data"}
OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index", "--quiet")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_is_whole_and_runs(route, tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    pip, site = (sys.executable, "-m", "pip"), tmp_path / "site"
    source = f"git+{ROOT.as_uri()}"
    if route == "wheel":
        run(*pip, "wheel", *OFFLINE, "--wheel-dir", tmp_path, source)
        (source,) = tmp_path.glob("*.whl")
    run(*pip, "install", *OFFLINE, "--target", site, source)

    tracked = run("git", "ls-tree", "-r", "--name-only", "HEAD", *INSTALLED_AS, cwd=ROOT).split()
    installed = [Path(INSTALLED_AS[path.parts[0]], *path.parts[1:]) for path in map(Path, tracked)]
    assert len(installed) > 100
    assert [path for path in installed if not (site / path).is_file()] == []

    outside = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    where = "import cbir_dashboard; print(cbir_dashboard.__file__)"
    assert run(sys.executable, "-c", where, **outside).startswith(str(site))
    search = ("search", "teaching", "balloon/balloon-01.jpg", "-m", "color_layout")
    assert len(run(site / "bin/cbir", *search, **outside).splitlines()) == 21
