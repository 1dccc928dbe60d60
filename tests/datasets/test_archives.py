import gzip
import io
import os
import stat
import struct
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from cbir.datasets import members, open_dataset, walk
from cbir.errors import Cancelled, CbirError
from cbir.folders import cache_folder
from tests.datasets.making import contents, make_archive, outcome_under_caps, picture

FILES = contents(["set/cats/1.jpg", "set/chiens âgés/写真.JPG"])


def files_of(archive, *progress):
    root = open_dataset(archive, *progress).root
    return {path: (root / path).read_bytes() for path in walk(root).paths}


def cached_files():
    return [path for path in cache_folder().rglob("*") if not path.is_dir()]


def header(name, size=0, kind=tarfile.REGTYPE, link=""):
    info = tarfile.TarInfo(name)
    info.size, info.type, info.linkname = size, kind, link
    return info


@pytest.mark.parametrize("ending", [".zip", ".ZIP", ".tar", ".tgz", ".tar.bz2", ".tar.xz"])
def test_an_archive_opens_as_its_folder_would(ending, tmp_path):
    clutter = {"__MACOSX/set/._1.jpg": b"x", "./set/.DS_Store": b"x"}
    archive = make_archive(tmp_path / f"pets{ending}", FILES | clutter)
    assert files_of(archive) == FILES
    assert open_dataset(archive).name == "pets"


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_zip_names_without_the_unicode_flag(encoding, tmp_path):
    name = "é\\1.jpg".encode(encoding)
    archive = make_archive(tmp_path / "old.zip", {"x" * len(name): picture()})
    archive.write_bytes(archive.read_bytes().replace(b"x" * len(name), name))
    assert list(files_of(archive)) == ["é/1.jpg"]


@pytest.mark.parametrize("ending", [".zip", ".tar"])
@pytest.mark.parametrize("name", ["../out.jpg", "a/../../../../out.jpg", "..\\out.jpg"])
def test_a_name_that_climbs_is_refused_before_anything_is_written(ending, name, tmp_path):
    with pytest.raises(CbirError, match="leads outside its folder"):
        open_dataset(make_archive(tmp_path / f"bad{ending}", ["fine.jpg", name]))
    assert cached_files() == []


@pytest.mark.parametrize("ending", [".zip", ".tar"])
def test_an_absolute_name_stays_inside(ending, tmp_path):
    target = tmp_path / "out.jpg"
    assert list(files_of(make_archive(tmp_path / f"a{ending}", [str(target)]))) == [str(target)[1:]]
    assert not target.exists()


def test_links_and_devices_are_never_created(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "private.jpg").write_bytes(picture(1))
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        tar.addfile(header("door", kind=tarfile.SYMTYPE, link=str(outside)))
        tar.addfile(header("door/in.jpg", len(picture())), io.BytesIO(picture()))
        tar.addfile(header("twin.jpg", kind=tarfile.LNKTYPE, link="door/in.jpg"))
        tar.addfile(header("taken.jpg", kind=tarfile.LNKTYPE, link=str(outside / "private.jpg")))
        tar.addfile(header("pipe.jpg", kind=tarfile.FIFOTYPE))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        link = zipfile.ZipInfo("door")
        link.external_attr = stat.S_IFLNK << 16
        archive.writestr(link, str(outside))
        archive.writestr("door/in.jpg", picture())
    assert files_of(tmp_path / "a.tar") == {"door/in.jpg": picture(), "twin.jpg": picture()}
    assert files_of(tmp_path / "a.zip") == {"door/in.jpg": picture()}
    assert [path.name for path in outside.iterdir()] == ["private.jpg"]


