import re
import subprocess
import sys
import tracemalloc

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits, load_sample_image
from sklearn.decomposition import PCA
from sklearn.feature_extraction.image import extract_patches_2d

import spiketutor as st
from spiketutor.diagnosis._held_out import leave_one_out
from spiketutor.diagnosis._overlap import estimate_overlaps
from spiketutor.diagnosis._spectrum import Spectrum


def spiked(betas, n, p, rng):
    rng = np.random.default_rng(rng)
    directions = np.linalg.qr(rng.standard_normal((p, len(betas))))[0].T
    return st.sample_data(betas, directions, n, rng=rng), directions


COUNTS = np.clip(np.round(100 + 8 * spiked([30, 10], 80, 12, 0)[0]), 0, 255)
FOUND = st.diagnose(COUNTS)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("shape", [(120, 30), (30, 120), (40, 40)])
def test_components_and_eigenvalues_are_scikit_learns(shape, standardize):
    data = spiked([80, 30], *shape, 1)[0]
    found = st.diagnose(data, standardize=standardize)
    scaled = data / data.std(axis=0, ddof=1) if standardize else data
    reference = PCA(found.rank, svd_solver="full").fit(scaled)
    assert found.rank >= 2
    assert_allclose(found.eigenvalues, reference.explained_variance_)
    assert_allclose(found.components, reference.components_, atol=1e-9)


@pytest.mark.parametrize(
    ("data", "unit"),
    [
        (COUNTS + 1e12, 1),
        (COUNTS * 1e-150, 1e-150),
        (COUNTS * 1e150, 1e150),
        (COUNTS.astype(np.float32) + 1e6, 1),
        (COUNTS.astype(np.float16), 1),
        (COUNTS.astype(np.uint8), 1),
        (COUNTS.tolist(), 1),
        (np.asfortranarray(COUNTS), 1),
        (pd.DataFrame(COUNTS).astype("UInt8"), 1),
        (pd.DataFrame(COUNTS).astype({0: "Float64", 1: "Int64", 2: object}), 1),
    ],
)
def test_units_and_types_change_nothing(data, unit):
    found = st.diagnose(data)
    assert found.rank == FOUND.rank == 2
    assert_allclose(found.components, FOUND.components, atol=1e-10)
    assert_allclose(found.overlap, FOUND.overlap)
    assert_allclose(found.held_out_variance / unit**2, FOUND.held_out_variance)
    assert_allclose(found.noise_variance / unit**2, FOUND.noise_variance)


@pytest.mark.parametrize("unit", [1e-300, 1e-200, 1e-160, 1e153, 1e200, 1e300])
def test_components_survive_units_whose_squares_do_not(unit):
    found = st.diagnose(COUNTS * unit)
    assert_allclose(found.components, FOUND.components)
    assert_allclose(found.overlap, FOUND.overlap)
    for name in ("spectrum", "held_out_variance", "noise_variance", "noise_ceiling"):
        variance = getattr(found, name) * (found.unit / unit) ** 2
        assert_allclose(variance, getattr(FOUND, name), rtol=1e-4)
    assert "No float holds" in found.verdict[0]
    assert "No float holds" not in FOUND.verdict[0]
    assert found.plot().has_data()


def test_standardising_removes_each_columns_unit():
    mixed = st.diagnose(COUNTS * np.logspace(-200, 200, 12), standardize=True)
    plain = st.diagnose(COUNTS, standardize=True)
    assert_allclose(mixed.components, plain.components)
    assert_allclose(mixed.held_out_variance, plain.held_out_variance)


