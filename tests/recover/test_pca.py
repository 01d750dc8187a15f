from unittest.mock import Mock

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

import spiketutor as st
from spiketutor.recover import _pca


@pytest.mark.parametrize(("n", "p"), [(40, 10), (10, 40), (12, 12), (2, 5), (5, 1)])
def test_components_match_scikit_learn(n, p):
    data = st.sample_data(2, np.ones(p), n, rng=0) + 5
    k = min(n - 1, p, 4)
    fit, reference = st.recover.principal_components(data, k=k), PCA(k).fit(data)
    assert_allclose(fit.eigenvalues, reference.explained_variance_)
    assert_allclose(fit.components, reference.components_, atol=1e-9)
    assert_allclose(st.recover.pca(data), fit.components[0], atol=1e-9)


@pytest.mark.parametrize(
    "change",
    [
        np.negative,
        np.flipud,
        np.ndarray.tolist,
        np.float32,
        lambda data: data * 1e200,
        lambda data: data * 1e-200,
        lambda data: data + 1000000000.0,
    ],
)
def test_units_order_and_offsets_change_nothing(change):
    data = st.sample_data(2, np.arange(8), 30, rng=1)
    assert_allclose(st.recover.pca(change(data)), st.recover.pca(data), atol=1e-5)


def test_the_data_is_left_as_it_was():
    data = st.sample_data(2, np.ones(4), 9, rng=2)
    data.flags.writeable = False
    assert np.linalg.norm(st.recover.pca(data)) == pytest.approx(1)


@pytest.mark.parametrize("beta", [1e6, 1e10, 1e13, 1e18])
@pytest.mark.parametrize(("n", "p"), [(40, 10), (10, 40)])
def test_later_components_survive_a_very_strong_spike(beta, n, p):
    data = st.sample_data(beta, np.ones(p), n, rng=0)
    fit, reference = st.recover.principal_components(data, k=5), PCA(5).fit(data)
    assert_allclose(fit.eigenvalues, reference.explained_variance_, rtol=1e-5)
    assert_allclose(fit.components @ fit.components.T, np.eye(5), atol=1e-7)


def test_a_column_computed_from_others_adds_no_rank():
    data = st.sample_data(2, np.ones(4), 30, rng=0) + 1e4
    with pytest.raises(ValueError, match="rank of the centred data = 4"):
        st.recover.principal_components(np.c_[data, data.sum(axis=1)], k=5)


def test_cleaning_changes_the_eigenvalues_alone():
    data = st.sample_data(2, np.ones(4), 30, rng=0)
    fit = st.recover.principal_components(data, k=4)
    assert_allclose(fit.cleaned(np.reciprocal), np.linalg.inv(np.cov(data.T)))


def test_tied_eigenvalues():
    for p in range(3, 70):
        fit = st.recover.principal_components(np.eye(p), k=2)
        assert_allclose(fit.eigenvalues, [1 / (p - 1)] * 2)
        assert np.var(st.recover.pca(np.eye(p)), ddof=1) == pytest.approx(1 / (p - 1))


def with_spectrum(top, n, p):
    """A centred table whose squared singular values are `top`, and then 1 to 0."""
    rng, size = np.random.default_rng(0), min(n - 1, p)
    columns = rng.standard_normal((n, size))
    left = np.linalg.qr(columns - columns.mean(axis=0))[0]
    right = np.linalg.qr(rng.standard_normal((p, size)))[0].T
    values = np.r_[top, np.linspace(1, 0, size - len(top))]
    return left * np.sqrt(values) @ right, values, right


@pytest.mark.parametrize("shape", [(420, 400), (400, 420)])
@pytest.mark.parametrize(
    ("top", "iterates"), [([4], True), ([30, 9, 5], True), ([1.001], False)]
)
def test_clear_outliers_are_found_by_iteration(monkeypatch, shape, top, iterates):
    data, values, rows = with_spectrum(top, *shape)
    monkeypatch.setattr(_pca, "top_eigenpairs", Mock(wraps=_pca.top_eigenpairs))
    fit = st.recover.principal_components(data, k=len(top))
    assert _pca.top_eigenpairs.called != iterates
    assert_allclose(fit.eigenvalues * (len(data) - 1), values[: len(top)], rtol=1e-13)
    assert_allclose(fit.components, _pca.fix_signs(rows[: len(top)]), atol=1e-12)


@pytest.mark.parametrize("top", [[9, 9, 8.9], [9, 9 - 1e-13, 6], [1e12, 9, 6]])
def test_iteration_loses_no_repeated_or_dwarfed_eigenvalue(top):
    data, values, _ = with_spectrum(top, 420, 400)
    fit = st.recover.principal_components(data, k=2)
    assert_allclose(fit.eigenvalues * 419, values[:2], rtol=1e-8)


def test_a_large_table_of_low_rank():
    data = np.outer(np.sin(np.arange(400)), np.ones(400))
    assert_allclose(st.recover.pca(data), 1 / 20)
    with pytest.raises(ValueError, match="rank of the centred data = 1"):
        st.recover.principal_components(data, k=2)
