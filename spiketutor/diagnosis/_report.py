"""The result of a diagnosis, as numbers, a table, a verdict and a picture."""

import html
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from spiketutor._checks.parameters import Array
from spiketutor.diagnosis._rank import LEVEL
from spiketutor.theory._marchenko_pastur import marchenko_pastur

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HEADINGS = ("Component", "Explained", "Captured", "Overlap", "p-value", "Led by")
ROWS_SHOWN = 15
CELL_STYLE = 'style="text-align: right; padding: 0.2em 0.7em; white-space: nowrap"'


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis:
    """What to trust in a PCA. Print or display it for a table and a verdict.

    Variances divide by n − 1, and are in the data's units squared, or in those of the
    standardised columns. If no float can hold them, see `unit`.

    Attributes
    ----------
    rank : int
        The number of leading components to keep: down to the last that stands out from
        shuffled data.
    is_real : ndarray of bool, shape (rank,)
        Whether each stands out. One that does not is mostly a noisy column or a few
        large rows, and is kept only because a real one lies below it.
    noise_variance : float
        The mean variance of the directions outside those components.
    components : ndarray, shape (rank, p)
        Orthonormal rows, each with its largest entry positive. A constant or empty
        column keeps its place, with zeros.
    eigenvalues : ndarray, shape (rank,)
        The variance that each component explains in this data.
    held_out_variance : ndarray, shape (rank,)
        The variance that each is expected to capture in new data.
    overlap : ndarray, shape (rank,)
        The estimated squared cosine with the population's component. Components in one
        group share the overlap of their subspace. NaN where none can be trusted.
    p_values : ndarray, shape (rank,)
        For each m, the evidence against fewer than m components. A value of 0.02 means
        that none of 49 shuffles came as high, or that the first few fell far short. A
        component that is not real gets 1.
    groups : ndarray of int, shape (rank,)
        Components that mix have the same number here.
    reasons : tuple of str
        For each component, why its overlap is NaN, or an empty string.
    leading_columns : tuple of str
        For each component, the column with its largest entry.
    n, p : int
        The numbers of observations, without copies, and of variables that vary.
    spectrum : ndarray
        All the nonzero eigenvalues, largest first.
    noise_ceiling : float
        The highest eigenvalue in the last round of shuffles, or NaN if no component
        was left to test, or if another test than shuffling this table decided. If the
        test left out a row, it is scaled up as the first eigenvalue refused is.
    unit : float
        Every variance is that of the data divided by this. It is 1, except for data
        past about 1e±150, whose variances no float holds. The verdict then says so.
    verdict : tuple of str
        The findings in plain words.
    """

    noise_variance: float
    components: Array
    held_out_variance: Array
    overlap: Array
    p_values: Array
    groups: NDArray[np.intp]
    reasons: tuple[str, ...]
    leading_columns: tuple[str, ...]
    n: int
    p: int
    spectrum: Array
    noise_ceiling: float
    unit: float
    verdict: tuple[str, ...]

    @property
    def rank(self) -> int:
        return len(self.components)

    @property
    def is_real(self) -> NDArray[np.bool_]:
        return self.p_values <= LEVEL

    @property
    def eigenvalues(self) -> Array:
        return self.spectrum[: self.rank]

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the spectrum against the noise, and return the axes.

        The line is where white noise of variance `noise_variance` would put each
        eigenvalue, by the Marchenko–Pastur law.
        """
        from spiketutor.plots._diagnosis import spectrum_against_noise

        shares = (np.arange(len(self.spectrum)) + 0.5) / self.p
        white = self.noise_variance * marchenko_pastur(self.p / (self.n - 1)).ppf(
            1 - shares
        )
        return spectrum_against_noise(
            self.spectrum,
            self.held_out_variance,
            self.is_real,
            white,
            self.noise_ceiling,
            ax=ax,
        )

    def __repr__(self) -> str:
        rows = [HEADINGS, *self._rows()] if self.rank else []
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        opening, *findings = (textwrap.fill(text, 79) for text in self.verdict)
        parts = (opening, "\n".join(table), "\n".join(findings))
        return "\n\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        def tagged(tag: str, texts: tuple[str, ...]) -> str:
            opening = f"{tag} {CELL_STYLE}" if tag in ("th", "td") else tag
            return "".join(f"<{opening}>{html.escape(text)}</{tag}>" for text in texts)

        body = "".join(f"<tr>{tagged('td', row)}</tr>" for row in self._rows())
        head = f"<thead><tr>{tagged('th', HEADINGS)}</tr></thead>"
        table = (
            '<div style="overflow-x: auto; margin-bottom: 1em" tabindex="0">'
            f"<table>{head}<tbody>{body}</tbody></table></div>"
        )
        return (
            f"<div>{tagged('p', self.verdict[:1])}{table if self.rank else ''}"
            f"<ul>{tagged('li', self.verdict[1:])}</ul></div>"
        )

    def _rows(self) -> list[tuple[str, ...]]:
        rows: list[tuple[str, ...]] = [
            (
                str(j + 1) if self.is_real[j] else f"{j + 1} (noise)",
                significant(self.eigenvalues[j]),
                significant(self.held_out_variance[j]),
                self._overlap_text(j),
                f"{self.p_values[j]:.2f}",
                self.leading_columns[j],
            )
            for j in range(min(self.rank, ROWS_SHOWN))
        ]
        if self.rank > ROWS_SHOWN:
            rows.append((f"{self.rank - ROWS_SHOWN} more", *"…" * (len(HEADINGS) - 1)))
        return rows

    def _overlap_text(self, j: int) -> str:
        if np.isnan(overlap := self.overlap[j]):
            return "none"
        members = np.flatnonzero(self.groups == self.groups[j])
        text = f"{overlap:.2f}" if overlap < 0.995 else "> 0.99"
        return text if len(members) == 1 else f"{text} ({span(members)})"


def significant(value: float) -> str:
    """Three digits, with an exponent only for a very large or small number."""
    if 100 <= value < 1e6:
        return f"{value:,.0f}"
    return f"{value:#.3g}".removesuffix(".")


def span(members: NDArray[np.intp]) -> str:
    """Consecutive components as a reader counts them: "2", or "2–5"."""
    first, last = members[[0, -1]] + 1
    return str(first) if first == last else f"{first}–{last}"