@pytest.mark.parametrize("standardize", [False, True])
def test_constant_and_empty_lines_change_nothing(standardize):
    padded = np.insert(COUNTS, [0, 5], [0.1, np.nan], axis=1)
    padded = np.insert(padded, [0, 40, 80], np.nan, axis=0)
    before = padded.copy()
    found, plain = (st.diagnose(d, standardize=standardize) for d in (padded, COUNTS))
    assert_allclose(found.components, np.insert(plain.components, [0, 5], 0, axis=1))
    for name in ("held_out_variance", "overlap", "p_values", "noise_variance"):
        assert_allclose(getattr(found, name), getattr(plain, name))
    assert "80 observations (rows) of 14 variables" in repr(found)
    assert "constant or empty: 2 columns" in repr(found)
    assert_array_equal(padded, before)


@pytest.mark.parametrize("standardize", [False, True])
def test_read_only_input_is_enough(standardize):
    data = COUNTS.copy()
    data.flags.writeable = False
    assert st.diagnose(data, standardize=standardize).rank > 0


def test_the_default_answer_repeats():
    assert st.diagnose(COUNTS).noise_ceiling == FOUND.noise_ceiling
    assert st.diagnose(COUNTS, rng=1).noise_ceiling != FOUND.noise_ceiling


@pytest.mark.parametrize("betas", [[0], [1e4, 50, 20]])
def test_the_noise_level_of_a_wide_table(betas):
    found = st.diagnose(spiked(betas, 100, 1000, 2)[0])
    assert found.noise_variance == pytest.approx(1, abs=0.02)


def test_the_running_example():
    data, u = spiked([2], 1000, 500, 3)
    found = st.diagnose(data)
    truth = st.projection_risk(found.components[0], u[0], 2)
    assert found.overlap[0] == pytest.approx(truth.overlap, abs=0.07)
    assert found.held_out_variance[0] == pytest.approx(truth.captured, abs=0.4)


def test_equal_spikes_get_their_subspaces_overlap():
    data, directions = spiked([30, 6, 6], 300, 100, 4)
    found = st.diagnose(data)
    assert found.groups[:3].tolist() == [0, 1, 1]
    truth = np.sum((found.components[1:3] @ directions[1:].T) ** 2) / 2
    assert_allclose(found.overlap[1:3], truth, atol=0.03)
    assert "Components 2–3 mix" in repr(found)


def test_digits_are_forecast_well_and_get_no_false_overlap():
    digits, rng = load_digits().data, np.random.default_rng(5)
    truth = PCA().fit(digits).components_
    predicted = observed = refusals = 0
    for _ in range(30):
        training, held_out = np.split(rng.permutation(digits), [64])
        found = st.diagnose(training)
        predicted += found.held_out_variance[:3].sum()
        observed += np.var(held_out @ found.components[:3].T, axis=0).sum()
        first = np.flatnonzero(found.groups == 0)
        overlap = np.sum((found.components[first] @ truth[first].T) ** 2) / len(first)
        assert not abs(found.overlap[0] - overlap) > 0.2
        assert np.isnan(found.overlap).tolist() == list(map(bool, found.reasons))
        refusals += "No overlap can be given" in repr(found)
    assert predicted / observed == pytest.approx(1, abs=0.05)
    assert refusals


def overlap_errors(found, truth):
    for group in np.unique(found.groups[np.isfinite(found.overlap)]):
        members = np.flatnonzero(found.groups == group)
        cosines = found.components[members] @ truth[members].T
        yield abs(found.overlap[members[0]] - np.sum(cosines**2) / len(members))


def test_patches_that_miss_a_direction_of_rare_rows_get_no_false_overlap():
    image = load_sample_image("flower.jpg").astype(float)
    patches = extract_patches_2d(image, (3, 4), max_patches=3000, random_state=13)
    patches, rng = patches.reshape(3000, 36), np.random.default_rng(13)
    truth, errors = PCA().fit(patches).components_, []
    for _ in range(100):
        errors += overlap_errors(st.diagnose(rng.permutation(patches)[:36]), truth)
    assert len(errors) > 10
    assert max(errors) < 0.2


