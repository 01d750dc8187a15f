"""Pictures of one projection: what it keeps of the training data, and of new data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Arc, Ellipse
from numpy.typing import ArrayLike

from spiketutor.plots._style import (
    BULK,
    CAPTURED,
    DOTTED_GUIDE,
    EIGENVALUE,
    EIGENVALUE_LABEL,
    GUIDE,
    LOSS,
    OVERLAP,
    TRUTH,
    draw_means,
    one_panel,
    panels,
    styled,
)
from spiketutor.recover._pca import PrincipalComponents
from spiketutor.simulate._spectra import Spectra
from spiketutor.theory._limits import limit_eigenvalue
from spiketutor.theory._risk import limit_risk, projection_risk, reconstruction_errors


@styled
def three_quantities(
    beta: float, gamma: float, *, top: float | None = None, axes: Any = None
) -> Any:
    """The limiting eigenvalue, variance captured and overlap, on two panels.

    Parameters
    ----------
    beta : float
        Spike strength, at least 0.
    gamma : float
        Variables per observation, p/n.
    top : float, optional
        The end of the variance axis.
    axes : two matplotlib.axes.Axes, optional
    """
    bars, angle = axes = panels(axes, 2, height=2.9, width_ratios=[3, 2])
    risk, eigenvalue = limit_risk(beta, gamma), limit_eigenvalue(beta, gamma)
    rows = {
        "variance explained: what PCA reports": (eigenvalue, EIGENVALUE),
        "variance along the true direction": (1 + beta, GUIDE),
        "variance captured: what new data shows": (risk.captured, CAPTURED),
    }
    for place, (name, (value, colour)) in enumerate(rows.items()):
        bar = bars.barh(-place, value, height=0.42, color=colour)
        bars.bar_label(bar, fmt="%.2f", padding=4, fontweight="bold")
        bars.annotate(name, (0, 0.21 - place), (1, 4), textcoords="offset points")
    bars.set(xlim=(0, top or 1.15 * eigenvalue), ylim=(-2.4, 0.6), yticks=[])
    bars.set_xlabel("variance, in units of the noise")
    bars.spines["left"].set_visible(False)
    _draw_angle(angle, risk.overlap)
    return axes


@styled
def outlier_and_angle(
    draw: Spectra, *, top: float | None = None, axes: Any = None
) -> Any:
    """One draw's eigenvalues, beside the angle of its first component to the truth.

    Parameters
    ----------
    draw : Spectra
        Whole spectra, at one β. The first is drawn.
    top : float, optional
        The end of the eigenvalue axis.
    axes : two matplotlib.axes.Axes, optional
    """
    spectrum, angle = axes = panels(axes, 2, height=2.9, width_ratios=[3, 2])
    first, *rest = draw.eigenvalues[0]
    spectrum.hist(rest, bins=20, color=BULK, label="all the others")
    spectrum.plot(
        first, 0, "o", color=EIGENVALUE, markersize=9, clip_on=False, zorder=3
    )
    spectrum.lines[-1].set_label(f"largest eigenvalue: {first:.2f}")
    spectrum.set(xlim=(0, top), xlabel=EIGENVALUE_LABEL, ylabel="count")
    spectrum.legend(loc="upper right")
    _draw_angle(angle, draw.overlaps[0, 0])
    return axes


@styled
def projection_geometry(degrees: float, beta: float, *, axes: Any = None) -> Any:
    """A line at an angle to the spike in two dimensions, and the variance it keeps.

    Parameters
    ----------
    degrees : float
        The angle between the line and the true direction.
    beta : float
        Spike strength, at least 0.
    axes : two matplotlib.axes.Axes, optional
    """
    plane, budget = axes = panels(axes, 2, height=2.9, width_ratios=[1, 1.15])
    line = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    risk = projection_risk(line, [1, 0], beta)

    reach = np.sqrt(1 + beta)
    plane.add_patch(Ellipse((0, 0), 2 * reach, 2, color=BULK, alpha=0.35, linewidth=0))
    plane.plot(*np.outer(line, [-1.6, 1.6]), color=CAPTURED)
    plane.text(*(-1.85 * line), "$P$", color=CAPTURED, ha="center", va="center")
    _arrow(plane, (1, 0), TRUTH)
    plane.text(1, -0.12, "$u$", ha="center", va="top")
    width = max(reach, 2)
    plane.set(xlim=(-width, width), ylim=(-2, 2), aspect="equal")
    plane.set_title(f"overlap $q$ = {risk.overlap:.2f}", color=OVERLAP)
    plane.axis("off")

    names = [f"captured\n{risk.captured:.2f}", f"lost\n{risk.loss(2):.2f}"]
    noise = [risk.k, risk.oracle_loss(2)]
    signal = [risk.captured - risk.k, risk.excess]
    budget.bar(names, noise, 0.6, color="0.85")
    budget.bar(names, signal, 0.6, bottom=noise, color=[CAPTURED, LOSS])
    for place, part in enumerate(signal):
        budget.text(place, 0.5, "noise: 1", ha="center", va="center")
        budget.text(place, 1.05 + part, f"signal: {part:.2f}", ha="center", va="bottom")
    budget.set(ylim=(0, 1.15 * (1 + beta)), ylabel="variance")
    return axes


@styled
def training_and_new(
    fit: PrincipalComponents, new_data: ArrayLike, *, ax: Axes | None = None
) -> Axes:
    """The variance along each component, in the training data and in new data.

    Parameters
    ----------
    fit : PrincipalComponents
        What `recover.principal_components` returns.
    new_data : array_like, shape (n, p)
        Observations that the fit has not seen, with a mean of 0.
    ax : matplotlib.axes.Axes, optional
    """
    ax = one_panel(ax, height=3.3)
    places = np.arange(1, len(fit.eigenvalues) + 1)
    ax.plot(
        places, fit.eigenvalues, "s", color=EIGENVALUE, label="in the training data"
    )
    squares = (fit.components @ np.transpose(new_data)) ** 2
    draw_means(ax, places, squares, color=CAPTURED, markersize=6, label="in new data")
    ax.axhline(1, label="noise level", **DOTTED_GUIDE)
    ax.set(xticks=places, ylim=(0, 1.3 * fit.eigenvalues[0]), xlabel="component")
    ax.set_ylabel("variance along the component")
    ax.legend(ncols=3, loc="upper right")
    return ax


@styled
def held_out_loss(
    projections: Sequence[ArrayLike],
    direction: ArrayLike,
    beta: float,
    new_data: ArrayLike,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Each projection's measured loss against its overlap, with the risk identity.

    Parameters
    ----------
    projections : sequence of array_like, shape (k, p)
        The orthonormal rows of each. Their ranks may differ, and are below p.
    direction, beta
        The model, as in `projection_risk`, with one spike.
    new_data : array_like, shape (n, p)
        Observations that the fit has not seen, with a mean of 0.
    ax : matplotlib.axes.Axes, optional
    """
    ax = one_panel(ax, height=3.4)
    p = np.shape(new_data)[1]
    risks = [projection_risk(rows, direction, beta) for rows in projections]
    errors = [reconstruction_errors(rows, new_data) for rows in projections]
    overlaps = [risk.overlap for risk in risks]
    draw_means(ax, overlaps, errors, color=LOSS, label="measured on new observations")
    for k in sorted({risk.k for risk in risks}):
        # The loss is linear in the overlap, so the two extremes give the whole line.
        rows, inside, outside = np.eye(k, p), np.eye(1, p)[0], np.eye(1, p, k)[0]
        ends = [projection_risk(rows, u, beta).loss(p) for u in (outside, inside)]
        (line,) = ax.plot([0, 1], ends, color=LOSS, linewidth=1.2)
        ax.text(1.015, ends[1], f"$k$ = {k}", va="center")
    line.set_label("the risk identity")
    ax.set(xlim=(0, 1.1), xlabel="overlap $q$", ylabel="reconstruction loss")
    ax.legend()
    return ax


def _draw_angle(ax: Axes, overlap: float) -> None:
    tip = np.sqrt([overlap, 1 - overlap])
    degrees = np.degrees(np.arctan2(tip[1], tip[0]))
    ax.add_patch(Arc((0, 0), 0.6, 0.6, theta2=degrees, color=OVERLAP, linewidth=1.5))
    _arrow(ax, (1, 0), TRUTH)
    _arrow(ax, tip, OVERLAP)
    ax.text(1, -0.06, "the truth", ha="right", va="top")
    ax.text(tip[0] + 0.03, tip[1], "PCA", color=OVERLAP, va="bottom")
    ax.text(0, -0.06, f"{degrees:.0f}°", color=OVERLAP, va="top")
    ax.set_title(f"overlap {overlap:.2f}", color=OVERLAP, fontweight="bold")
    ax.set(xlim=(-0.08, 1.2), ylim=(-0.18, 1.1), aspect="equal")
    ax.axis("off")


def _arrow(ax: Axes, tip: Any, colour: str) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(tip), (0, 0), arrowprops=look)
