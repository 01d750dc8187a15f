"""Several spikes, and what to do with their eigenvalues."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from spiketutor.plots._style import (
    BETA_LABEL,
    BULK,
    CAPTURED,
    DOTTED_GUIDE,
    EIGENVALUE,
    EIGENVALUE_LABEL,
    GUIDE,
    LOSS,
    OVERLAP,
    OVERLAP_SHADES,
    TRUTH,
    draw_means,
    mark_threshold,
    one_panel,
    panels,
    styled,
)
from spiketutor.theory._estimation import spike_from_eigenvalue
from spiketutor.theory._limits import bbp_threshold, limit_eigenvalue, limit_overlap
from spiketutor.theory._marchenko_pastur import marchenko_pastur
from spiketutor.theory._mixing import pair_overlaps
from spiketutor.theory._repeated_spike import RepeatedSpike
from spiketutor.theory._shrinkage import (
    LOSSES,
    denoising_loss,
    hard_threshold,
    shrink_eigenvalue,
    shrinkage_loss,
)

RUNS_OF_EIGENVALUES = 40


@styled
def several_spikes(
    eigenvalues: ArrayLike,
    overlaps: ArrayLike,
    betas: ArrayLike,
    gamma: float,
    *,
    axes: Any = None,
) -> Any:
    """The top k eigenvalues beside their limits, and a table of overlaps.

    Parameters
    ----------
    eigenvalues : array_like, shape (k,)
        Largest first, in units of the noise variance.
    overlaps : array_like, shape (k, spikes)
        Of each component with each true direction.
    betas : array_like, shape (spikes,)
        The strengths, strongest first.
    gamma : float
        Variables per observation, p/n.
    axes : two matplotlib.axes.Axes, optional
    """
    scree, grid = axes = panels(axes, 2, width_ratios=[3, 2])
    table = np.asarray(overlaps)
    ranks = np.arange(1, len(table) + 1)
    strengths = np.pad(np.asarray(betas), (0, len(ranks)))[: len(ranks)]
    limits = limit_eigenvalue(strengths, gamma)
    scree.hlines(limits, ranks - 0.35, ranks + 0.35, EIGENVALUE, label="limit")
    scree.plot(ranks, eigenvalues, "o", color=EIGENVALUE, label="one sample")
    scree.plot(ranks, 1 + strengths, "x", color=TRUTH, label="population")
    scree.set(xlabel="component", ylabel="eigenvalue", xticks=ranks, ylim=(0, None))
    scree.legend()

    grid.imshow(table, cmap=OVERLAP_SHADES, vmin=0, vmax=1, aspect="auto")
    for (row, column), overlap in np.ndenumerate(table):
        grid.text(column, row, f"{overlap:.2f}", ha="center", va="center")
    spikes = range(table.shape[1])
    grid.set_xticks(spikes, [f"$u_{{{i + 1}}}$" for i in spikes])
    grid.set_yticks(ranks - 1, [rf"$\hat v_{{{j}}}$" for j in ranks])
    grid.set(title="overlaps", xlabel="true direction")
    return axes


@styled
def mixing(
    beta: float,
    gaps: ArrayLike,
    overlaps: ArrayLike,
    n: int,
    p: int,
    *,
    ax: Axes | None = None,
) -> Axes:
    """How two components divide between two spikes, against the gap.

    Parameters
    ----------
    beta, gaps, n, p
        As in `theory.pair_overlaps`: the strengths are β ± gap/2.
    overlaps : array_like, shape (repeats, gaps, 2, 2)
        Of each component (third axis) with each true direction (fourth).
    ax : matplotlib.axes.Axes, optional
    """
    ax = one_panel(ax)
    table, grid = np.asarray(overlaps), np.linspace(0, np.max(gaps), 200)
    own, other = pair_overlaps(beta, grid, n, p)
    for name, theory, pattern, look in [
        ("the plane of both", own + other, np.ones((2, 2)), (TRUTH, "-", "s")),
        ("its own direction", own, np.eye(2), (OVERLAP, "-", "o")),
        ("the other direction", other, 1 - np.eye(2), (OVERLAP, "--", "^")),
    ]:
        colour, line, marker = look
        ax.plot(grid, theory, line, color=colour, label=name)
        draws = np.sum(table * pattern, axis=(2, 3)).T / 2
        draw_means(ax, gaps, draws, color=colour, marker=marker)
    ax.set(xlabel=r"gap $\beta_1 - \beta_2$", ylabel="a component's overlap with")
    ax.set_ylim(0, None)
    ax.legend(loc="center right")
    return ax


@styled
def shrinkage_losses(beta: float, gamma: float, *, axes: Any = None) -> Any:
    """Each limiting loss against the eigenvalue given to the first component.

    Parameters
    ----------
    beta : float
        Spike strength, at least 0.
    gamma : float
        Variables per observation, p/n.
    axes : three matplotlib.axes.Axes, optional
    """
    axes = panels(axes, len(LOSSES), height=2.9)
    sample, overlap = limit_eigenvalue(beta, gamma), limit_overlap(beta, gamma)
    eta = np.linspace(1, 2 * sample, 400)
    for ax, loss in zip(axes, LOSSES, strict=True):
        best = shrink_eigenvalue(sample, gamma, loss=loss)
        ax.plot(eta, shrinkage_loss(eta, beta, overlap, loss=loss), color=LOSS)
        ax.axvline(1 + beta, color=GUIDE, linestyle=":", label=r"truth $1 + \beta$")
        for value, look, colour, name in [
            (sample, "s", EIGENVALUE, "sample eigenvalue"),
            (best, "o", TRUTH, "best"),
        ]:
            height = shrinkage_loss(value, beta, overlap, loss=loss)
            ax.plot(value, height, look, color=colour, label=name, clip_on=False)
        ax.set(xlim=(1, eta[-1]), ylim=(0, None), xlabel=r"eigenvalue $\eta$")
        ax.set_title(f"{loss.capitalize()}: best at {best:.3f}")
    axes[0].set_ylabel("loss")
    axes[0].figure.legend(
        *axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3
    )
    return axes


@styled
def keep_or_drop(gamma: float, *, ax: Axes | None = None) -> Axes:
    """The error in denoising the data, with the first component and without it.

    Parameters
    ----------
    gamma : float
        Variables per observation, p/n.
    ax : matplotlib.axes.Axes, optional
    """
    ax = one_panel(ax, height=3.4)
    break_even = spike_from_eigenvalue(hard_threshold(gamma) ** 2, gamma)
    beta = np.linspace(0, 2 * break_even, 400)
    ax.plot(beta, denoising_loss(beta, gamma), color=LOSS, label="keep the component")
    ax.plot(beta, beta, "--", color=TRUTH, label="drop it")
    mark_threshold(ax, bbp_threshold(gamma), "BBP threshold")
    mark_threshold(ax, break_even, "hard threshold")
    ax.set(xlabel=BETA_LABEL, ylabel="squared error per observation")
    ax.set(xlim=(0, beta[-1]), ylim=(0, None))
    ax.legend(loc="lower right")
    return ax


@styled
def repeated_spectrum(
    law: RepeatedSpike, eigenvalues: ArrayLike, *, ax: Axes | None = None
) -> Axes:
    """The density of a repeated spike, over a histogram of nonzero eigenvalues.

    Parameters
    ----------
    law : RepeatedSpike
        What `theory.repeated_spike` returns.
    eigenvalues : array_like
        Whole spectra, which are pooled.
    ax : matplotlib.axes.Axes, optional
    """
    ax = one_panel(ax, height=3.1)
    values = np.ravel(eigenvalues)
    heights, bins = np.histogram(values, 70, density=True)
    nonzero_share = 1 - marchenko_pastur(law.gamma).atom
    ax.stairs(heights * nonzero_share, bins, fill=True, color=BULK, label="simulation")
    for (low, high), label in zip(law.support(), ["limit", None], strict=False):
        x = np.linspace(low, high, 400)
        ax.plot(x, law.pdf(x), color=TRUTH, linewidth=1.4, label=label)
    ax.axvline(1, label="population eigenvalues", **DOTTED_GUIDE)
    ax.axvline(1 + law.beta, **DOTTED_GUIDE)
    ax.set(xlabel=EIGENVALUE_LABEL, ylabel="density")
    ax.legend(loc="upper right")
    return ax


@styled
def repeated_overlaps(
    law: RepeatedSpike,
    eigenvalues: ArrayLike,
    overlaps: ArrayLike,
    held_out: ArrayLike,
    *,
    axes: Any = None,
) -> Any:
    """Each eigenvector's overlap with the spiked subspace, and its held-out variance.

    Parameters
    ----------
    law : RepeatedSpike
        What `theory.repeated_spike` returns.
    eigenvalues, overlaps, held_out : array_like, shape (repeats, components)
        One value for each eigenvector. Neighbouring ones are averaged.
    axes : two matplotlib.axes.Axes, optional
    """

    def in_runs(values: ArrayLike) -> Any:
        table = np.asarray(values)
        runs = np.array_split(table, min(RUNS_OF_EIGENVALUES, table.shape[1]), axis=1)
        return np.array([run.mean(axis=1) for run in runs])

    share, variance = axes = panels(axes, 2)
    for (low, high), label in zip(law.support(), ["cleaned", None], strict=False):
        x = np.linspace(low, high, 200)
        share.plot(x, law.overlap(x), color=OVERLAP, linewidth=1.2)
        variance.plot(x, law.cleaned(x), color=CAPTURED, linewidth=1.2, label=label)
    ends = law.support().flat[[0, -1]]
    variance.plot(ends, ends, "--", color=EIGENVALUE, linewidth=1.2, label="uncleaned")
    centres = in_runs(eigenvalues).mean(axis=1)
    draw_means(share, centres, in_runs(overlaps), color=OVERLAP, markersize=3.5)
    draw_means(variance, centres, in_runs(held_out), color=CAPTURED, markersize=3.5)
    share.set(ylabel="overlap with the spiked subspace", ylim=(0, 1))
    variance.set(ylabel="variance in new data", ylim=(0, None))
    variance.legend()
    for ax in axes:
        ax.set_xlabel(EIGENVALUE_LABEL)
    return axes
