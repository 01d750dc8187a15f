"""The one place that reads a table of observations: an array, lists or a data frame."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spiketutor._checks.cells import DATE, NUMERIC, column_as_numbers, is_number
from spiketutor._checks.parameters import Array

COUNTER_NAMES = ("unnamed: 0", "index", "level_0", "id", "row", "#", "")
# With fewer rows than this, counts or ratings may pass for a counter by chance.
ROWS_OF_A_COUNTER, ROWS_OF_A_SHUFFLED_COUNTER = 10, 20
# A shorter run that starts past 1 is more likely ages, heights or temperatures.
ROWS_OF_A_LATE_COUNTER = 30
NAMES_TO_SEE_ORDER = 7  # fewer numbers are often in order by chance


class Table(NamedTuple):
    """Finite numbers, which may be the caller's own: never write to them.

    The dtype is as it came. Wholly empty rows are gone, and wholly empty columns hold
    zeros, so that a component still has one entry for each of the caller's columns.
    """

    values: NDArray[Any]
    rows: Sequence[Any]
    columns: Sequence[Any]

    def column(self, place: int) -> str:
        return _name(self.columns[place])

    def label(self, place: int) -> str:
        """A column's own name, if it has one."""
        name = self.columns[place]
        return str(name) if isinstance(name, str) else self.column(place)


def read_table(data: Any, *, least: int = 2) -> Table:
    """Check a table, and name the column and the remedy for whatever is wrong."""
    table = _without_gaps(_from_frame(data) if _is_frame(data) else _from_array(data))
    if len(table.values) < least or table.values.shape[1] == 0:
        raise ValueError(
            f"data must be n × p, with at least {least} observations in its rows, "
            f"got shape {table.values.shape}"
        )
    _refuse_counter(table)
    _refuse_packed_dates(table)
    _refuse_time_stamps(table)
    _refuse_totals(table)
    _refuse_lost_row(table)
    return table


def observations(data: ArrayLike, *, least: int = 2) -> Array:
    """An n × p table of finite floats. It may be the caller's: never write to it."""
    return read_table(data, least=least).values.astype(float, copy=False)


def centred(data: ArrayLike) -> tuple[Array, float]:
    """A centred copy of the table divided by its largest entry, and that divisor.

    The scaling keeps squares from overflowing or vanishing, whatever the units.
    """
    values = read_table(data).values
    # Taking off the first row is exact for a constant column, and spares a large mean.
    with np.errstate(over="ignore", invalid="ignore"):
        table = np.subtract(values, values[0], dtype=float, order="C")
        table -= table.mean(axis=0)
    unit = usable_spread(max(table.max(), -table.min()))
    table /= unit
    return table, unit


def usable_spread(spread: float) -> float:
    """The largest difference within any column, which must be a positive float."""
    if spread == 0:
        raise ValueError("data must vary, but every row is the same")
    if not np.isfinite(spread):
        raise ValueError("data is too near the largest float to centre: rescale it")
    return float(spread)


def _name(label: Any) -> str:
    return f"column {str(label)!r:.60}" if isinstance(label, str) else f"column {label}"


def _is_frame(data: Any) -> bool:
    return hasattr(data, "iloc") and data.ndim == 2


def _from_frame(frame: Any) -> Table:
    rows, columns = frame.index, list(frame.columns)
    header = str(columns[0] if columns else rows.name)
    if len(columns) <= 1 and (separator := re.search(r"[;\t|]", header)):
        raise ValueError(
            f"{_name(header)} of data is several columns in one: read the file with "
            f"sep={separator[0]!r}, and with decimal=',' if it has decimal commas"
        )
    if all(isinstance(t, np.dtype) and t.kind in NUMERIC for t in set(frame.dtypes)):
        values = np.asarray(frame)
        if values.dtype.kind in NUMERIC:  # booleans beside numbers become objects
            return Table(values, rows, columns)
    # Before pandas 3, `items` leaves every column in a cache on the caller's frame.
    return _from_columns((frame.iloc[:, j] for j in range(len(columns))), rows, columns)


