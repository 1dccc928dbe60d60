"""What a user's own collection opens on: examples found by searching, and the row of best."""

import threading

import numpy as np
import pytest

import cbir
from cbir.progress import silent
from cbir_dashboard import examples
from cbir_dashboard.results import readiness
from tests.pictures import write_folder


@pytest.mark.parametrize("searched", [2000, 20])
def test_the_opening_query_has_the_widest_spread_of_precisions(
    tmp_path, fresh_folders, seven, monkeypatch, searched
):
    monkeypatch.setattr(examples, "_SEARCHED", searched)
    collection = cbir.Index(write_folder(tmp_path, 30)).build()
    sample = collection.subset(range(min(searched, 30)))

    def spread(image):
        tops = [sample.query(image).ranking(method).order[:10] for method in seven]
        return np.std([sum(sample.labels[i] == sample.labels[image] for i in top) for top in tops])

    found = [example.image for example in examples.examples(collection)]
    assert spread(found[0]) == pytest.approx(max(map(spread, range(len(sample)))))
    assert len({collection.labels[image] for image in found[:3]}) == 3


def test_an_unlabelled_collection_has_examples_too(tmp_path, fresh_folders):
    collection = cbir.Index(write_folder(tmp_path, 45) / "red").build()
    assert len({example.image for example in examples.examples(collection)}) == 6


def test_best_waits_to_be_asked_on_a_large_collection(folder, monkeypatch):
    index = cbir.Index(folder)
    query = index.build(()).query(0)

    def slot():
        return readiness.background_slot(index, query, cbir.method("best"), silent)

    assert slot().unasked
    monkeypatch.setattr(readiness, "MOST_IMAGES_PREPARED_UNASKED", 11)
    assert not slot().unasked and slot().row.button
    assert slot().start().wait().state == "done"
    assert len(slot().row.images(10)) == 10


def test_opening_indexes_nothing_more_and_the_query_stays(tmp_path, fresh_folders, seven):
    index = cbir.Index(write_folder(tmp_path, 30))
    collection = index.build(seven[:1])
    opening = examples.opening_query(collection)
    assert not any(map(collection.is_indexed, seven[1:]))
    collection = index.build()
    assert examples.examples(collection)[0].image != opening
    assert examples.opening_query(collection) == opening


def test_with_the_seven_indexed_it_opens_on_an_example(tmp_path, fresh_folders):
    collection = cbir.Index(write_folder(tmp_path, 30)).build()
    assert examples.opening_query(collection) == examples.examples(collection)[0].image


@pytest.mark.parametrize(("asked", "ending"), [(False, "cancelled"), (True, "done")])
def test_only_unasked_work_is_withdrawn(folder, asked, ending):
    go_on = threading.Event()

    class Held(cbir.Method):
        name = "held"

        def extract(self, pixels):
            go_on.wait(120)
            return pixels.mean(axis=(0, 1))

    index = cbir.Index(folder, workers=1)
    query = index.build(()).query(0)
    if asked:
        readiness.start_indexing(index, [Held()])
    job = readiness.background_slot(index, query, Held(), silent).start()
    readiness.withdraw_unasked()
    go_on.set()
    assert job.wait(120).state == ending
    assert not readiness.background_slot(index, query, Held(), silent).row.button
