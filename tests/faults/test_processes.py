"""Indexing that is killed, or shares its cache."""

import random
import subprocess
import time

import pytest

import cbir
from tests.pictures import CBIR, all_features, write_folder

COUNT = 160


@pytest.fixture(scope="module")
def clean(tmp_path_factory, seven):
    root = write_folder(tmp_path_factory.mktemp("pictures"), COUNT, (192, 128))
    return root, all_features(cbir.Index(root).build(seven), seven)


def start_indexing(root):
    return subprocess.Popen(
        [*CBIR, "index", root], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_indexing_killed_at_random_moments_resumes(clean, seven, tmp_path, monkeypatch):
    root, expected = clean
    monkeypatch.setenv("CBIR_CACHE_DIR", str(tmp_path / "whole"))
    with start_indexing(root) as process:
        assert "Indexing" in process.stderr.readline()
        start = time.monotonic()
        process.stdout.readline()
        duration = time.monotonic() - start
    moments = random.Random(0)
    left_to_do = []
    for attempt in range(20):
        monkeypatch.setenv("CBIR_CACHE_DIR", str(tmp_path / str(attempt)))
        with start_indexing(root) as process:
            assert "Indexing" in process.stderr.readline()
            time.sleep(duration * (attempt + moments.random()) / 20)
            process.kill()
        resumed = cbir.Index(root)
        assert all_features(resumed.build(seven), seven) == expected
        assert resumed.store.problem is None
        left_to_do.append(resumed.decoded)
    assert any(0 < left < COUNT for left in left_to_do), left_to_do


def test_three_processes_fill_one_cache_at_once(clean, seven, fresh_folders):
    root, expected = clean
    with start_indexing(root) as first, start_indexing(root) as second:
        assert "Indexing" in first.stderr.readline()
        assert all_features(cbir.Index(root).build(seven), seven) == expected
        for process in (first, second):
            output, errors = process.communicate(timeout=600)
            assert process.returncode == 0, errors
            assert output.startswith(f"{COUNT} images")
    afterwards = cbir.Index(root)
    assert all_features(afterwards.build(seven), seven) == expected
    assert afterwards.decoded == 0