def _from_array(data: Any) -> Table:
    if hasattr(data, "toarray"):
        raise TypeError("data must be dense: convert a sparse matrix with .toarray()")
    try:
        values = np.asarray(data)
    except ValueError:
        raise ValueError("data must have rows of equal length") from None
    if values.ndim == 0:
        raise TypeError(
            f"data must be an array, a list of rows or a data frame, got {data!r:.60}; "
            "read a file with pandas.read_csv, and a dict with pandas.DataFrame"
        )
    if values.ndim == 1 and (fields := values.dtype.names):
        return _from_columns((values[f] for f in fields), range(len(values)), fields)
    if values.ndim != 2:
        raise ValueError(
            f"data must be n × p, one observation to a row, got shape {values.shape}"
        )
    rows, columns = range(len(values)), getattr(data, "columns", range(values.shape[1]))
    if values.dtype.kind in "US":  # one piece of text turns every number into text
        values = np.asarray(data, dtype=object)
    if np.ma.is_masked(data):
        values = np.where(data.mask, np.nan, values)
    if values.dtype.kind in NUMERIC:
        return Table(values, rows, columns)
    return _from_columns(values.T, rows, columns)


def _from_columns(cells: Any, rows: Sequence[Any], columns: Sequence[Any]) -> Table:
    numbers = [
        column_as_numbers(column, _name(label), rows)
        for column, label in zip(cells, columns, strict=True)
    ]
    return Table(np.array(numbers).reshape(len(columns), len(rows)).T, rows, columns)


def _without_gaps(table: Table) -> Table:
    if table.values.dtype.kind != "f" or np.isfinite(table.values).all():
        return table
    empty = np.isnan(table.values)
    kept = np.flatnonzero(~empty.all(axis=1))
    values, rows = table.values[kept], np.asarray(table.rows)[kept].tolist()
    values[:, empty.all(axis=0)] = 0
    if not (finite := np.isfinite(values)).all():
        column = int(finite.all(axis=0).argmin())
        row = finite[:, column].argmin()
        fault = (
            "a gap (NaN) in row {}: drop such rows with dropna(), or fill them in"
            if np.isnan(values[row, column])
            else "an inf in row {}: drop the row, or mend the step that made it"
        )
        raise ValueError(
            f"data must be finite, but {table.column(column)} has "
            + fault.format(rows[row])
        )
    return Table(values, rows, table.columns)


def _refuse_counter(table: Table) -> None:
    """A counter's variance grows as n², so it would be the first component."""
    n, p = table.values.shape
    if n >= ROWS_OF_A_COUNTER and str(table.columns[0]).lower() in COUNTER_NAMES:
        # The index of joined frames starts again, and so repeats itself.
        index = table.values[:, 0].astype(float)
        if index[0] % 1 == 0 and np.mean(np.diff(index) == 1) > 0.7:
            raise _counter_error(table, 0)
    head = np.sort(table.values[:30], axis=0).astype(float)
    whole = (head == np.floor(head)).all(axis=0) & (head[1:] > head[:-1]).all(axis=0)
    whole &= head[-1] - 1000 * n < head[0]  # every large float is whole
    consecutive = []
    for place in np.flatnonzero(whole).tolist():
        column, label = table.values[:, place].astype(float), table.columns[place]
        steps = np.diff(np.sort(column))
        if n < 3 or steps.min() < 1:
            continue
        named = isinstance(label, str)
        if named and label.strip().lower() in COUNTER_NAMES:
            raise _counter_error(table, place)
        if n < ROWS_OF_A_LATE_COUNTER and column.min() not in (0, 1):
            continue
        ones = max(np.mean(np.diff(column) == sign) for sign in (1, -1))
        long_run = n >= ROWS_OF_A_COUNTER and ones > 0.7  # some rows may have been cut
        opens_a_file = named and place == 0 and n >= 5 and p > 1 and ones == 1
        if long_run or opens_a_file:
            raise _counter_error(table, place)
        if n >= ROWS_OF_A_SHUFFLED_COUNTER and steps.max() == 1:
            consecutive.append(place)
    if len(consecutive) == 1 and p > 1:  # several such columns are ranks
        raise _counter_error(table, consecutive[0])


def _counter_error(table: Table, place: int) -> ValueError:
    first = ", ".join(f"{value:.0f}" for value in table.values[:3, place])
    return ValueError(
        f"{table.column(place)} of data is a row counter ({first}, …): drop it, or "
        "make it the index with index_col=. If it is a measurement, add 0.5 to it, "
        "which centring takes off again"
    )


