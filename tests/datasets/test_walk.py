import importlib
import os

import pytest

from cbir import CbirError, Index
from cbir.datasets import readable, walk
from tests.datasets.making import make_folder, picture, snapshot

limits = importlib.import_module("cbir.datasets.walk")


def reasons(skipped):
    return {item.path: item.reason for item in skipped}


def test_pictures_are_found_whatever_their_names_and_clutter_is_not(tmp_path):
    wanted = ["A.JPG", "a/b/c/deep.Jpeg", "été/写真 1.png", "no ending", "wrong.txt", "x.jpg.bak"]
    hidden = [".hidden.jpg", "__MACOSX/a/._deep.jpg", ".git/x.jpg", "a/@eaDir/thumb.jpg"]
    make_folder(tmp_path, wanted + hidden)
    other = {"notes.txt": b"BMW", "Thumbs.db": b"x", "clip.mp4": b"\0\0\0 ftypisom", "a.CR2": b""}
    listing = walk(make_folder(tmp_path, other))
    assert sorted(listing.paths) == sorted(wanted)
    assert reasons(listing.skipped).keys() == {"clip.mp4", "a.CR2"}
    for path, stamp in zip(listing.paths, listing.stamps.tolist(), strict=True):
        status = (tmp_path / path).stat()
        assert stamp == [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def test_many_files_with_an_odd_ending_are_all_found(tmp_path):
    make_folder(tmp_path, dict.fromkeys(map(str, range(300)), picture()))
    make_folder(tmp_path, {f"{number}.xml": b"<a/>" for number in range(300)})
    listing = walk(tmp_path)
    assert (sorted(map(int, listing.paths)), listing.skipped) == (list(range(300)), [])


def test_links_are_followed_once_and_never_upwards(tmp_path):
    make_folder(tmp_path, ["set/cats/1.jpg", "elsewhere/2.jpg", "private.jpg"])
    root = tmp_path / "set"
    links = {"cats/loop": "..", "alias": "cats", "up": "..", "dogs": "../elsewhere"}
    links |= {"self.jpg": "self.jpg", "broken.jpg": "gone.jpg", "3.jpg": "../private.jpg"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.jpg")
    listing = walk(root)
    assert sorted(listing.paths) == ["3.jpg", "cats/1.jpg", "dogs/2.jpg"]
    skipped = {"cats/loop/", "alias/", "up/", "self.jpg", "broken.jpg", "pipe.jpg"}
    assert reasons(listing.skipped).keys() == skipped


def test_the_cache_is_not_part_of_a_folder_that_holds_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CBIR_CACHE_DIR", str(tmp_path / "cache"))
    assert walk(make_folder(tmp_path, ["1.jpg", "cache/archives/2.jpg"])).paths == ["1.jpg"]


def test_a_folder_that_cannot_be_entered_is_reported(tmp_path, monkeypatch):
    make_folder(tmp_path, ["open/1.jpg", "locked/2.jpg"])
    scandir = os.scandir

    def refusing(path):  # permissions do not stop root, who may be running this
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        listing = walk(tmp_path)
    assert listing.paths == ["open/1.jpg"]
    assert reasons(listing.skipped) == {"locked/": "permission denied"}


def test_a_vanished_folder_gives_a_message(tmp_path):
    with pytest.raises(CbirError, match="cannot be read: no such file"):
        walk(tmp_path / "gone")


def test_nesting_past_the_limit_is_reported(tmp_path):
    deepest = "d/" * limits.MAX_DEPTH
    listing = walk(make_folder(tmp_path, [f"{deepest}in.jpg", f"{deepest}d/out.jpg"]))
    assert listing.paths == [f"{deepest}in.jpg"]
    assert reasons(listing.skipped) == {f"{deepest}d/": "the limit is 64 folders deep"}


def test_the_limit_on_files_counts_across_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 6)
    assert len(walk(make_folder(tmp_path, ["a/1.jpg", "a/2.jpg", "b/3.jpg", "b/4.jpg"])).paths) == 4
    with pytest.raises(CbirError, match="more than 6 files"):
        walk(make_folder(tmp_path, ["b/5.jpg"]))


def test_a_messy_read_only_folder_is_indexed_and_left_as_it_was(tmp_path):
    latin = os.fsdecode(b"caf\xe9")
    root = make_folder(tmp_path / latin, [f"{latin}/{latin}.jpg", "tea/1.jpg"])
    make_folder(root, {"tea/cut.jpg": picture(size=(300, 200))[:1200], "tea/empty.png": b""})
    os.utime(root / "tea/1.jpg", (2**33 * 1.5, 2**33 * 1.5))
    for path in [root, *root.rglob("*")]:
        path.chmod(0o555)
    before = snapshot(root)
    for _ in range(2):
        collection = Index(root).build(())
        assert collection.dataset.name == readable(latin) == "caf\\xe9"
        assert collection.classes == {"caf\\xe9": 1, "tea": 1}
        assert reasons(collection.skipped) == {
            "tea/cut.jpg": "the file is truncated",
            "tea/empty.png": "the file is empty",
        }
    assert snapshot(root) == before


def test_adding_one_photo_to_corel900_extracts_one_photo(corel900, tmp_path):
    for folder in corel900.iterdir():
        (tmp_path / folder.name).symlink_to(folder)
    assert len(Index(tmp_path).build(["color_moments"])) == 900
    index = Index(make_folder(tmp_path, ["new/1.jpg"]))
    assert len(index.build(["color_moments"])) == 901
    assert index.decoded == 1