@pytest.mark.parametrize("ending", [".zip", ".tar", ".tgz", ".tar.bz2", ".tar.xz"])
@pytest.mark.parametrize("kept", [0, 100, 1536, 1600, 2500])
def test_an_archive_cut_short_is_refused(ending, kept, tmp_path):
    archive = make_archive(tmp_path / f"cut{ending}", [f"{number}.jpg" for number in range(30)])
    os.truncate(archive, kept)
    with pytest.raises(CbirError, match=r"Cannot unpack cut.*complete"):
        open_dataset(archive)
    assert cached_files() == []


def test_a_wrong_checksum_is_damage(tmp_path):
    archive = make_archive(tmp_path / "a.tgz", FILES)
    archive.write_bytes(archive.read_bytes()[:-8] + bytes(8))
    with pytest.raises(CbirError, match="damaged"):
        open_dataset(archive)


def test_a_password_is_named_as_the_cause(tmp_path):
    archive = make_archive(tmp_path / "locked.zip", ["1.jpg"])
    content = bytearray(archive.read_bytes())
    content[content.rindex(b"PK\1\2") + 8] |= 1
    archive.write_bytes(content)
    with pytest.raises(CbirError, match="password"):
        open_dataset(archive)


def test_unpacking_happens_again_only_after_a_change_or_damage(tmp_path):
    archive, stages = make_archive(tmp_path / "a.zip", FILES), []
    root = open_dataset(archive).root
    assert files_of(archive, lambda *report: stages.append(report)) == FILES
    assert stages == []
    os.truncate(root / "set/cats/1.jpg", 10)
    assert files_of(archive) == FILES
    assert list(files_of(make_archive(archive, ["new.jpg"]))) == ["new.jpg"]
    assert not root.exists()


def test_a_cancelled_unpacking_leaves_nothing(tmp_path):
    def stop(stage, done, total):
        if stage == "Unpacking" and done:
            raise Cancelled

    with pytest.raises(Cancelled):
        open_dataset(make_archive(tmp_path / "a.zip", [f"{n}.jpg" for n in range(99)]), stop)
    assert cached_files() == []


def test_several_threads_may_open_one_archive(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        for attempt in range(40):
            archive = make_archive(tmp_path / f"{attempt}.zip", FILES)
            assert list(pool.map(files_of, [archive] * 8)) == [FILES] * 8


def tar_of(*pieces):
    return b"".join(gzip.compress(piece) * times for piece, times in pieces)


def zip_claiming_entries(count):
    record = struct.pack("<4sQ2H2L4Q", b"PK\6\6", 44, 45, 45, 0, 0, count, count, 0, 0)
    return record + struct.pack("<4sLQL", b"PK\6\7", 0, 0, 1) + b"PK\5\6" + bytes(18)


EXCESSES = {
    "more than 50 GB": lambda: tar_of((header("a", 51 * 10**9).tobuf(), 1)),
    "100 times its size": lambda: tar_of((header("a", 10**9).tobuf(), 1), (bytes(10**6), 1001)),
    "times its size, the limit": lambda: tar_of((header("a").tobuf() * 10_000, 100)),
    "headers is too long": lambda: tar_of(
        (header("a", 10**9, tarfile.GNUTYPE_LONGNAME).tobuf(), 1), (b"a" * 10**6, 1000)
    ),
    "more than 500,000 entries": lambda: zip_claiming_entries(members.MAX_ENTRIES + 1),
    "64 folders deep": lambda: tar_of((header("d/" * 2000 + "a").tobuf() + bytes(1024), 1)),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize("limit", EXCESSES)
def test_each_limit_refuses_quickly_and_writes_nothing(limit, tmp_path):
    (archive := tmp_path / "large").write_bytes(EXCESSES[limit]())
    assert limit in outcome_under_caps(f"open_dataset({str(archive)!r})")
    assert cached_files() == []


def test_a_tar_is_held_to_the_limit_on_entries(tmp_path, monkeypatch):
    monkeypatch.setattr(members, "MAX_ENTRIES", 1)
    with pytest.raises(CbirError, match="more than 1 entries"):
        open_dataset(make_archive(tmp_path / "a.tar", FILES))
