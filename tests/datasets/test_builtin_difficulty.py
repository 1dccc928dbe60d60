"""The built-in collections must be hard enough, and must pull the methods apart."""

import numpy as np
import pytest

import cbir
from cbir.datasets.builtin import BUILT_IN, examples
from cbir.methods.registry import SEVEN, method_names

# dinov2 needs a download.
OFFLINE = [name for name in method_names() if name != "dinov2"]


@pytest.fixture(scope="module", params=BUILT_IN)
def collection(request):
    return cbir.Index(request.param).build(OFFLINE)


def first_ten(collection, image, name):
    return collection.query(image).ranking(cbir.method(name)).order[:10]


def precision(collection, image, name):
    classes = collection.class_numbers
    return np.mean(classes[first_ten(collection, image, name)] == classes[image])


def test_about_two_hundred_different_pictures_in_classes_that_can_fill_a_top_ten(collection):
    assert 190 <= len(collection) <= 210
    assert not collection.duplicates and not collection.skipped
    assert sum(collection.classes.values()) == len(collection)
    assert min(collection.classes.values()) > 11


def test_no_method_passes_nine_in_ten_and_the_seven_are_far_apart(collection):
    means = {
        name: np.mean([precision(collection, image, name) for image in range(len(collection))])
        for name in OFFLINE
    }
    assert max(means.values()) <= 0.9, means
    assert np.ptp([means[name] for name in SEVEN]) >= 0.2, means


def test_the_methods_visibly_disagree_on_each_example(collection):
    chosen = examples(collection.dataset.name)
    assert len({example.path.split("/")[0] for example in chosen}) >= 5
    for example in chosen:
        image = collection.numbers[example.path]
        good, bad = (precision(collection, image, name) for name in (example.finds, example.fails))
        assert {example.finds, example.fails} <= set(SEVEN)
        assert good >= 0.7 and good - bad >= 0.5, example
        assert len(np.unique([first_ten(collection, image, name) for name in SEVEN])) >= 15, example


def test_another_dataset_has_no_examples():
    assert examples("holiday") == ()
