import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from spiketutor.recover import overlap

A, B = np.random.default_rng(0).standard_normal((2, 4, 7))


def test_rows_broadcast():
    every_pair = (1 - cdist(A, B, "cosine")) ** 2
    assert_allclose(overlap(A[:, None], B), every_pair)
    assert_allclose(overlap(A, B), np.diag(every_pair))
    assert_allclose(overlap(A[0], B), every_pair[0])
    assert type(overlap(A[0], B[0])) is float


def test_zeros_score_nothing_and_nothing_scores_over_one():
    assert overlap([0, 0], [1, 2]) == 0
    assert np.all(overlap(A, -3 * A) <= 1)


@pytest.mark.parametrize(
    ("a", "b"), [(1, 1), ([], []), ([1], [1, 2]), (A, B[:3]), (A.T, B[0])]
)
def test_shapes_that_do_not_pair_are_refused(a, b):
    with pytest.raises(ValueError, match=r"a \(.*\) and b \(.*\) must"):
        overlap(a, b)
