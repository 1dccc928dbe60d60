import os
import pickle
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cbir
from cbir.errors import Cancelled, CbirError, CollectionChanged
from cbir.indexing import extraction, harvest, index, manifest, query
from tests.pictures import all_features, blotches, write_folder


class MeanColor(cbir.Method):
    name = "mean_color"
    scale: float = cbir.param(1.0)
    note: str = cbir.param("", matching=True)

    def extract(self, pixels):
        return pixels.mean(axis=(0, 1)) * self.scale


class Constant(cbir.Method):
    name = "constant"

    def extract(self, pixels):
        return np.ones(2)


MEAN = MeanColor()


def spy_on(monkeypatch, module, name):
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or original(*given))
    return calls


@pytest.fixture
def decodes(monkeypatch):
    return spy_on(monkeypatch, extraction, "load_image")


@pytest.fixture
def settled(monkeypatch):
    """Trust the dates of files written a moment ago."""
    monkeypatch.setattr(manifest, "_SETTLING_NS", 0)


def test_search_equals_a_plain_scan_and_leaves_the_query_out(folder):
    means = {
        file.relative_to(folder).as_posix(): cbir.load_image(file).mean(axis=(0, 1))
        for file in folder.glob("*/*")
    }
    wanted = means.pop("red/000.png")
    expected = sorted((np.abs(mean - wanted).sum(), path) for path, mean in means.items())
    hits = cbir.Index(folder).search(folder / "red/000.png", MEAN, top=99)
    assert [hit.path for hit in hits] == [path for _, path in expected]
    assert [hit.distance for hit in hits] == pytest.approx([d for d, _ in expected], abs=1e-3)
    assert [(hit.rank, hit.percentile) for hit in (hits[0], hits[-1])] == [(1, 100), (11, 0)]
    assert hits[0].label == hits[0].path.split("/")[0]


def test_a_member_is_recognised_however_it_is_named(folder, tmp_path, monkeypatch):
    (tmp_path / "link.png").symlink_to(folder / "red/000.png")
    monkeypatch.chdir(tmp_path)
    for name in ("red/000.png", "pictures/blue/../red/000.png", "link.png"):
        assert len(cbir.Index(folder).search(name, MEAN, top=99)) == 11


def test_pixels_and_outside_copies_find_the_original(folder, tmp_path):
    copy = shutil.copy(folder / "red/003.png", tmp_path)
    for source in (copy, cbir.load_image(copy)):
        first = cbir.Index(folder).search(source, MEAN)[0]
        assert (first.path, first.distance) == ("red/003.png", 0)


def test_a_picture_is_decoded_once_for_all_methods(folder, decodes, seven):
    cbir.Index(folder).build(seven)
    assert len(decodes) == 12


def test_an_unchanged_folder_is_not_read_again(folder, settled, monkeypatch):
    cbir.Index(folder).build([MEAN])
    reads = spy_on(monkeypatch, harvest, "read_file")
    assert len(cbir.Index(folder).search("red/000.png", MEAN)) == 11
    assert reads == []


@pytest.mark.parametrize("reopen", [False, True])
def test_only_changed_and_added_files_are_extracted(folder, decodes, reopen):
    opened = cbir.Index(folder)
    opened.build([MEAN])
    decodes.clear()
    blotches(100).save(folder / "red/000.png")
    blotches(101).save(folder / "red/new.png")
    (folder / "green/001.png").unlink()
    (folder / "blue/002.png").rename(folder / "red/moved.png")
    collection = (cbir.Index(folder) if reopen else opened).build([MEAN])
    assert len(decodes) == 2
    assert set(collection.paths) == {f.relative_to(folder).as_posix() for f in folder.glob("*/*")}
    assert collection.labels[collection.numbers["red/moved.png"]] == "red"
    changed = collection.gallery(MEAN)[collection.numbers["red/000.png"]]
    assert changed == pytest.approx(np.asarray(blotches(100)).mean(axis=(0, 1)))


def test_a_change_that_keeps_size_and_date_is_noticed(folder):
    file = folder / "same.bmp"
    blotches(50).save(file)
    before = file.stat()
    opened = cbir.Index(folder)
    opened.build([MEAN])
    blotches(51).save(file)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    first = opened.search(np.asarray(blotches(51)), MEAN)[0]
    assert (first.path, first.distance) == ("same.bmp", 0)


