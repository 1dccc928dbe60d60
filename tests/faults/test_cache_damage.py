"""Whatever happens to the cache, results equal a clean run's."""

import contextlib
import json
import os
import pickle
import resource
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from diskcache.core import MODE_PICKLE

import cbir
from cbir.folders import cache_folder
from tests.pictures import all_features, run_cbir, write_folder

SPECS = ("primitives", "correlogram")
METHOD_OPTIONS = [word for spec in SPECS for word in ("-m", spec)]


def features(root):
    methods = list(map(cbir.method, SPECS))
    return all_features(cbir.Index(root).build(methods), methods)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """A folder, its features, and the cache that a finished `cbir index` left."""
    root = write_folder(tmp_path_factory.mktemp("pictures"), 60)
    cache = tmp_path_factory.mktemp("cache")
    environment = {**os.environ, "CBIR_CACHE_DIR": str(cache)}
    assert run_cbir("index", root, *METHOD_OPTIONS, env=environment).returncode == 0
    return root, features(root), cache


@pytest.fixture
def store(clean, fresh_folders):
    shutil.copytree(clean[2], cache_folder(), dirs_exist_ok=True)
    return cache_folder() / "features"


def run_sql(store, statement, *values):
    with contextlib.closing(sqlite3.connect(store / "cache.db")) as database, database:
        assert database.execute(statement, values).rowcount != 0


def value_files(store):
    files = list(store.rglob("*.val"))
    assert files
    return files


def overwrite_database(store):
    for journal in store.glob("cache.db-*"):
        journal.unlink()
    (store / "cache.db").write_bytes(b"not a database " * 999)


def truncate_database(store):
    run_sql(store, "PRAGMA wal_checkpoint(TRUNCATE)")
    os.truncate(store / "cache.db", (store / "cache.db").stat().st_size // 2 + 17)


def scramble_database(store):
    run_sql(store, "PRAGMA wal_checkpoint(TRUNCATE)")
    content = np.fromfile(store / "cache.db", np.uint8)
    content[np.random.default_rng(0).integers(4096, len(content), 3000)] ^= 0x55
    content.tofile(store / "cache.db")


def drop_table(store):
    run_sql(store, "ALTER TABLE Cache RENAME COLUMN value TO other")


def truncate_entries(store):
    run_sql(store, "UPDATE Cache SET value = SUBSTR(value, 1, LENGTH(value) / 2) WHERE rowid % 2")
    for file in value_files(store):
        os.truncate(file, file.stat().st_size // 2)


def flip_a_bit_in_each_packed_array(store):
    for file in value_files(store):
        content = np.fromfile(file, np.uint8)
        content[len(content) // 2] ^= 1
        content.tofile(file)


def delete_packed_arrays(store):
    for file in value_files(store):
        file.unlink()


def swap_entries(store):
    delete_packed_arrays(store)
    other = "SELECT value FROM Cache WHERE key LIKE '%/correlogram%' AND key NOT LIKE 'folder%'"
    run_sql(store, f"UPDATE Cache SET value = ({other}) WHERE key LIKE '%/correlogram%'")


@pytest.mark.parametrize(
    "damage",
    [
        overwrite_database,
        truncate_database,
        scramble_database,
        drop_table,
        truncate_entries,
        flip_a_bit_in_each_packed_array,
        delete_packed_arrays,
        swap_entries,
    ],
)
def test_a_damaged_cache_is_rebuilt(clean, store, damage):
    root, expected, _ = clean
    damage(store)
    assert features(root) == expected
    features(root)  # a database replaced midway lost the first entries
    mended = cbir.Index(root)
    mended.build(SPECS)
    assert (mended.decoded, mended.store.problem) == (0, None)


def test_a_cache_deleted_while_open_is_no_harm(clean, store):
    root, expected, _ = clean
    collection = cbir.Index(root).build([])
    shutil.rmtree(cache_folder())
    assert all_features(collection, list(map(cbir.method, SPECS))) == expected
    assert collection.thumbnail(0).startswith(b"\xff\xd8")


class Touch:
    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return Path.touch, (self.file,)


def test_a_pickled_row_is_never_run(clean, store, tmp_path):
    root, expected, _ = clean
    witness = tmp_path / "ran"
    payload = pickle.dumps(Touch(witness))
    run_sql(store, "UPDATE Cache SET mode = ?, value = ?, filename = NULL", MODE_PICKLE, payload)
    run_sql(store, "INSERT INTO Cache (key, raw, mode, value) VALUES (?, 0, 1, 1)", payload)
    assert features(root) == expected
    cbir.Index(root).store.clear()
    assert not witness.exists()
    pickle.loads(payload)
    assert witness.exists()


def assert_searches_with_a_message(root, **options):
    done = run_cbir("search", root, "red/000.png", "--json", **options)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("CBIR_CACHE_DIR") == 1
    assert "Traceback" not in done.stderr
    return [(hit["path"], hit["distance"]) for hit in json.loads(done.stdout)]


def right_hits(root):
    return [(hit.path, hit.distance) for hit in cbir.Index(root).search("red/000.png")]


@pytest.mark.parametrize("filled", [False, True])
def test_a_read_only_cache_gives_a_message_and_right_results(clean, fresh_folders, filled):
    root, _, cache = clean
    if filled:
        shutil.copytree(cache, cache_folder(), dirs_exist_ok=True)
    everything = [cache_folder(), *cache_folder().rglob("*")]
    for path in everything:
        path.chmod(0o555)
    # Root writes anywhere unless it gives up that right.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    hits = assert_searches_with_a_message(root, prefix=prefix)
    for path in everything:
        path.chmod(0o755)
    assert hits == right_hits(root)


@pytest.mark.parametrize("room", [0, 200_000])
def test_a_full_cache_gives_a_message_and_right_results(clean, fresh_folders, room):
    root = clean[0]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CBIR_CACHE_DIR", str(cache_folder() / "roomy"))
        expected = right_hits(root)
    hits = assert_searches_with_a_message(
        root, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    assert hits == expected == right_hits(root)