@pytest.mark.parametrize("name", ["china.jpg", "flower.jpg"])
def test_patches_without_their_means_are_forecast_whatever_their_sizes(name):
    image = load_sample_image(name).mean(axis=2)
    patches = extract_patches_2d(image, (6, 6), max_patches=3000, random_state=15)
    patches = patches.reshape(3000, 36) - patches.mean(axis=(1, 2))[:, None]
    rng, forecasts, unselected = np.random.default_rng(15), [], []
    for _ in range(60):
        training = patches[rng.choice(3000, 36, replace=False)]
        forecasts.append(st.diagnose(training).held_out_variance[:3].sum())
        spectrum = Spectrum(training, standardize=False)
        unselected.append(leave_one_out(spectrum, 3).sum() * spectrum.unit**2)
    # Held-out rows would take thousands of splits, but a fixed three have no bias.
    assert np.count_nonzero(forecasts) >= 58
    assert np.sum(forecasts) / np.sum(unselected) == pytest.approx(1, abs=0.1)


def test_a_weak_spike_in_a_small_table_gets_no_rough_overlap():
    rng, errors, refusals = np.random.default_rng(16), [], 0
    for _ in range(200):
        data, u = spiked([1], 100, 20, rng)
        found = st.diagnose(data)
        errors += overlap_errors(found, u) if found.rank == 1 else []
        refusals += "too small" in repr(found)
    assert refusals > 10
    assert np.sum(np.array(errors) > 0.2) <= 1


def test_an_ordinary_spike_usually_gets_an_overlap():
    found = [st.diagnose(spiked([2], 200, 100, seed)[0]) for seed in range(30)]
    assert sum(np.isfinite(each.overlap[:1]).any() for each in found) >= 20


def test_long_tailed_columns_that_may_swap_get_no_overlap():
    rng, reasons = np.random.default_rng(17), []
    for _ in range(200):
        # The second column has the larger variance, but small samples seldom show it.
        data = spiked([30], 30, 10, rng)[0] * np.r_[10, np.ones(9)]
        data[:, 1] = 5 * rng.lognormal(0, 1.5, 30)
        found = st.diagnose(data)
        reasons += (
            found.reasons[:1] if found.leading_columns[:1] == ("column 0",) else []
        )
    assert sum("too unsure" in reason for reason in reasons) > 0


def test_a_small_sample_that_misses_a_rare_rival_gets_no_overlap():
    rng, errors, refusals = np.random.default_rng(21), [], 0
    for _ in range(30):
        # One row in twenty lies far along the second direction, which is the stronger.
        data, u = spiked([50, 0], 20, 20, rng)
        data += 50 * np.outer(rng.random(20) < 1 / 20, u[1])
        found = st.diagnose(data)
        errors += overlap_errors(found, u[::-1]) if found.rank == 1 else []
        refusals += "a rare kind of row" in "".join(found.reasons)
    assert refusals > 3
    assert np.sum(np.array(errors) > 0.2) <= 1


def test_an_overlap_comes_with_the_rarity_of_what_may_be_missing():
    assert np.isfinite(FOUND.overlap[0])
    one_in = int(re.search(r"rarer than 1 in (\d+)", " ".join(FOUND.verdict))[1])
    chance_of_absence = (1 - 1 / one_in) ** FOUND.n
    assert chance_of_absence == pytest.approx(0.05, abs=0.005)


def test_a_standardised_group_that_reaches_the_bulk_gets_no_overlap():
    rng, errors = np.random.default_rng(14), []
    for _ in range(60):
        data, u = spiked([4], 60, 60, rng)
        spectrum = Spectrum(data, standardize=True)
        # As if the top of the bulk had passed the test by chance.
        overlaps = estimate_overlaps(spectrum, leave_one_out(spectrum, 2))
        if overlaps.groups[1] == 0:
            truth = np.sum((spectrum.components(2) @ u[0]) ** 2) / 2
            errors.append(overlaps.overlap[0] - truth)
    assert len(errors) > 20
    assert np.sum(np.array(errors) > 0.2) <= 2


