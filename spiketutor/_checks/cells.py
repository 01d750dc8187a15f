"""Turning one column of a table into numbers, or saying what is in the way."""

import datetime
import decimal
import numbers
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

NUMERIC = "biuf"  # the kinds of dtype that need no conversion
NUMBERS = (numbers.Real, decimal.Decimal, np.bool_)
DATES = (datetime.date, datetime.time, datetime.timedelta, np.datetime64)

DATE = "a date or time: drop the column, make it the index, or turn it into a number"
# What a piece of text may be. The first pattern that fits any cell names the cause.
TEXTS = {
    r"[-+]?[1-9]\d{0,2}([,'’\xa0\u202f]\d{3})+|"
    r"[-+]?\d{1,3}([., '’\xa0\u202f]\d{3})+[.,]\d+": (
        "a number with a thousands separator or a decimal comma: say which when you "
        "read the file, with thousands= and decimal=','"
    ),
    r"[-+]?\d*,\d+([eE][-+]?\d+)?": (
        "a number with a decimal comma: read the file with decimal=','"
    ),
    r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}([ T].*)?|\d{1,2}:\d\d(:\d\d)?": DATE,
    r"[-+]?[\d.]+([;\t ]+[-+]?[\d.]+([eE][-+]?\d+)?)+": (
        "several numbers in one cell: give the file's separator, such as sep=';' or "
        r"sep=r'\s+', or give thousands=' ' if it is one number"
    ),
    r"−[\d.,]+": "a number with a typeset minus sign: replace '−' with '-'",
    r"-?[$£€] ?-?[\d.,]+|-?[\d.,]+\s?[%$£€]": (
        "a number with a unit: strip the symbol, then convert with pandas.to_numeric"
    ),
}
LABELS = (
    "text: drop the column, make it the index, or encode it as numbers. If the file "
    "has lines above its header, pass over them with skiprows="
)
STRAY_TEXT = (
    "text among numbers: correct the cell, list it in na_values= if it marks a gap, or "
    "pass over a line of titles or units with skiprows="
)
NUMBER_AS_TEXT = "a number stored as text: convert the column with pandas.to_numeric"
SPACES = "an empty cell with spaces in it: read the file with skipinitialspace=True"


def is_number(text: Any) -> bool:
    try:
        float(text)
    except (TypeError, ValueError):
        return False
    return True


def column_as_numbers(column: Any, name: str, rows: Any) -> NDArray[Any]:
    """An array or a pandas column as numbers, with NaN for each empty cell."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in NUMERIC:
        return np.asarray(column)
    if hasattr(column, "isna"):
        if column.dtype.kind in NUMERIC:  # nullable
            stored = getattr(column.dtype, "numpy_dtype", float)
            return column.to_numpy(np.promote_types(stored, "float32"), na_value=np.nan)
        if column.dtype.name == "category" and column.notna().any():
            raise ValueError(
                f"{name} of data holds categories: drop it, make it the index, or "
                "encode it with pandas.get_dummies"
            )
        cells = np.where(column.isna(), None, column.to_numpy(dtype=object))
    else:
        cells = column

    filled = {row: cell for row, cell in enumerate(cells) if not _is_empty(cell)}
    others = {row: cell for row, cell in filled.items() if not _is_real(cell)}
    if others:
        row, cause = _cause(others, len(filled))
        if cause == NUMBER_AS_TEXT and (spaces := _only_spaces(cells)):
            row, others, cause = spaces[0], {spaces[0]: cells[spaces[0]]}, SPACES
        shown = str(others[row]) if isinstance(others[row], str) else others[row]
        raise ValueError(
            f"{name} of data has {shown!r:.40} in row {rows[row]}, which is {cause}"
        )
    values = np.full(len(cells), np.nan)
    values[list(filled)] = list(filled.values())
    return values


def _is_empty(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    # pandas.NA, which a frame's to_numpy leaves behind, is known by name alone.
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def _only_spaces(cells: Any) -> list[int]:
    """The rows of such cells, one of which makes pandas read its column as text."""
    return [
        i for i, cell in enumerate(cells) if isinstance(cell, str) and cell.isspace()
    ]


def _is_real(cell: Any) -> bool:
    return isinstance(cell, NUMBERS) and not isinstance(cell, np.timedelta64)


def _cause(cells: dict[int, Any], filled: int) -> tuple[int, str]:
    """The most telling of the cells that are not numbers: its row, and its fault."""
    for row, cell in cells.items():
        if isinstance(cell, (*DATES, np.timedelta64)) or hasattr(cell, "to_timestamp"):
            return row, DATE
        if not isinstance(cell, str):
            return row, "not a real number: drop the column or convert it"
    texts = {row: cell.strip() for row, cell in cells.items() if not is_number(cell)}
    for pattern, cause in TEXTS.items():
        for row, text in texts.items():
            if re.fullmatch(pattern, text[:200]):
                return row, cause
    if not texts:
        return next(iter(cells)), NUMBER_AS_TEXT
    return next(iter(texts)), LABELS if len(texts) == filled else STRAY_TEXT