def test_only_parameters_of_the_feature_cause_extraction(folder, decodes):
    opened = cbir.Index(folder)
    opened.build([MEAN, MeanColor(note="only for matching")])
    assert len(decodes) == 12
    assert not opened.build([]).is_indexed(MeanColor(scale=2))
    doubled = opened.search("red/000.png", MeanColor(scale=2))[0].distance
    assert len(decodes) == 24
    assert doubled == pytest.approx(2 * opened.search("red/000.png", MEAN)[0].distance)
    assert cbir.Index(folder).build([]).is_indexed(MeanColor(scale=2))


def test_unreadable_files_are_listed_and_stop_nothing(folder, settled):
    (folder / "red/text.jpg").write_text("not a picture")
    (folder / "red/cut.png").write_bytes((folder / "red/000.png").read_bytes()[:300])
    for _ in range(2):
        collection = cbir.Index(folder).build([MEAN])
        assert len(collection) == 12
        reasons = {skipped.path: skipped.reason for skipped in collection.skipped}
        assert reasons.keys() == {"red/text.jpg", "red/cut.png"}
        assert all(reasons.values())


def test_a_file_that_vanishes_during_indexing_is_skipped(folder):
    def progress(stage, done, total):
        (folder / "red/000.png").unlink(missing_ok=True)

    collection = cbir.Index(folder).build([MEAN], progress)
    assert len(collection) == 11
    assert [skipped.path for skipped in collection.skipped] == ["red/000.png"]


def test_a_file_that_changes_before_a_later_method_is_read_afresh(folder, settled):
    opened = cbir.Index(folder)
    opened.build([Constant()])
    edits = [lambda: blotches(77).save(folder / "red/000.png")]
    collection = opened.build([MEAN], lambda *_: edits and edits.pop()())
    assert collection.query(np.asarray(blotches(77))).distances(MEAN).min() == 0


def test_an_old_collection_never_shows_another_picture(folder):
    collection = cbir.Index(folder).build([MEAN])
    blotches(77).save(folder / "red/000.png")
    with pytest.raises(CollectionChanged):
        collection.pixels(collection.numbers["red/000.png"])


def test_a_large_folders_listing_is_trusted_for_a_moment(folder, monkeypatch):
    monkeypatch.setattr(index, "_FILES_ALWAYS_LISTED", 5)
    monkeypatch.setattr(index, "_SECONDS_TRUSTED_PER_FILE", 1000)
    opened = cbir.Index(folder)
    opened.build([MEAN])
    blotches(60).save(folder / "red/a.png")
    assert len(opened) == 12
    opened.refresh()
    assert len(opened) == 13
    monkeypatch.setattr(index, "_SECONDS_TRUSTED_PER_FILE", 0)
    blotches(61).save(folder / "red/b.png")
    assert len(opened) == 14


def test_listing_in_the_background_shows_changes_and_errors_later(folder, monkeypatch):
    monkeypatch.setattr(index, "_FILES_ALWAYS_LISTED", 5)
    opened = cbir.Index(folder, list_in_background=True)
    opened.build([MEAN])
    blotches(61).save(folder / "red/b.png")
    assert len(opened) == 12
    deadline = time.monotonic() + 60
    while len(opened) != 13:
        assert time.monotonic() < deadline
    folder.rename(folder.with_name("gone"))
    with pytest.raises(CbirError, match="cannot be read"):
        while time.monotonic() < deadline:
            opened.build([])


def test_a_picture_that_met_a_shortage_of_memory_is_tried_again(folder, settled):
    def short_of_memory(*_):
        raise MemoryError

    with pytest.MonkeyPatch.context() as patch:
        cbir.Index(folder).build([MEAN])
        blotches(70).save(folder / "late.png")
        patch.setattr("cbir.images.loading.open_picture", short_of_memory)
        assert "memory" in cbir.Index(folder).skipped[0].reason
    assert len(cbir.Index(folder)) == 13


def test_a_worker_with_another_version_refuses_the_job(folder, monkeypatch):
    methods = (cbir.method("color_moments"),)
    content = (folder / "red/000.png").read_bytes()
    sent = pickle.dumps([extraction.Job(content, methods, False, extraction.versions_of(methods))])
    assert len(extraction.run_jobs(pickle.loads(sent))[0].features) == 1
    monkeypatch.setattr(type(methods[0]), "version", 99)
    with pytest.raises(CbirError, match="another version"):
        extraction.run_jobs(pickle.loads(sent))


def test_one_method_does_not_wait_for_anothers_extraction(folder, settled):
    opened = cbir.Index(folder)
    opened.build([])
    meanwhile = []

    def search_on_another_thread(stage, done, total):
        with ThreadPoolExecutor(1) as pool:
            meanwhile.append(pool.submit(opened.search, "red/000.png", MEAN).result(60))

    opened.build([Constant()], search_on_another_thread)
    assert len(meanwhile[0]) == 11