def _refuse_packed_dates(table: Table) -> None:
    """A date saved as 20240131 is read as a number."""
    first = table.values[0].astype(float)
    if len(table.values) < ROWS_OF_A_COUNTER:
        return
    for place in np.flatnonzero((first > 1900e4) & (first < 2100e4)).tolist():
        column = table.values[:, place].astype(float)
        month, day = np.divmod(column % 1e4, 100)
        valid = np.isin(month, range(1, 13)) & np.isin(day, range(1, 32))
        if valid.all() and 0 < np.ptp(column) < 200e4:
            raise ValueError(
                f"{table.column(place)} of data has {first[place]:.0f} in row "
                f"{table.rows[0]}, which is {DATE}"
            )


def _refuse_time_stamps(table: Table) -> None:
    """Seconds or milliseconds since 1970, in order, and whole minutes apart."""
    if len(table.values) < ROWS_OF_A_COUNTER:
        return
    first = table.values[0].astype(float)
    for second in (1, 1000):
        likely = (first > 3e8 * second) & (first < 4e9 * second)
        for place in np.flatnonzero(likely).tolist():
            column = table.values[:, place].astype(float)
            steps = np.diff(column)
            in_order = np.all(steps > 0) or np.all(steps < 0)
            if in_order and column[0] % 1 == 0 and not np.any(steps % (60 * second)):
                raise ValueError(
                    f"{table.column(place)} of data has {column[0]:.0f} in row "
                    f"{table.rows[0]}, a time stamp, which is {DATE}"
                )


def _refuse_totals(table: Table) -> None:
    """Spreadsheets end in a row of sums, which would be the first component."""
    values = table.values
    if len(values) < ROWS_OF_A_COUNTER:
        return
    with np.errstate(over="ignore", invalid="ignore"):
        for sample in (values[:, :3], values):  # three columns nearly always settle it
            sums = sample[:-1].sum(axis=0, dtype=float)
            if not np.all(np.abs(sample[-1] - sums) <= 1e-3 * np.abs(sums)):
                return
    terms = np.count_nonzero(values[:-1], axis=0)  # sparse counts add up by chance
    if np.count_nonzero(np.isfinite(sums) & (values[-1] != 0) & (terms > 2)) > 1:
        raise ValueError(
            f"row {table.rows[-1]} of data is the sum of the rows above it: drop it, "
            "with iloc[:-1] or by reading the file with skipfooter=1"
        )


def _refuse_lost_row(table: Table) -> None:
    """Read from a file with no header, the first observation becomes the names."""
    if not all(isinstance(name, str) for name in table.columns):
        return
    # pandas tells repeated names apart with a suffix: 2.5, 2.5.1, 2.5.2.
    stems, given = (
        [name.rpartition(".")[0] for name in table.columns],
        set(table.columns),
    )
    texts = [
        stem if f"{stem}.1" in given and stem in given else name
        for name, stem in zip(table.columns, stems, strict=True)
    ]
    if all(map(is_number, texts)) and _could_be_a_row(texts, table.values):
        raise ValueError(
            f"the column names of data ({', '.join(table.columns[:3])}, …) look like "
            "its first observation: read the file with header=None. If they are "
            "names, pass data.to_numpy()"
        )


def _could_be_a_row(texts: list[str], values: NDArray[Any]) -> bool:
    """Are these numbers like their columns' entries, and unlike a list of names?"""
    names, head = np.array(texts, dtype=float), values[:100].astype(float)
    low, high = (end(axis=0).astype(float) for end in (values.min, values.max))

    def fits(numbers: Array, *, ranges: float = 1) -> NDArray[np.bool_]:
        return np.abs(numbers - (low + high) / 2) <= ranges * (high - low) / 2

    whole = np.mean(head == np.floor(head), axis=0)
    written_alike = np.where(
        [text.strip().isdigit() for text in texts],
        whole > 0,
        (whole < 1) | (names == np.floor(names)),
    )
    if np.mean(fits(names, ranges=3) & written_alike) <= 0.8:
        return False
    # Years, wavelengths and item numbers are in order, or consecutive. Such numbers are
    # a row only if they fit their own columns, and not each other's.
    in_order = np.all(np.diff(names) > 0) or np.all(np.diff(names) < 0)
    consecutive = np.all(np.diff(np.sort(names)) == 1)
    if len(names) < NAMES_TO_SEE_ORDER and not (consecutive and names.min() in (0, 1)):
        return True
    if in_order or consecutive:
        return bool(fits(names).mean() - fits(np.roll(names, 1)).mean() > 0.5)
    return True
