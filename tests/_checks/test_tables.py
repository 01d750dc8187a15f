import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

import spiketutor as st
from spiketutor._checks.tables import centred, observations

N = 30
VALUES = np.random.default_rng(0).normal(2000, 400, (N, 3)).round(2)
FRAME = pd.DataFrame(VALUES, columns=["a", "b", "c"])
CSV = FRAME.to_csv(index=False, lineterminator="\n")
RATINGS = np.random.default_rng(3).integers(1, 6, (N, 5))
HEADER, BODY = CSV.split("\n", 1)


def with_cell(cell, dtype=object):
    column = pd.Series(np.arange(N) % 7, dtype=dtype)
    column[4] = cell
    return column


@pytest.mark.parametrize("function", [st.diagnose, st.recover.pca])
@pytest.mark.parametrize(
    ("column", "remedy"),
    [
        (with_cell(np.nan, float), "gap .* row 4.*dropna"),
        (with_cell(pd.NA, "Int64"), "gap .* row 4"),
        (with_cell(None), "gap .* row 4"),
        (with_cell(" "), "gap .* row 4"),
        (with_cell(-np.inf, float), "inf in row 4"),
        (with_cell("n.d."), "'n.d.' in row 4.*na_values"),
        (with_cell(1j), "not a real number"),
        (pd.date_range("2020", periods=N), "date or time: drop"),
        (pd.date_range("2020", periods=N, tz="UTC"), "date or time"),
        (pd.period_range("2020", periods=N, freq="M"), "date or time"),
        (pd.to_timedelta(np.arange(N), unit="s"), "date or time"),
        ([datetime.date(2020, 1, 1)] * N, "date or time"),
        (["31.01.2020"] * N, "date or time"),
        (["red"] * N, "text: drop"),
        (pd.Categorical([1, 2] * 15), "categories"),
        (["1,5"] * N, "decimal=','"),
        (["1,500"] * N, "thousands="),
        (["1,234,567"] * N, "thousands="),
        (["1.5"] * N, "to_numeric"),
        (["1.5%"] * N, "with a unit"),
        (["$15"] * N, "with a unit"),
        (["−1.5"] * N, "minus sign"),
        (20240105 + 100 * (np.arange(N) % 12), "date or time"),
        (1_700_000_000 + 86_400 * np.arange(N), "time stamp.*date or time"),
        (1.7e12 - 60_000 * np.arange(N) ** 2, "time stamp"),
        (["1.5"] * (N - 1) + [" "], "' ' in row 29.*skipinitialspace"),
        (np.arange(N), "row counter"),
        (2030.0 - np.arange(N), "row counter"),
        (np.delete(np.arange(N + 2), [5, 9]), "row counter"),
        (np.random.default_rng(1).permutation(N), "row counter"),
    ],
)
def test_a_bad_column_is_named_with_its_remedy(function, column, remedy):
    with pytest.raises(ValueError, match=f"column 'odd'.*{remedy}"):
        function(FRAME.assign(odd=column))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[1, 2], [3, "x"]], "column 1 of data has 'x' in row 1"),
        ([[1, 2], [None, 4]], "column 0 has a gap"),
        (np.ma.masked_equal([[1, 2], [3, 4]], 2), "column 1 has a gap"),
        (np.c_[VALUES, np.arange(N)], "column 3 of data is a row counter"),
        (FRAME.sample(12, random_state=0).reset_index(), "'index' .* row counter"),
        (np.zeros((4, 2), "datetime64[ns]"), "column 0 .* date"),
        ([[1, 2], [3]], "equal length"),
        ([1, 2, 3], "n × p"),
        ([[1, 2]], "at least 2 observations"),
        (np.full((3, 2), np.nan), "at least 2 observations"),
        (pd.DataFrame(), "at least 2 observations"),
        ("cells.csv", "pandas.read_csv"),
        (csr_array(VALUES), "toarray"),
    ],
)
def test_a_bad_table_is_explained(data, message):
    with pytest.raises((ValueError, TypeError), match=message):
        observations(data)