def test_a_noisy_column_and_an_outlying_row_are_named():
    noise = np.random.default_rng(6).standard_normal((200, 20))
    frame = pd.DataFrame(noise * np.r_[10, np.ones(19)]).add_prefix("x")
    assert "mostly column 'x0'" in st.diagnose(frame).verdict[2]
    noise[7] *= 30
    found = st.diagnose(noise)
    assert found.rank == 0
    assert "mostly row 7" in repr(found)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("shape", [(200, 100), (30, 90)])
def test_copied_rows_are_set_aside(shape, standardize):
    data = spiked([20], *shape, 11)[0]
    plain = st.diagnose(data, standardize=standardize)
    for copies in (data, data[[3]], data[[3, 3, 7]]):
        found = st.diagnose(np.r_[data, copies], standardize=standardize)
        assert found.rank == plain.rank
        assert_allclose(found.held_out_variance, plain.held_out_variance)
        assert f"copies of others: {len(copies)} row" in found.verdict[0]
    assert "copies" not in repr(plain)


def test_rows_dwarfed_by_a_fill_value_are_not_copies():
    data = spiked([20], 60, 30, 18)[0]
    data[5] = 1e36
    assert st.diagnose(data).n == 60


@pytest.mark.parametrize("means", [0, np.arange(30)], ids=["zero", "shifted"])
def test_blank_rows_are_not_copies(means):
    data = spiked([20], 60, 30, 18)[0]
    data[:8], data[9] = 0, data[10]
    assert st.diagnose(data + means).n == 59
    counts = np.random.default_rng(0).poisson(2, (60, 30))
    counts[:3] = 0
    assert st.diagnose(counts + means).n == 60


def test_rows_that_repeat_by_chance_are_kept_and_pointed_out():
    found = st.diagnose(np.random.default_rng(12).integers(0, 3, (200, 4)))
    assert found.n == 200
    assert "seem to repeat" in repr(found)


@pytest.mark.parametrize("size", [8, 16, 32, 64])
@pytest.mark.parametrize("k", [1, 2, 3])
def test_the_top_of_a_tied_spectrum_is_found(size, k):
    for data in (np.eye(size), np.r_[np.eye(size), -np.eye(size)]):
        assert len(Spectrum(data, standardize=True, k=k).eigenvalues) == k


def test_names_are_escaped_in_html():
    frame = pd.DataFrame(COUNTS * np.r_[50, np.ones(11)]).add_prefix("<b>&")
    page = st.diagnose(frame)._repr_html_()
    assert "<b>" not in page
    assert page.count("&lt;b&gt;&amp;0") == 2  # in the table, and in the warning


def test_a_long_table_is_cut_short():
    found = st.diagnose(spiked(np.full(18, 500), 150, 60, 7)[0])
    assert f"{found.rank - 15} more" in repr(found)


@settings(max_examples=60)
@given(
    n=some.sampled_from([2, 3, 4, 9, 60]),
    p=some.sampled_from([1, 2, 3, 30]),
    beta=some.sampled_from([-0.99, 0, 1, 30, 1e6, 1e20]),
    standardize=some.booleans(),
    ties=some.booleans(),
    seed=some.integers(0, 1000),
)
def test_any_size_gives_a_consistent_answer(n, p, beta, standardize, ties, seed):
    data = spiked([beta], n, p, seed)[0]
    if ties:
        data = np.sign(data - np.median(data, axis=0))
    found = st.diagnose(data, standardize=standardize)
    assert 0 <= found.rank < min(n - 1, p)
    assert found.components.shape == (found.rank, p)
    assert 0 <= found.noise_variance < np.inf
    assert np.all((found.p_values > 0) & (found.p_values <= 1))
    assert np.all(found.p_values[-1:] <= 0.05)
    assert np.all(np.isfinite(found.held_out_variance) & (found.held_out_variance >= 0))
    assert not np.any((found.overlap < 0) | (found.overlap > 1))
    assert f"{n} observations" in found._repr_html_()


