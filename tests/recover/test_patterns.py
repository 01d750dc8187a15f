import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from numpy.testing import assert_allclose

import spiketutor as st

sizes = some.sampled_from([1, 2, 3, 50, 100, 1000])


@pytest.mark.parametrize(
    ("beta", "n", "p"), [(0.4, 400, 200), (2, 400, 200), (3, 100, 200)]
)
def test_amplitudes_match_the_simulated_coefficients(beta, n, p):
    simulated = st.sample_spectra(beta, n, p, repeats=200, rng=0).overlaps.mean(axis=0)
    squares = st.recover.amplitudes(beta, n, p)[: min(n, p)] ** 2
    assert_allclose(np.cumsum(squares), np.cumsum(simulated), atol=0.02)


@given(beta=some.floats(0, 1e6) | some.just(1), n=sizes | some.just(10**9), p=sizes)
def test_amplitudes_are_a_decreasing_unit_vector(beta, n, p):
    amplitudes = st.recover.amplitudes(beta, n, p)
    assert amplitudes @ amplitudes == pytest.approx(1)
    assert amplitudes[-1] > 0
    assert (np.diff(amplitudes) <= 1e-12).all()


def test_changing_the_result_does_not_change_the_next_one():
    st.recover.amplitudes(0, 8, 4)[:] = 0
    assert_allclose(st.recover.amplitudes(0, 8, 4), 0.5)


def test_patterns_are_weighted_eigenvectors():
    data = st.sample_data(1, np.ones(6), 20, rng=0)
    vectors = np.linalg.eigh(np.cov(data.T))[1][:, ::-1]
    products = np.abs(vectors.T @ st.recover.patterns(data, beta=1))
    assert_allclose(products, np.diag(st.recover.amplitudes(1, 19, 6)), atol=1e-12)


@pytest.mark.parametrize("unit", [1e-300, 1, 1e300])
def test_the_ratio_of_k_equal_entries_is_one_over_k(unit):
    ratios = st.recover.inverse_participation_ratio(unit * np.tri(5))
    assert_allclose(ratios, 1 / np.arange(1, 6))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: st.recover.inverse_participation_ratio([0, 0]), "must be nonzero"),
        (lambda: st.recover.candidate(np.eye(3), [1, 1]), "each of the 3 columns"),
        (lambda: st.recover.pattern_strengths([1, 0]), "p × spins"),
        (lambda: st.recover.sign_ascent([[2.0]]), "length ≤ 1"),
        (lambda: st.recover.couplings(np.zeros((2, 2, 2))), "p × spins"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
