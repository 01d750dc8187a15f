from itertools import product

import numpy as np
import pytest

import spiketutor as st
from spiketutor.diagnosis import _other_rows, _recount
from spiketutor.diagnosis._held_out import held_out_variance
from spiketutor.diagnosis._levelled import find_rank
from spiketutor.diagnosis._other_rows import rank_despite_giants, rank_without
from spiketutor.diagnosis._rank import RankTest
from spiketutor.diagnosis._spectrum import Spectrum


class StartingAt:
    """Stands in for a generator, to choose the row that is left out."""

    def __init__(self, row):
        self.row = row

    def permutation(self, n):
        return np.roll(np.arange(n), -self.row)


@pytest.mark.parametrize(
    "passes",
    [lambda x: x.var() > 4, lambda x: x.max() < 5],
    ids=["large rows help", "large rows hinder"],
)
def test_the_forecast_is_fair_over_every_possible_table(passes, monkeypatch):
    """Whatever the test, the forecasts add up to the error on a new row."""

    def any_test(others, rng):
        return RankTest(np.full(int(passes(others.values[:, 0])), 0.02), np.nan)

    monkeypatch.setattr(_other_rows, "find_rank", any_test)
    monkeypatch.setattr(_other_rows, "ROWS_TO_TRY", ())
    monkeypatch.setattr(_other_rows, "testable", lambda one: one.eigenvalues)
    monkeypatch.setattr(_recount, "FEWEST_ROWS", 0)
    values, n, forecast, truth = np.array([0.0, 1.0, 3.0, 9.0]), 4, 0, 0
    for column in map(np.array, product(values, repeat=n)):
        for row in range(n):
            if np.ptp(others := np.delete(column, row)) and passes(others):
                truth += np.mean((values - others.mean()) ** 2) * (n - 1) / n
            if np.ptp(column):
                spectrum = Spectrum(column[:, None], standardize=False)
                test, recounts = _recount.rank_and_recounts(spectrum, StartingAt(row))
                real = test.p_values < 1
                found = held_out_variance(spectrum, real, test.bar, recounts, None)
                forecast += found.sum() * spectrum.unit**2
    assert forecast == pytest.approx(truth, rel=1e-6)


@pytest.mark.parametrize("left_out", [7, 8])
def test_a_wild_row_is_noise_whether_or_not_it_is_the_one_left_out(left_out):
    rng = np.random.default_rng(1)
    data = st.sample_data(40, st.simulate.random_direction(30, rng=rng), 40, rng=rng)
    data[7] = 100 * rng.standard_normal(30)
    rank, test = rank_without(Spectrum(data, standardize=False), left_out, rng)
    assert rank == (1 if left_out == 7 else 2)  # which must not depend on the row
    assert (test.p_values <= 0.05).tolist() == [False, True]


def test_a_giant_seldom_hides_the_shape_that_it_shares_with_small_rows():
    rng, missed = np.random.default_rng(2), np.zeros(2)
    for _ in range(100):
        sizes = np.r_[1e5, rng.lognormal(0, 1.5, 17)][:, None]
        trends = np.outer(rng.normal(0, 0.05, 18), np.arange(18))
        data = sizes * np.exp(trends + rng.normal(0, 0.005, (18, 18)).cumsum(axis=1))
        spectrum = Spectrum(data, standardize=False)
        tests = find_rank(spectrum, rng), rank_despite_giants(spectrum, rng)
        missed += [test.p_values.size == 0 for test in tests]
    assert missed[1] < missed[0] / 2


def test_components_that_rounding_hides_beside_a_giant_are_not_counted():
    rng = np.random.default_rng(5)
    data = rng.standard_normal((30, 3)) @ rng.standard_normal((3, 10))
    data += 0.01 * rng.standard_normal(data.shape)
    data[0] *= 1e12
    rank, test = rank_without(Spectrum(data, standardize=False), 0, rng)
    assert test.p_values.size <= 1 < rank


def test_the_ceiling_of_a_small_table_divides_its_own_eigenvalues():
    rng, divides = np.random.default_rng(3), []
    for _ in range(20):
        found = st.diagnose(1000 * st.sample_data(30, np.ones(20), 30, rng=rng))
        if found.rank and np.isfinite(ceiling := found.noise_ceiling):
            divides.append(found.spectrum[found.rank] <= ceiling < found.eigenvalues[0])
    assert len(divides) >= 10
    assert all(divides)


@pytest.mark.parametrize(("groups", "p"), [(4, 30), (8, 40), (4, 2000)])
def test_replicates_in_pairs_are_all_used(groups, p):
    rng = np.random.default_rng(4)
    data = np.repeat(rng.standard_normal((groups, p)), 2, axis=0)
    assert st.diagnose(data + 0.2 * rng.standard_normal(data.shape)).rank == groups - 1


def test_the_verdict_says_when_a_row_was_hidden():
    noise = np.random.default_rng(7).standard_normal((200, 10))
    assert "hides one random row" in " ".join(st.diagnose(noise[:20]).verdict)
    assert "hides one random row" not in " ".join(st.diagnose(noise).verdict)


def test_a_forecast_far_above_the_eigenvalue_is_pointed_out():
    rng = np.random.default_rng(0)
    data = np.repeat(2 * rng.standard_normal((2, 10)), 8, axis=0)
    data += rng.standard_normal(data.shape)
    data[3, 2] = 100
    found = st.diagnose(data, standardize=True)
    assert found.held_out_variance.sum() > 1.5 * found.eigenvalues.sum()
    assert "the forecast is far above that" in " ".join(found.verdict)


def test_a_component_is_called_borderline_only_if_it_needs_some_of_the_rows():
    rng, called = np.random.default_rng(6), {}
    for beta in 2.5, 100:
        tables = (st.sample_data(beta, np.ones(16), 16, rng=rng) for _ in range(30))
        reports = [found for found in map(st.diagnose, tables) if found.rank == 1]
        called[beta] = np.mean(["is borderline" in repr(found) for found in reports])
    assert called[2.5] > 0.25
    assert called[100] == 0