def test_directions_lost_in_rounding_are_counted():
    assert "Left out: 11 directions" in repr(st.diagnose(COUNTS * np.r_[1e9, [1] * 11]))
    assert "Left out" not in repr(FOUND)


def test_data_without_noise():
    rng = np.random.default_rng(8)
    found = st.diagnose(rng.standard_normal((60, 3)) @ rng.standard_normal((3, 40)))
    assert found.rank == 3
    assert found.noise_variance < 1e-3
    assert found.plot().has_data()


def peak_memory(data):
    tracemalloc.start()
    rank = st.diagnose(data).rank
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rank >= 1
    return peak


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
@pytest.mark.parametrize("shape", [(100, 20_000), (40_000, 50)])
def test_memory_stays_near_the_datas_size(shape, dtype):
    data = np.random.default_rng(9).integers(0, 100, shape).astype(dtype)
    data[::2] += 20
    # One single-precision copy, and a few blocks.
    assert peak_memory(data) < 4 * data.size + 6e6


@pytest.mark.parametrize("spread", [0, 1])
def test_a_square_table_needs_two_square_matrices(spread):
    rng = np.random.default_rng(19)
    data = spiked([50], 800, 800, rng)[0] * rng.lognormal(0, spread, (800, 1))
    data = data.astype(np.float32)
    assert peak_memory(data) < 5 * data.nbytes


def test_an_untidy_table_costs_at_most_one_more_copy():
    data = spiked([50], 600, 600, 20)[0].astype(np.float32)
    tidy = peak_memory(data)
    assert peak_memory(pd.DataFrame(data, dtype="Float32")) < tidy + 1.5 * data.nbytes
    data[:, 3] = 7
    assert peak_memory(data) < tidy + 0.1 * data.nbytes
    data[5] = data[9]
    assert peak_memory(data) < tidy + 1.1 * data.nbytes


def test_the_plot_draws_the_numbers_on_the_callers_axes():
    ax = plt.subplots()[1]
    assert FOUND.plot(ax=ax) is ax
    drawn = {line.get_label(): line.get_ydata() for line in ax.lines}
    assert_array_equal(drawn["real: explained"], FOUND.eigenvalues)
    assert_array_equal(drawn["real: captured"], FOUND.held_out_variance)
    assert_array_equal(drawn["may be noise"], FOUND.spectrum[2:])


@pytest.mark.parametrize("shape", [(300, 100), (100, 300)])
def test_white_noise_lies_on_the_plots_line(shape):
    found = st.diagnose(3 * np.random.default_rng(10).standard_normal(shape))
    (line,) = [x for x in found.plot().lines if x.get_label() == "white noise"]
    assert_allclose(line.get_ydata(), found.spectrum, rtol=0.15)


def test_forecasts_are_drawn_as_ratios():
    ax = st.plots.predicted_and_held_out([[4], [6]], [[3], [1]], [[2], [2]])
    assert [bars.lines[0].get_ydata()[0] for bars in ax.containers] == [2.5, 1]


def test_bad_options_are_refused():
    with pytest.raises(TypeError, match="standardize must be True or False"):
        st.diagnose(COUNTS, standardize="no")
    with pytest.raises(ValueError, match="every row is the same"):
        st.diagnose(np.full((9, 3), 0.1))
    for function in (st.diagnose, st.recover.pca):
        with pytest.raises(ValueError, match="rescale"):
            function([[1e308, 0], [-1e308, 1]])


def test_diagnosing_the_blood_cells_loads_no_plotting_or_frames():
    program = (
        "import sys, spiketutor as st;"
        "assert st.diagnose(st.load_pbmc().expression[:99, :50]).rank;"
        "assert not {'matplotlib', 'pandas', 'spiketutor.plots'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_forecast_from_few_rows_is_called_rough():
    assert "rests on a few rows" in repr(st.diagnose(spiked([100], 12, 12, 0)[0]))
    assert "rests on a few rows" not in repr(FOUND)
