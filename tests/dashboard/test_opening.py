"""What a user's own collection opens on: examples found by searching, and the row of best."""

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