@pytest.mark.parametrize(
    "data",
    [
        FRAME.set_axis(["a", "a", "a"], axis=1).astype("Float64"),
        FRAME.set_axis(["1990", "2000", "2010"], axis=1),
        FRAME.set_axis(["7157", "672", "91000"], axis=1),
        FRAME.map(lambda value: Decimal(str(value))),
        FRAME.convert_dtypes().to_numpy(),
        FRAME.to_records(index=False),
        np.ma.array(VALUES),
    ],
)
def test_other_containers_hold_the_same_numbers(data):
    assert_array_equal(observations(data), VALUES)


@pytest.mark.parametrize(
    "data",
    [
        FRAME.rank(),
        (FRAME * 1e6).round().sort_values("a"),
        VALUES * 1e-310,
        FRAME.round().sort_values("a"),
        FRAME.assign(time=np.arange(N) + 0.5),
        FRAME.assign(flag=FRAME.a > 2000),
        FRAME - FRAME.mean(),
        np.random.default_rng(2).poisson(5, (12, 5000)),
        [[1, 2], [2, 1], [3, 4], [4, 3], [5, 6]],
        FRAME[:15].assign(height=np.arange(58, 73)),
        np.c_[[60, 61, 62, 63, 65, 66, 67, 68, 69, 70, 71, 72], VALUES[:12]],
        np.r_[np.eye(2), np.zeros((9, 2)), [[1, 1]]],
        (VALUES * 1e4).round(),
        FRAME.set_axis(["2100", "1800", "2400"], axis=1),
        pd.DataFrame(RATINGS, columns=list("21354")),
        pd.DataFrame(RATINGS, columns=["1.9", "1.10", "2.1", "2.2", "3.1"]),
    ],
)
def test_measurements_do_not_pass_for_counters_or_totals(data):
    assert_array_equal(observations(data), np.asarray(data, dtype=float))


def test_unsigned_integers_do_not_wrap():
    table, unit = centred(np.array([[200, 0], [0, 100]], dtype=np.uint8))
    assert_allclose(table * unit, [[100, -50], [-100, 50]])


def by_the_recipe(text):
    return observations(pd.read_csv(io.StringIO(text), index_col=False))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace(",", ", "),
        CSV + ",,\n,,\n\n",
        CSV.replace("\n", ",\n"),
        HEADER + "\n" + BODY.replace("\n", ",\n"),
    ],
)
def test_a_file_saved_another_way_gives_the_same_table(text):
    table = by_the_recipe(text)
    assert_array_equal(table[:, :3], VALUES)
    assert not table[:, 3:].any()


@pytest.mark.filterwarnings("ignore::pandas.errors.ParserWarning")
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FRAME.to_csv(index=False, sep=";", decimal=","), "sep=';'.*decimal=','"),
        (FRAME.to_csv(index=False, sep="\t"), r"sep='\\t'"),
        (FRAME.to_csv(index=False, decimal=","), "decimal comma"),
        (FRAME.map("{:,.2f}".format).to_csv(index=False), "thousands="),
        (FRAME.to_csv(), "'Unnamed: 0' of data is a row counter"),
        (pd.concat([FRAME, FRAME / 2]).to_csv(), "'Unnamed: 0' .* row counter"),
        ("Results,,\n" + CSV, "skiprows="),
        (f"{HEADER}\nmm,kg,s\n{BODY}", "'mm' .* skiprows="),
        (FRAME.to_csv(index=False, sep=" "), "separator"),
        (FRAME.to_csv(index=False, header=False, sep=";", decimal=","), "separator"),
        ("n,a\n1,7\n2,3\n3,8\n4,1\n5,5", "'n' of data is a row counter"),
        (BODY, "header=None"),
        ("1.2,1.5,2.1\n2.4,0.3,1.1\n0.7,2.2,0.4\n1.9,1.1,2.6", "header=None"),
        ("19,20\n22,17\n16,23\n21,21", "header=None"),
        ((FRAME * [1, 10, 100]).to_csv(index=False, header=False), "header=None"),
        (pd.DataFrame(RATINGS).to_csv(index=False, header=False), "header=None"),
        (CSV + ",".join(f"{x:.2f}" for x in VALUES.sum(axis=0)), "sum of the rows"),
    ],
)
def test_a_misread_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        by_the_recipe(text)
