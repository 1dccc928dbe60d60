import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse.csgraph import shortest_path
from skimage import data, measure, morphology

import cbir
from cbir.methods.water_filling.flooding import flood
from cbir.methods.water_filling.method import flood_feature
from cbir.methods.water_filling.thinning import thinned


def drawn(text):
    return np.array([[mark == "#" for mark in row] for row in text.split()])


def blobs(seed):
    noise = np.random.default_rng(seed).normal(size=(40, 70))
    return ndimage.gaussian_filter(noise, seed / 2) > 0


@pytest.mark.parametrize("seed", range(8))
def test_thinning_is_scikit_images(seed):
    assert np.array_equal(thinned(blobs(seed)), morphology.thin(blobs(seed)))


@pytest.mark.parametrize(
    ("shape", "time", "forks", "loops"),
    [
        ("#", 1, 0, 0),
        ("#####", 5, 0, 0),
        ("#.. .#. ..#", 3, 0, 0),
        ("#.. #.. ###", 5, 0, 0),
        ("##### ..#.. ..#..", 5, 1, 0),
        (".#. ### .#.", 3, 2, 0),
        ("### #.# ###", 5, 0, 1),
        (".#. #.# .#.", 3, 0, 1),
        ("##### #.#.# #####", 7, 2, 2),
    ],
)
def test_shapes_by_hand(shape, time, forks, loops):
    water = flood(drawn(shape))
    assert [*water.times, *water.forks, *water.loops] == [time, forks, loops]


@pytest.mark.parametrize("seed", range(4))
def test_each_piece_matches_shortest_paths_and_the_euler_number(seed):
    edges = thinned(blobs(seed)[:25, :30])
    water, (labels, count) = flood(edges), ndimage.label(edges, np.ones((3, 3)))
    assert np.array_equal(water.pieces[edges] + 1, labels[edges])
    assert len(water.times) == count
    for piece in range(count):
        y, x = np.nonzero(labels == piece + 1)
        dy, dx = np.abs(y[:, None] - y), np.abs(x[:, None] - x)
        corner = edges[y[:, None], x] | edges[y, x[:, None]]
        joined = (dy + dx == 1) | ((dy == 1) & (dx == 1) & ~corner)
        assert water.times[piece] == 1 + shortest_path(joined, indices=0).max()
        assert water.forks[piece] == (joined.sum(axis=1) - 2).clip(0).sum()
        assert water.loops[piece] == 1 - measure.euler_number(labels == piece + 1, connectivity=2)


def test_the_feature_of_a_long_line_and_a_figure_of_eight():
    feature = flood_feature(flood(drawn("######### ......... #####.... #.#.#.... #####....")))
    assert feature[:4].tolist() == [9, 0, 2, 7]
    assert feature[4:].reshape(3, 7).tolist() == [
        [0, 1, 1, 0, 0, 0, 0],
        [1, 0, 1, 0, 0, 0, 0],
        [1, 0, 1, 0, 0, 0, 0],
    ]


def test_a_disc_is_one_loop_and_a_flat_picture_nothing():
    method = cbir.method("water_filling")
    disc = 255 * np.pad(morphology.disk(12), 5)[..., None].repeat(3, axis=2)
    assert flood(method.edge_map(disc)).loops.tolist() == [1]
    assert not method.extract(np.full_like(disc, 200)).any()


def test_a_higher_threshold_leaves_fewer_canals():
    photo = data.coffee()[::2, ::2]
    low, high = (cbir.method("water_filling", edge_threshold=t).edge_map(photo) for t in (8, 32))
    assert 0 < high.sum() < low.sum() / 2
