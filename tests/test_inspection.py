import numpy as np
import pytest

import cbir
from cbir.errors import MethodError
from cbir.inspection import estimates, explain_now, indexed_rankers, panels_of
from cbir.methods.base import Method
from tests.pictures import blotches

PIXELS = np.array(blotches(1))


@pytest.mark.parametrize("spec", ["primitives:radius=30", "wavelet_moments"])
def test_unindexed_settings_are_explained_as_a_search_would_find_them(folder, spec):
    collection, ranker = cbir.Index(folder).build(["primitives"]), cbir.method(spec)
    query = collection.query(0)
    assert estimates(collection, ranker) == (spec == "wavelet_moments")
    explanation = explain_now(query, ranker, 5)
    assert not collection.is_indexed(ranker)
    # Twelve pictures fit in the sample, so its statistics are the collection's.
    assert explanation.distance == pytest.approx(query.distances(ranker)[5], rel=1e-4)
    assert not estimates(collection, ranker)


def test_a_fusion_is_explained_only_once_it_is_indexed(folder):
    collection, fusion = cbir.Index(folder).build(["primitives"]), cbir.method("grade_sum")
    query = collection.query(0)
    assert explain_now(query, fusion, 5) is None
    collection.load([fusion])
    assert explain_now(query, fusion, 5).distance == query.distances(fusion)[5]


def test_a_fusion_shows_the_feature_of_each_part():
    fusion = cbir.method("grade_sum")
    picture, *features = panels_of(fusion, PIXELS)
    assert np.array_equal(picture.pixels, PIXELS)
    for panel, part in zip(features, fusion.parts, strict=True):
        assert panel.title == part.label
        assert np.array_equal(panel.feature, part.extract(PIXELS))
        assert not getattr(panel, "pickable", False)


def test_only_indexed_rankers_are_listed(folder):
    wide, narrow = cbir.method("primitives", radius=30), cbir.method("primitives", radius=5)
    collection = cbir.Index(folder).build(["color_layout", wide])
    listed = indexed_rankers(collection, [narrow, wide])
    assert [ranker.spec for ranker in listed] == [wide.spec, "color_layout"]


def test_a_faulty_show_names_the_method_and_the_picture():
    class Faulty(Method):
        name = "faulty"

        def show(self, pixels, focus=None):
            return [pixels]

    with pytest.raises(MethodError, match=r"faulty failed on a\.jpg: show must return a list"):
        panels_of(Faulty(), PIXELS, name="a.jpg")


def test_an_explanation_cannot_paint_over_the_query(folder):
    class Painter(Method):
        name = "painter"

        def explain(self, query, match, statistics=None):
            query[:] = 0

    query = cbir.Index(folder).build(()).query(PIXELS.copy())
    explain_now(query, Painter(), 5)
    assert np.array_equal(query.pixels, PIXELS)
