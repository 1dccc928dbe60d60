import random
import shutil
from dataclasses import replace

import pytest

from cbir import Index
from cbir.datasets.catalogue import offers
from cbir.datasets.copies import add_download
from cbir.errors import Cancelled, CbirError
from cbir.folders import cache_folder, data_folder
from tests.datasets.making import contents, make_archive
from tests.datasets.mirror import mirroring


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    files = contents(["set/train/n01440764/1.JPEG", "set/val/n03028079/2.JPEG"])
    files["set/LICENSE.txt"] = random.Random(0).randbytes(2_000_000)
    with mirroring(make_archive(tmp_path / "pets.tgz", files).read_bytes()) as running:
        yield running


def stored():
    return list(data_folder().glob("datasets/*"))


def test_every_offer_states_its_licence_and_every_download_its_size():
    assert [offer.name for offer in offers() if offer.checksum] == ["Flowers", "Imagenette"]
    assert all(offer.licence and bool(offer.size) == bool(offer.checksum) for offer in offers())


def test_a_download_is_fetched_once_with_progress_and_readable_classes(mirror):
    reports = []
    entry = add_download(mirror.offer, lambda *report: reports.append(report))
    assert {report[1:] for report in reports if "Downloading" in report[0]} >= {(1, 2), (2, 2)}
    shutil.rmtree(cache_folder())
    assert add_download(mirror.offer) == entry
    assert Index("Pets").build(()).classes == {"church": 1, "tench": 1}
    assert mirror.requests == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("cut", "broke off"),
        ("changed", "not Pets as published"),
        ("endless", "not Pets as published"),
        ("missing", "answered 404"),
    ],
)
def test_a_broken_download_leaves_nothing_and_can_be_tried_again(mirror, fault, message):
    mirror.fault = fault
    with pytest.raises(CbirError, match=message):
        add_download(mirror.offer)
    assert stored() == []
    mirror.fault = None
    assert add_download(mirror.offer).name == "Pets"


def test_no_network(mirror):
    mirror.stop()
    with pytest.raises(CbirError, match="Check the network connection"):
        add_download(mirror.offer)
    assert stored() == []


def test_a_download_can_be_cancelled(mirror):
    def stop(stage, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        add_download(mirror.offer, stop)
    assert stored() == []


def test_nothing_is_fetched_without_a_checksum(mirror):
    with pytest.raises(CbirError, match="no checksum"):
        add_download(replace(mirror.offer, checksum=None))
    assert mirror.requests == 0
