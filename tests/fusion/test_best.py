import shutil

import numpy as np
import pytest
from PIL import Image
from skimage import data

import cbir
from cbir.alterations import alter
from cbir.evaluation import evaluate
from cbir.fusion import best as best_module
from cbir.fusion.graph import Graph
from cbir.methods.panels import Tiles
from cbir.progress import silent
from tests.fusion.test_graph import clusters
from tests.pictures import blotches, write_folder

BEST = cbir.method("best")


@pytest.fixture(scope="module")
def photos():
    return cbir.Index("photos").build([BEST])


def test_names_labels_and_order_do_not_reach_the_ranking(tmp_path, monkeypatch):
    first = write_folder(tmp_path / "first", 30)
    second = tmp_path / "second"
    files = sorted(first.glob("*/*.png"))
    renamed = {}
    for file, number in zip(files, np.random.default_rng(0).permutation(30), strict=True):
        new_name = f"class{number % 4}/{number}.png"
        (second / new_name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, second / new_name)
        renamed[file.relative_to(first).as_posix()] = new_name

    def search(folder, queries):
        monkeypatch.setenv("CBIR_CACHE_DIR", f"{folder}-cache")
        index = cbir.Index(folder)
        return [hit for query in queries for hit in index.search(query, BEST, top=30)]

    outside = np.array(blotches(99))
    before = search(first, ["red/000.png", outside])
    after = search(second, [renamed["red/000.png"], outside])
    assert [(renamed[hit.path], hit.distance) for hit in before] == [
        (hit.path, hit.distance) for hit in after
    ]


def test_the_graph_is_cached_until_the_pictures_change(folder):
    assert not cbir.Index(folder).build(BEST.parts).is_indexed(BEST)
    built = cbir.Index(folder).build([BEST])
    reopened = cbir.Index(folder).build([])
    assert reopened.is_indexed(BEST)
    assert not reopened.is_indexed(BEST.with_settings(links=2))
    assert np.array_equal(reopened.query(0).distances(BEST), built.query(0).distances(BEST))
    blotches(50).save(folder / "red" / "new.png")
    assert not cbir.Index(folder).build(BEST.parts).is_indexed(BEST)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_tiny_collections(tmp_path, count):
    collection = cbir.Index(write_folder(tmp_path, count)).build([BEST])
    for image in range(count):
        for query in (collection.query(image), collection.query(collection.pixels(image))):
            distances = query.distances(BEST)
            assert distances[image] < 1e-3
            assert (np.delete(distances, image) > 0.5).all()
            assert query.explain(BEST, 0).distance == distances[0]
    stranger = collection.query(data.chelsea())
    assert (stranger.distances(BEST) > 0.5).all()
    assert stranger.explain(BEST, 0).panels


def test_duplicates_and_flat_pictures(tmp_path):
    write_folder(tmp_path, 9)
    for copy in range(25):
        shutil.copy(tmp_path / "red/000.png", tmp_path / f"red/copy{copy}.png")
    for name, color in {
        "black": 0,
        "white": 255,
        "red": (220, 0, 0),
        "ruby": (200, 10, 20),
    }.items():
        Image.fromarray(np.full((20, 30, 3), color, np.uint8)).save(tmp_path / f"{name}.png")
    index = cbir.Index(tmp_path)
    hits = index.search("red/000.png", BEST, top=40)
    assert all("copy" in hit.path and hit.distance < 1e-3 for hit in hits[:25])
    assert hits[25].distance > 0.1
    assert index.search("red.png", BEST)[0].path == "ruby.png"
    collection = index.build([BEST])
    assert np.isfinite([collection.query(i).distances(BEST) for i in range(len(collection))]).all()


def test_a_collection_of_one_flat_picture_many_times(tmp_path):
    for copy in range(6):
        Image.new("RGB", (8, 8)).save(tmp_path / f"{copy}.png")
    assert [hit.distance < 1e-3 for hit in cbir.Index(tmp_path).search("0.png", BEST)] == [True] * 5


@pytest.mark.parametrize("change", ["crop:100", "jpeg:40", "scale:70", "brightness:10", "crop:95"])
def test_a_copy_comes_first(photos, change):
    images = range(0, len(photos), 10)
    queries = (photos.query(alter(photos.pixels(image), change)) for image in images)
    assert [query.ranking(BEST).order[0] for query in queries] == list(images)


@pytest.mark.parametrize(("sizes", "spread"), [([5] * 200, 0.8), ([1000] * 3, 2.5)])
def test_small_and_large_classes(sizes, spread):
    """The graph must help large classes without drowning small ones."""
    vectors, classes = clusters(sizes, spread)
    graph = Graph.build(vectors, BEST.links, BEST.reach(len(vectors)), silent)
    direct, walked = [], []
    for image in range(60):
        likeness = graph.likeness(graph.members([image]), np.ones(1))
        for precisions, distances in (
            (direct, -likeness.direct),
            (walked, best_module._costs(likeness).sum(axis=0)),
        ):
            precisions.append(
                np.mean(classes[np.argsort(distances)[1 : sizes[0]]] == classes[image])
            )
    assert np.mean(walked) > np.mean(direct) + (0.1 if sizes[0] > 5 else 0)


@pytest.mark.parametrize("outside", [False, True])
def test_explanation_adds_up_and_shows_a_chain_of_neighbours(photos, outside):
    query = photos.query(alter(photos.pixels(7), "rotate:20") if outside else 7)
    lengths = []
    for match in query.ranking(BEST).order[[0, 10, 25, 40, -1]].tolist():
        explanation = query.explain(BEST, match)
        assert explanation.distance == query.distances(BEST)[match]
        assert sum(term.value for term in explanation.terms) == pytest.approx(explanation.distance)
        assert {part.label for part in BEST.parts} < {term.label for term in explanation.terms}
        chain = explanation.panels[0]
        assert isinstance(chain, Tiles)
        assert chain.pictures[0] is query.pixels
        assert np.array_equal(chain.pictures[-1], cbir.load_image(photos.thumbnail(match)))
        lengths.append(len(chain.pictures) * chain.chained)
    assert lengths[0] == 2
    assert max(lengths) > 2


def test_without_neighbours_the_order_is_that_of_the_joined_vectors(photos):
    plain = BEST.with_settings(links=0)
    vectors = plain.graph(photos).vectors
    for query in (photos.query(3), photos.query(data.coffee())):
        cosines = (vectors @ plain.anchor(query).vectors[0])[query.ranking(plain).order]
        assert (np.diff(cosines) < 1e-5).all()


@pytest.mark.parametrize(("name", "least"), [("corel900", 0.90), ("flowers500", 0.44)])
def test_quality_on_real_photos(real_data, name, least):
    whole = cbir.Index(real_data / name).build([BEST])
    scores = evaluate(whole, [BEST], ks=(20, 50))[BEST]
    assert scores["map"] >= least
    assert name != "corel900" or scores["p@50"] >= 0.90

    kept_out = range(0, len(whole), 10)
    rest = whole.subset(set(range(len(whole))) - set(kept_out))

    def precision(query, image):
        top = query.ranking(BEST).top(20)
        return np.mean([query.collection.labels[found] == whole.labels[image] for found in top])

    members = np.mean([precision(whole.query(image), image) for image in kept_out])
    outsiders = np.mean([precision(rest.query(whole.pixels(image)), image) for image in kept_out])
    assert outsiders > members - 0.03