def test_a_subset_extracts_for_its_own_images_alone(folder, decodes):
    whole = cbir.Index(folder).build([])
    decodes.clear()
    assert len(whole.subset([1, 4, 7]).gallery(MEAN)) == 3
    assert len(decodes) == 3


def test_cancelled_indexing_resumes(tmp_path, fresh_folders):
    root = write_folder(tmp_path, 200, (16, 16))

    def cancel(stage, done, total):
        if done >= 64:
            raise Cancelled

    with pytest.raises(Cancelled):
        cbir.Index(root).build([MEAN], cancel)
    resumed = cbir.Index(root)
    assert len(resumed.build([MEAN])) == 200
    assert resumed.decoded == 200 - 64


def test_ties_follow_content_and_never_names(folder, tmp_path):
    renamed = tmp_path / "renamed"
    renamed.mkdir()
    for number, file in enumerate(sorted(folder.glob("*/*"), reverse=True)):
        shutil.copy(file, renamed / f"{number:02}.png")
    pixels = np.asarray(blotches(0))
    first, second = (
        [(root / hit.path).read_bytes() for hit in cbir.Index(root).search(pixels, Constant())]
        for root in (folder, renamed)
    )
    assert first == second


def test_duplicates_are_grouped(folder):
    for name in ("a.png", "b.png"):
        shutil.copy(folder / "red/000.png", folder / "blue" / name)
    collection = cbir.Index(folder).build([])
    groups = [{collection.paths[image] for image in group} for group in collection.duplicates]
    assert groups == [{"red/000.png", "blue/a.png", "blue/b.png"}]


def test_a_subset_ranks_as_a_folder_of_those_pictures(folder):
    methods = [cbir.method("primitives"), cbir.method("wavelet_moments")]
    whole = cbir.Index(folder).build(methods)
    subset = whole.subset(i for i in range(12) if whole.labels[i] != "red")
    shutil.rmtree(folder / "red")
    smaller = cbir.Index(folder).build(methods)
    for method in methods:
        assert np.array_equal(subset.query(0).distances(method), smaller.query(0).distances(method))


def test_a_scan_shared_among_cores_equals_a_whole_one(folder, seven, monkeypatch):
    collection = cbir.Index(folder).build(seven)
    monkeypatch.setattr(query, "_BYTES_FOR_A_THREAD", 1)
    monkeypatch.setattr(query, "core_count", lambda: 5)
    for method in seven:
        gallery = collection.gallery(method)
        shared = collection.query(3).distances(method)
        assert np.array_equal(shared, method.distances(gallery[3], gallery))


def test_threads_that_share_an_index_extract_once(folder, decodes):
    opened = cbir.Index(folder)
    with ThreadPoolExecutor(6) as pool:
        built = list(pool.map(lambda _: all_features(opened.build([MEAN]), [MEAN]), range(6)))
    assert len(decodes) == 12
    assert all(features == built[0] for features in built)


def test_derived_arrays_last_until_the_pictures_change(folder):
    def count(value):
        return cbir.Index(folder).build([]).derived("x", lambda: {"n": np.array([value])})["n"][0]

    assert (count(1), count(2)) == (1, 1)
    (folder / "red/000.png").unlink()
    assert count(3) == 3


def test_clearing_the_cache_frees_it_and_keeps_the_files(folder):
    opened = cbir.Index(folder)
    opened.build([MEAN])
    assert opened.cache_size() > 12 * 500
    opened.clear_cache()
    assert opened.cache_size() == 0
    assert len(opened.build([MEAN])) == 12
    assert opened.decoded == 24


def test_a_notebook_shows_thumbnails_and_names_as_text(folder):
    blotches(40).save(folder / '"><script>.png')
    page = cbir.Index(folder).search("red/000.png", MEAN, top=99)._repr_html_()
    assert page.count("data:image/jpeg;base64,/9j/") == 12
    assert "<script>" not in page
    assert "&quot;&gt;&lt;script&gt;.png" in page


def test_mistakes_get_messages(folder, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(CbirError, match="no pictures"):
        cbir.Index(tmp_path / "empty").build([])
    with pytest.raises(CbirError, match=r"Cannot read missing\.jpg"):
        cbir.Index(folder).search("missing.jpg", MEAN)
    with pytest.raises(CbirError, match="8-bit RGB"):
        cbir.Index(folder).search(np.zeros((4, 4, 3)), MEAN)
    with pytest.raises(CbirError, match="at least 1"):
        cbir.Index(folder).search("red/000.png", MEAN, top=0)
