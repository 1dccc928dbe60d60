"""The sparse graph against plain dense matrices."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

from cbir.fusion.embedding import Projection
from cbir.fusion.graph import Graph
from cbir.fusion.neighbors import Links, shortest_chain
from cbir.fusion.walks import STEPS, STOPPING, _bring_largest_forward
from cbir.progress import silent


def clusters(sizes, spread=1.0, dimensions=32):
    random = np.random.default_rng(0)
    classes = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centers = random.normal(size=(len(sizes), dimensions))
    points = centers[classes] + spread * random.normal(size=(len(classes), dimensions))
    return normalize(points).astype(np.float32), classes


def dense_walks(graph, reach):
    count = len(graph.vectors)
    step, walks = np.zeros((count, count)), np.eye(count)
    np.put_along_axis(step, graph.links.images, graph.links.chances(graph.links), axis=1)
    for _ in range(STEPS):
        walks = STOPPING * np.eye(count) + (1 - STOPPING) * step @ walks
        walks = normalize(walks * (walks >= np.sort(walks)[:, [-reach]]), "l1")
    return walks


def test_links_are_the_exact_nearest_neighbours():
    vectors, _ = clusters([200, 200, 200])
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -1)
    links = Links.among(vectors, 12, silent)
    np.testing.assert_allclose(links.cosines, -np.sort(-cosines)[:, :12], atol=1e-6)
    np.testing.assert_allclose(
        np.take_along_axis(cosines, links.images, 1), links.cosines, atol=1e-6
    )


@pytest.mark.parametrize("reach", [40, 300])
def test_likeness_equals_the_dense_formula(reach):
    vectors, _ = clusters([100, 100, 100], spread=2)
    graph = Graph.build(vectors, 10, reach, silent)
    walks = dense_walks(graph, reach)
    expected = [rows @ rows.T for rows in (vectors, np.sqrt(walks), normalize(walks @ vectors))]
    chosen, weights = [3, 150, 299], np.array([1.0, -0.5, 2.0])
    anchors = graph.members(chosen)
    for found, table, whole in zip(
        graph.likeness(anchors, weights), anchors.among_themselves(), expected, strict=True
    ):
        np.testing.assert_allclose(found, weights @ whole[chosen], atol=2e-3)
        np.testing.assert_allclose(table, whole[np.ix_(chosen, chosen)], atol=2e-3)


def test_an_outsiders_walk_is_a_step_onto_its_neighbours_walks():
    vectors, _ = clusters([40, 41], spread=2)
    graph = Graph.build(vectors[1:], 8, 80, silent)
    links, walks = graph.links_of(vectors[0]), dense_walks(graph, 80)
    walk = links.chances(graph.links)[0] @ walks[links.images[0]]
    overlap = graph.likeness(graph.outsider(vectors[0]), np.ones(1)).overlap
    np.testing.assert_allclose(overlap, np.sqrt(walks) @ np.sqrt(walk), atol=2e-3)


@given(st.lists(st.integers(0, 6), min_size=1, max_size=40), st.integers(1, 40))
def test_selection_brings_the_largest_forward(numbers, count):
    values, positions = np.array(numbers, np.float32), np.arange(len(numbers), dtype=np.int32)
    _bring_largest_forward(values, positions, min(count, len(numbers)))
    assert sorted(values[:count]) == sorted(numbers)[-count:]
    assert [numbers[position] for position in positions] == values.tolist()


def test_a_chain_follows_a_curve_in_short_steps():
    angles = np.radians(np.arange(0, 150, 10))
    vectors = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    links = Links.among(vectors, 3, silent)
    assert shortest_chain(links, links.row(2), 7, 2) == [3, 4, 5, 6, 7]


def test_no_chain_crosses_between_islands():
    vectors, classes = clusters([10, 10], spread=0.1)
    links = Links.among(vectors, 3, silent)
    assert shortest_chain(links, links.row(0), int(np.argmax(classes != classes[0])), 0) == []


def test_memory_does_not_grow_with_the_square():
    vectors, _ = clusters([3000] * 4, dimensions=8)
    Graph.build(vectors[:50], 5, 16, silent)
    tracemalloc.start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cbir.indexing.workers.core_count", lambda: 2)
        Graph.build(vectors, 5, 16, silent)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(vectors) ** 2 / 2


def test_projection_matches_scikit_learn():
    features = (
        np.random.default_rng(0).normal(0, np.linspace(40, 5, 30), (3000, 30)).astype(np.int8)
    )
    mean = features.mean(axis=0, dtype=np.float32)
    svd = TruncatedSVD(8, algorithm="arpack", random_state=0)
    expected = normalize(svd.fit_transform(normalize(features - mean)) / svd.singular_values_**0.5)
    found = Projection.fit(features, mean, 8, 0.5)(features)
    np.testing.assert_allclose(found[:50] @ found.T, expected[:50] @ expected.T, atol=2e-3)
