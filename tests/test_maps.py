import numpy as np
import pytest
from scipy.spatial.distance import cdist

import cbir
from cbir import maps
from cbir.errors import MethodError
from cbir.maps import CollectionMap, Layout, embed, neighbors_kept
from cbir.methods.base import Method
from tests.pictures import blotches, write_folder

MOMENTS = "color_moments"


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp("map"), 60)


@pytest.fixture
def collection(pictures):
    return cbir.Index(pictures).build([MOMENTS])


def clusters():
    rng = np.random.default_rng(1)
    groups = np.repeat(np.arange(3), 20)
    vectors = 10 * np.eye(3)[groups] + rng.normal(size=(60, 3))
    return cdist(vectors, vectors), groups


def nearest_other(points):
    return (cdist(points, points) + np.diag(np.full(len(points), np.inf))).argmin(axis=1)


@pytest.mark.parametrize(
    "distort",
    [lambda d: d, lambda d: d - 50, lambda d: d * 1e-9, lambda d: d + np.triu(d) / 3],
    ids=["plain", "negative", "minute", "asymmetric"],
)
def test_clusters_stay_together(distort):
    distances, groups = clusters()
    points = embed(distort(distances))
    assert (groups[nearest_other(points)] == groups).all()
    assert np.hypot(*points.T).max() == pytest.approx(1)


def test_the_seed_alone_decides_the_layout():
    distances, _ = clusters()
    assert np.array_equal(embed(distances, 3), embed(distances, 3))
    assert not np.array_equal(embed(distances, 3), embed(distances, 4))


def test_a_handful_of_points_keep_their_true_distances():
    triangle = np.array([[0, 3, 4], [3, 0, 5], [4, 5, 0]], float)
    points = embed(triangle)
    gaps = cdist(points, points)
    assert gaps * 5 / gaps.max() == pytest.approx(triangle, abs=0.05)


@pytest.mark.parametrize("count", [1, 2, 3, 11, 12, 30])
def test_identical_pictures_get_distinct_finite_points(count):
    points = embed(np.zeros((count, count)))
    assert np.isfinite(points).all()
    assert len(np.unique(points, axis=0)) == count


def test_neighbours_kept_by_hand():
    line = np.array([[0, 0], [1, 0], [10, 0], [11, 0]], float)
    distances = cdist(line, line)
    assert neighbors_kept(distances, line, 1) == 1
    assert neighbors_kept(distances, line[[0, 2, 1, 3]], 1) == 0
    assert neighbors_kept(distances, np.array([[0, 0], [1, 0], [3, 0], [11, 0]]), 1) == 0.75


def test_facing_undoes_a_turn_and_a_mirror():
    points = embed(clusters()[0])
    turned = Layout(points @ np.array([[0.6, 0.8], [0.8, -0.6]]), 1)
    assert turned.facing(Layout(points, 1)).points == pytest.approx(points)


@pytest.mark.parametrize("spec", [MOMENTS, "primitives", "grade_sum"])
def test_a_layout_is_made_from_the_distances_of_a_search(collection, spec):
    ranker = cbir.method(spec)
    layout = CollectionMap(collection).layout(ranker)
    searched = np.array([collection.query(image).distances(ranker) for image in range(60)], float)
    assert np.array_equal(layout.points, embed(searched))


def test_a_layout_is_cached_for_its_own_settings(pictures, monkeypatch):
    def layout(spec):
        return CollectionMap(cbir.Index(pictures).build(())).layout(cbir.method(spec))

    first, symmetric = layout("primitives"), layout("primitives:symmetric=true")
    assert not np.array_equal(first.points, symmetric.points)
    monkeypatch.setattr(maps, "embed", lambda *_: pytest.fail("laid out again"))
    again = layout("primitives")
    assert np.array_equal(again.points, first.points)
    assert again.kept == first.kept


def test_a_large_collection_is_sampled_by_seed(collection):
    sample = CollectionMap(collection, size=40)
    assert sample.is_sample
    assert not CollectionMap(collection).is_sample
    assert len(set(sample.images)) == 40
    assert np.array_equal(sample.images, CollectionMap(collection, size=40).images)
    assert not np.array_equal(sample.images, CollectionMap(collection, 40, seed=1).images)


@pytest.mark.parametrize("spec", [MOMENTS, "grade_sum"])
def test_pictures_off_the_map_are_placed_among_their_own_kind(collection, spec):
    ranker, sample = cbir.method(spec), CollectionMap(collection, size=45)
    layout = sample.layout(ranker)
    left_out = sorted(set(range(60)) - set(sample.images))[:4]
    queries = [*map(collection.query, left_out), collection.query(np.array(blotches(300)))]
    placed = sample.place(queries, ranker, layout)
    beside = sample.images[cdist(placed, layout.points).argmin(axis=1)]
    expected = [*(collection.labels[image] for image in left_out), "red"]
    assert [collection.labels[image] for image in beside] == expected
    member = collection.query(int(sample.images[7]))
    assert np.array_equal(sample.place([member], ranker, layout), layout.points[[7]])


def test_a_collection_of_one(tmp_path):
    collection = cbir.Index(write_folder(tmp_path, 1)).build(())
    ranker, single = cbir.method(MOMENTS), CollectionMap(collection)
    layout = single.layout(ranker)
    outside = collection.query(np.array(blotches(5)))
    assert single.place([outside], ranker, layout).tolist() == [[0, 0]]


def test_a_faulty_method_is_named(collection):
    class Faulty(Method):
        name = "faulty"

        def extract(self, pixels):
            return pixels.mean(axis=(0, 1))

        def distances(self, query, gallery):
            raise ValueError("no")

    with pytest.raises(MethodError, match=r"faulty failed on .*ValueError: no"):
        CollectionMap(collection).layout(Faulty())


@pytest.mark.parametrize(
    "fault", [lambda n: 1 / 0, lambda n: np.zeros(1), lambda n: np.full(n, np.nan)]
)
def test_a_method_that_fails_only_on_the_sample_is_named(collection, fault):
    class Fussy(Method):
        name = "fussy"

        def extract(self, pixels):
            return pixels.mean(axis=(0, 1))

        def distances(self, query, gallery):
            return fault(20) if len(gallery) == 20 else super().distances(query, gallery)

    sample, outside = CollectionMap(collection, size=20), collection.query(np.array(blotches(300)))
    with pytest.raises(MethodError, match=r"fussy failed on \w+/\d+\.png"):
        sample.layout(Fussy())
    with pytest.raises(MethodError, match="fussy failed on"):
        sample.place([outside], Fussy(), Layout(np.zeros((20, 2)), 1))
