"""Pictures of the limits, and of how simulations approach them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from spiketutor.plots._style import (
    BETA_LABEL,
    CAPTURED,
    EIGENVALUE,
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
from spiketutor.simulate._spectra import Spectra
from spiketutor.theory._limits import bbp_threshold, limit_eigenvalue, limit_overlap
from spiketutor.theory._risk import limit_risk

TAG: dict[str, Any] = {
    "textcoords": "offset points",
    "bbox": {"boxstyle": "round,pad=0.2", "color": "white"},
}


@styled
def transition(draws: Spectra, *, axes: Any = None) -> Any:
    """The variances and the overlap against β: the limits, and simulations.

    Parameters
    ----------
    draws : Spectra
        At least two draws, at a list of values of β ≥ 0.
    axes : two matplotlib.axes.Axes, optional
    """
    variance, overlap = axes = panels(axes, 2, height=3.3)
    beta = np.linspace(0, np.max(draws.beta), 400)
    limit, found = limit_risk(beta, draws.gamma), draws.risk()
    eigenvalue = limit_eigenvalue(beta, draws.gamma)

    variance.plot(beta, eigenvalue, color=EIGENVALUE, label="explained")
    variance.plot(beta, 1 + beta, "--", color=GUIDE, linewidth=1.2, label="along $u$")
    variance.plot(beta, limit.captured, color=CAPTURED, label="captured")
    draw_means(variance, draws.beta, draws.explained(), color=EIGENVALUE)
    draw_means(variance, draws.beta, found.captured, color=CAPTURED)
    variance.set(ylim=(0, 1.12 * eigenvalue[-1]), xlabel=BETA_LABEL, ylabel="variance")
    variance.legend(loc="lower right", labelspacing=0.2)

    overlap.plot(beta, limit.overlap, color=OVERLAP, label="limit")
    draw_means(
        overlap, draws.beta, found.overlap, color=OVERLAP, label=f"$p$ = {draws.p:,}"
    )
    overlap.set(ylim=(-0.03, 1), xlabel=BETA_LABEL, ylabel="overlap")
    overlap.legend(loc="lower right")
    for ax in axes:
        mark_threshold(ax, bbp_threshold(draws.gamma))
    return axes


@styled
def overlap_histograms(sizes: Sequence[Spectra], *, axes: Any = None) -> Any:
    """The first component's overlap from draw to draw, with a panel for each size.

    Parameters
    ----------
    sizes : sequence of Spectra
        One for each panel: many draws, at one β.
    axes : sequence of matplotlib.axes.Axes, optional
    """
    axes = panels(axes, len(sizes), height=2.5, sharey=True)
    for ax, draws in zip(axes, sizes, strict=True):
        overlaps = draws.overlaps[:, 0]
        shares = np.full(len(overlaps), 1 / len(overlaps))
        ax.hist(overlaps, np.linspace(0, 1, 46), weights=shares, color=OVERLAP)
        mark_threshold(ax, limit_overlap(draws.beta, draws.gamma), "limit")
        ax.set(title=f"$p$ = {draws.p:,}", xlabel="overlap $q_1$", xlim=(0, 1))
        ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    axes[0].set_ylabel("share of draws")
    return axes


@styled
def excess_loss(sweeps: Sequence[Spectra], *, ax: Axes | None = None) -> Axes:
    """The excess loss against β, with one curve for each γ.

    Parameters
    ----------
    sweeps : sequence of Spectra
        One for each γ: at least two draws, at a list of values of β ≥ 0.
    ax : matplotlib.axes.Axes, optional
    """
    ax = one_panel(ax, height=3.4)
    for draws in sweeps:
        beta = np.linspace(0, np.max(draws.beta), 600)
        excess = limit_risk(beta, draws.gamma).excess
        ax.plot(beta, excess, color=LOSS)
        draw_means(ax, draws.beta, draws.risk().excess, color=LOSS)
        ax.text(
            1.02 * beta[-1], excess[-1], rf"$\gamma$ = {draws.gamma:g}", va="center"
        )
    ax.axline((0, 0), slope=1, color=GUIDE, ls="--", lw=1.2, label="the whole signal")
    ax.set(
        xlim=(0, 1.15 * beta[-1]),
        ylim=(0, None),
        xlabel=BETA_LABEL,
        ylabel="excess loss",
    )
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    return ax


@styled
def phase_diagram(
    *, marks: Mapping[str, tuple[float, float]] | None = None, ax: Axes | None = None
) -> Axes:
    """The limiting overlap over the (γ, β) plane.

    Parameters
    ----------
    marks : dict, optional
        Names, and the points (β, γ) to label with them.
    ax : matplotlib.axes.Axes, optional
    """
    ax = one_panel(ax, height=4)
    gamma, beta = np.linspace(0.001, 3, 300), np.linspace(0, 4, 300)
    overlap = limit_overlap(beta[:, np.newaxis], gamma)
    ax.contourf(gamma, beta, overlap, np.linspace(0, 1, 21), cmap=OVERLAP_SHADES)
    levels = [0.1, 0.3, 0.5, 0.7, 0.9]
    lines = ax.contour(gamma, beta, overlap, levels, colors=TRUTH, linewidths=0.6)
    ax.clabel(lines, fmt="$c$ = %.1f", fontsize=9)
    ax.fill_between(gamma, bbp_threshold(gamma), color="0.9")
    ax.plot(gamma, bbp_threshold(gamma), color=TRUTH)
    ax.text(
        2.95, 0.15, r"$\beta \leq \sqrt{\gamma}$: the overlap tends to 0", ha="right"
    )
    for name, (mark_beta, mark_gamma) in (marks or {}).items():
        ax.plot(mark_gamma, mark_beta, "o", color=TRUTH, markerfacecolor="white")
        ax.annotate(name, (mark_gamma, mark_beta), (9, -9), **TAG)
    ax.set(
        xlim=(0, 3),
        xlabel=r"variables per observation $\gamma = p/n$",
        ylabel=BETA_LABEL,
    )
    return ax


@styled
def approach_to_zero(
    runs: Mapping[float, Sequence[Spectra]], *, ax: Axes | None = None
) -> Axes:
    """The mean overlap against p, on log scales, beside lines of given slopes.

    Parameters
    ----------
    runs : dict
        Up to three slopes, and for each a list of Spectra: one β, at growing sizes.
    ax : matplotlib.axes.Axes, optional
    """
    ax = one_panel(ax)
    for (slope, sizes), marker in zip(runs.items(), "os^", strict=False):
        p = np.array([draws.p for draws in sizes])
        overlaps = np.array([draws.overlaps[:, 0] for draws in sizes])
        name = rf"$\beta$ = {sizes[0].beta:g}"
        draw_means(
            ax, p, overlaps, color=OVERLAP, marker=marker, markersize=6, label=name
        )
        guide = overlaps[-1].mean() * (p / p[-1]) ** slope
        ax.plot(p, guide, color=GUIDE, linewidth=1, zorder=1)
        middle = (p[-2], guide[-2])
        ax.annotate(
            f"slope {slope:.2g}".replace("-", "−"),
            middle,
            (6, 8),
            textcoords="offset points",
        )
    ax.set(xscale="log", yscale="log", xlabel="variables $p$", ylabel="mean overlap")
    ax.legend(loc="lower left")
    return ax


@styled
def gain_from_each_component(draws: Spectra, *, axes: Any = None) -> Any:
    """The variances and the overlap of the first k components, against k.

    Parameters
    ----------
    draws : Spectra
        At least two draws of the top few components, at one β ≥ 0.
    axes : two matplotlib.axes.Axes, optional
    """
    variance, overlap = axes = panels(axes, 2, height=3)
    ranks = range(1, draws.overlaps.shape[-1] + 1)
    limits = [limit_risk(draws.beta, draws.gamma, k=k) for k in ranks]
    found = [draws.risk(k=k) for k in ranks]

    explained = [draws.explained(k=k) for k in ranks]
    draw_means(
        variance, ranks, explained, color=EIGENVALUE, marker="s", label="explained"
    )
    captured = [risk.captured for risk in found]
    draw_means(variance, ranks, captured, color=CAPTURED, label="captured")
    variance.plot(ranks, [risk.captured for risk in limits], color=CAPTURED, lw=1.2)
    variance.set(ylim=(0, None), ylabel="variance")
    variance.legend()

    draw_means(overlap, ranks, [risk.overlap for risk in found], color=OVERLAP)
    overlap.plot(ranks, [risk.overlap for risk in limits], color=OVERLAP, lw=1.2)
    overlap.set(ylim=(0, 1), ylabel="overlap $q_k$")
    for ax in axes:
        ax.set(xticks=ranks, xlabel="components kept, $k$")
    return axes
