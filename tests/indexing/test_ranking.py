import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays, scalar_dtypes

from cbir.indexing.codec import decode_arrays, encode_arrays
from cbir.indexing.memo import Memo
from cbir.indexing.ranking import Ranking, stable_order


@given(
    arrays(
        st.sampled_from([np.float32, np.float64]),
        array_shapes(max_dims=2, max_side=200),
        elements=st.integers(-3, 30),
    )
)
def test_order_equals_numpys_stable_sort(values):
    assert np.array_equal(stable_order(values), np.argsort(values, kind="stable"))


@given(st.lists(st.integers(0, 9), min_size=1), st.integers(0, 30), st.sampled_from([None, 0]))
def test_top_is_the_start_of_the_order(distances, count, left_out):
    ranking = Ranking(np.array(distances, np.float32), left_out)
    assert np.array_equal(ranking.top(count), ranking.order[:count])


def test_ranks_skip_the_query():
    ranking = Ranking(np.array([5.0, 0.0, 2.0, 2.0]), left_out=1)
    assert ranking.order.tolist() == [2, 3, 0]
    assert ranking.ranks.tolist() == [3, 0, 1, 2]
    assert [ranking.percentile(image) for image in (2, 3, 0)] == [100, 50, 0]


@given(
    st.dictionaries(
        st.text(max_size=3), arrays(scalar_dtypes(), array_shapes(min_dims=0, min_side=0))
    )
)
def test_arrays_survive_encoding(given_arrays):
    decoded = decode_arrays(memoryview(encode_arrays(given_arrays)))
    assert {name: (a.dtype, a.shape, a.tobytes()) for name, a in decoded.items()} == {
        name: (a.dtype, a.shape, a.tobytes()) for name, a in given_arrays.items()
    }


def test_memory_drops_the_least_recently_used():
    memo = Memo(10)
    memo.put("a", 1, 4)
    memo.put("b", 2, 4)
    memo.get("a")
    memo.put("c", 3, 4)
    assert [memo.get(key) for key in "abc"] == [1, None, 3]
