import os
import subprocess
import sys
from dataclasses import replace
from importlib import metadata

import numpy as np
import pytest

from cbir.datasets.builtin import BUILT_IN, build_collection, building, credits, shots
from cbir.datasets.builtin.recipes import recipe
from cbir.errors import Cancelled, CbirError
from cbir.folders import cache_folder

# Builds a few pictures of each kind in another process, and dies at the n-th rename if asked.
BUILD_A_SAMPLE = """
import dataclasses, os, pathlib, sys
from cbir.datasets.builtin import building
whole = building.recipe(sys.argv[1])
sample = dataclasses.replace(whole, pictures=dict(list(whole.pictures.items())[::19]))
building.recipe = lambda name: sample
renames, rename = iter(range(int(sys.argv[2]))), pathlib.Path.replace
pathlib.Path.replace = lambda *both: os._exit(9) if next(renames, None) is None else rename(*both)
building.build_collection(sys.argv[1])
"""


def sample(name):
    return replace(recipe(name), pictures=dict(list(recipe(name).pictures.items())[::19]))


@pytest.fixture
def small(fresh_folders, monkeypatch):
    monkeypatch.setattr(building, "recipe", sample)


def contents(root):
    files = (file for file in root.rglob("*") if file.is_file())
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in files}


def start(name, folder, renames=999):
    command = [sys.executable, "-c", BUILD_A_SAMPLE, name, str(renames)]
    return subprocess.Popen(command, env=os.environ | {"CBIR_CACHE_DIR": str(folder)})


@pytest.mark.parametrize("name", BUILT_IN)
def test_two_processes_at_once_build_what_one_does(name, small, tmp_path):
    processes = [start(name, tmp_path), start(name, tmp_path)]
    assert [process.wait(120) for process in processes] == [0, 0]
    assert contents(build_collection(name)).keys() == sample(name).pictures.keys()
    assert contents(tmp_path / "collections") == contents(cache_folder() / "collections")


def test_a_killed_build_is_finished_by_the_next(small, tmp_path, monkeypatch):
    expected = contents(build_collection("teaching"))
    assert start("teaching", tmp_path, renames=3).wait(120) == 9
    assert len(list(tmp_path.rglob("*.jpg"))) == 3
    monkeypatch.setenv("CBIR_CACHE_DIR", str(tmp_path))
    assert contents(build_collection("teaching")) == expected


def test_only_deleted_and_damaged_pictures_are_painted_again(small):
    root = build_collection("teaching")
    expected = contents(root)
    deleted, cut, *others = (root / path for path in expected)
    times = [file.stat().st_mtime_ns for file in others]
    deleted.unlink()
    cut.write_bytes(cut.read_bytes()[:900])
    reports = []
    assert (
        contents(build_collection("teaching", lambda *report: reports.append(report))) == expected
    )
    assert [report[1:] for report in reports] == [(0, 2), (1, 2)]
    assert [file.stat().st_mtime_ns for file in others] == times


def test_a_cancelled_build_keeps_its_work(small):
    def stop_at_four(stage, done, total):
        if done == 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        build_collection("teaching", stop_at_four)
    assert len(contents(cache_folder() / "collections")) == 4


def test_an_unwritable_cache_folder_is_done_without(small, tmp_path, monkeypatch):
    expected = contents(build_collection("teaching"))
    # A folder below a file cannot be made even by root, whom permissions do not stop.
    (tmp_path / "file").touch()
    monkeypatch.setenv("CBIR_CACHE_DIR", str(tmp_path / "file" / "cache"))
    root = build_collection("teaching")
    assert contents(root) == expected
    assert build_collection("teaching") == root


def test_a_full_disk_is_named_and_leaves_no_draft(small, monkeypatch):
    def fill_up(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fill_up)
    with pytest.raises(CbirError, match=r"No space left.*CBIR_CACHE_DIR"):
        build_collection("photos")
    assert not contents(cache_folder())


def test_another_recipe_gets_another_folder():
    assert sample("photos").version != recipe("photos").version


def test_every_photo_lies_inside_the_scikit_image_wheel_and_is_credited():
    shipped = {file.as_posix() for file in metadata.files("scikit-image")}
    credited = " ".join(credits("photos")).lower()
    for path, settings in recipe("photos").pictures.items():
        assert f"skimage/data/{settings['view']['file']}" in shipped
        assert path.split("/")[0] in credited


def test_a_missing_photo_is_named():
    with pytest.raises(CbirError, match=r"gone\.png.*Reinstall"):
        shots.Shot("seed", {"file": "gone.png", "x": 0, "y": 0, "width": 9}).paint()


@pytest.mark.parametrize("path", ["poppy/poppy-01.jpg", "fish/fish-02.jpg"])
def test_copies_of_a_subject_cover_what_one_does(path):
    scene = recipe("teaching").picture(path)
    warm = [
        np.mean(replace(scene, copies=copies).paint()[..., 0] > 150) for copies in (1, 4, 16, 48)
    ]
    assert warm == pytest.approx([warm[0]] * 4, rel=0.12)
