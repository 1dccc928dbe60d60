import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from cbir import CbirError, Index
from cbir.datasets import (
    add_dataset,
    list_datasets,
    open_dataset,
    open_listed,
    remove_dataset,
    walk,
)
from cbir.datasets.copies import add_files
from cbir.folders import cache_folder, data_folder
from tests.datasets.making import make_archive, make_folder, picture, snapshot

PETS = ["cats/1.jpg", "dogs/2.jpg"]


def added():
    return [entry for entry in list_datasets() if entry.kind != "built-in"]


def dropped(*names):
    return [(name, picture(number)) for number, name in enumerate(names)]


def paths_of(entry):
    return sorted(walk(open_listed(entry.key).root).paths)


@pytest.mark.parametrize(
    "typed",
    [
        "{}/my pets/",
        ' "{}/my pets" \n',
        "'~/my pets'",
        "“~/my pets”",
        r"~/my\ pets",
        "file://{}/my%20pets",
    ],
)
def test_a_path_as_people_paste_it(typed, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    folder = make_folder(tmp_path / "my pets", PETS)
    entry = add_dataset(typed.format(tmp_path))
    assert (entry.name, entry.kind, entry.source) == ("my pets", "folder", folder)
    assert added() == [entry] == [add_dataset(folder)]
    assert open_dataset("my pets") == open_dataset(entry.key) == open_dataset(folder)


@pytest.mark.parametrize("typed", ["", "  ", '""', "~nobody-at-all/x", "a\0b", "x" * 5000])
def test_a_path_that_names_nothing_is_refused(typed):
    with pytest.raises(CbirError, match="There is no folder"):
        add_dataset(typed)
    with pytest.raises(CbirError, match="There is no folder"):
        open_dataset(typed)


def test_what_holds_no_pictures_is_not_added(tmp_path):
    make_folder(tmp_path, {"notes.txt": b"words"})
    with pytest.raises(CbirError, match="no pictures"):
        add_dataset(tmp_path)
    with pytest.raises(CbirError, match="not a complete zip or tar"):
        add_dataset(tmp_path / "notes.txt")
    assert added() == []


def test_only_a_listed_key_opens_from_a_link(tmp_path, monkeypatch):
    monkeypatch.chdir(make_folder(tmp_path, PETS))
    listed = add_dataset("dogs")
    for key in [str(tmp_path), "cats", "dogs", ".", open_dataset("cats").key, f"x/../{listed.key}"]:
        with pytest.raises(CbirError, match="not on the list"):
            open_listed(key)


def test_names_differ_and_keys_are_safe_in_a_url(tmp_path):
    folders = ["a/写真", "b/写真", "photos", "![x](y) <b>", os.fsdecode(b"caf\xe9")]
    entries = [add_dataset(make_folder(tmp_path / folder, PETS)) for folder in folders]
    assert [e.name for e in entries] == [
        "写真",
        "写真 (2)",
        "photos (2)",
        "![x](y) <b>",
        "caf\\xe9",
    ]
    assert all(re.fullmatch("[a-z0-9-]+", entry.key) for entry in entries)
    assert [open_listed(e.key).root for e in entries] == [tmp_path / f for f in folders]


def test_additions_at_the_same_time_are_all_kept(tmp_path):
    folders = [make_folder(tmp_path / str(number), PETS) for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        entries = list(pool.map(add_dataset, folders))
    assert added() == entries


def test_removing_touches_none_of_the_users_files(tmp_path):
    sources = [make_folder(tmp_path / "pets", PETS), make_archive(tmp_path / "a.zip", PETS)]
    before = snapshot(tmp_path)
    for entry in [*map(add_dataset, sources), add_files(dropped("1.jpg"))]:
        remove_dataset(entry.key)
    assert added() == []
    assert snapshot(tmp_path) == before
    assert not [*data_folder().rglob("*.*"), *cache_folder().rglob("*.jpg")]
    with pytest.raises(CbirError, match="built-in"):
        remove_dataset("photos")


@pytest.mark.parametrize("harm", ["delete", "overwrite"])
def test_datasets_and_labels_survive_any_harm_to_the_cache(harm, tmp_path):
    sources = [make_folder(tmp_path / "a", PETS), make_archive(tmp_path / "b.tgz", PETS)]
    entries = [*map(add_dataset, sources), add_files(dropped(*PETS), "c")]
    for entry in entries:
        open_listed(entry.key).attach_labels(b"1.jpg,x\n2.jpg,y")
    if harm == "delete":
        shutil.rmtree(cache_folder())
    for file in filter(os.path.isfile, cache_folder().rglob("*")):
        file.write_bytes(b"damage")
    assert added() == entries
    assert [Index(entry.name).build(()).classes for entry in entries] == [{"x": 1, "y": 1}] * 3


def test_the_first_stored_format_opens_beside_a_damaged_record(tmp_path):
    record = {"format": 1, "name": "Pets", "kind": "folder", "source": str(tmp_path)}
    records = {"pets-1/dataset.json": json.dumps(record).encode(), "bad-2/dataset.json": b"[1"}
    make_folder(data_folder() / "datasets", records)
    make_folder(tmp_path, PETS)
    assert [(entry.key, paths_of(entry)) for entry in added()] == [("pets-1", PETS)]


def test_a_folder_that_has_gone_stays_listed_and_says_so(tmp_path):
    entry = add_dataset(make_folder(tmp_path / "stick", PETS))
    shutil.rmtree(entry.source)
    assert added() == [entry]
    with pytest.raises(CbirError, match="no longer there"):
        open_listed(entry.key)


def test_a_data_folder_that_cannot_be_written_gives_a_message(tmp_path, monkeypatch):
    monkeypatch.setenv("CBIR_DATA_DIR", str(make_folder(tmp_path, PETS) / PETS[0]))
    with pytest.raises(CbirError, match="Cannot save in"):
        add_dataset(tmp_path)


def test_dropped_files_keep_their_folders_and_none_replaces_another():
    loose = add_files(dropped("1.jpg", "1.jpg", ".DS_Store"))
    assert (loose.name, paths_of(loose)) == ("Dropped pictures", ["1 (2).jpg", "1.jpg"])
    folder = add_files(dropped("pets/a/1.jpg", "pets/b/1.jpg"))
    assert (folder.name, paths_of(folder)) == ("pets", ["pets/a/1.jpg", "pets/b/1.jpg"])


def test_a_dropped_archive_still_opens_after_the_data_folder_moves(tmp_path, monkeypatch):
    entry = add_files([("pets.tar.gz", make_archive(tmp_path / "a.tgz", PETS).read_bytes())])
    monkeypatch.setenv("CBIR_DATA_DIR", str(shutil.move(data_folder(), tmp_path / "moved")))
    assert (entry.name, paths_of(entry)) == ("pets", PETS)


@pytest.mark.parametrize("names", [["../1.jpg"], ["a.zip"], ["a.zip", "1.jpg"], [".hidden"]])
def test_a_refused_drop_leaves_nothing(names):
    with pytest.raises(CbirError):
        add_files(dropped(*names))
    assert list(data_folder().glob("datasets/*")) == []
