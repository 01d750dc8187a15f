"""What a prior does to an entry, and how the chains that learn it move."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor.plots._comparison import ESTIMATORS, comparison
from spiketutor.plots._style import (
    DOTTED_GUIDE,
    GUIDE,
    mark_threshold,
    one_panel,
    panels,
    styled,
)
from spiketutor.recover._adaptive import Posterior
from spiketutor.recover._mixture import posterior_mean
from spiketutor.theory._limits import limit_overlap

PCA, ADAPTIVE = ESTIMATORS["pca"][0], ESTIMATORS["adaptive"][0]


@styled
def entry_rule(
    noise: float,
    beta: float,
    p: int,
    entries: float,
    share: float,
    *,
    ax: Axes | None = None,
) -> Axes:
    """The posterior mean of a loading against what is seen, beside PCA's rule.

    Parameters
    ----------
    noise, beta, p, entries, share
        As in `recover.posterior_mean`.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> st.plots.entry_rule(0.01, 1, 200, 5, 0.9).get_xlabel()
    'what is seen, y'
    """
    reach = 7 * np.sqrt(checks.single("noise", checks.positive("noise", noise)))
    seen = np.linspace(-reach, reach, 401)
    linear, learned = (
        posterior_mean(seen, noise, beta, p, entries, value) for value in (0, share)
    )
    ax = one_panel(ax)
    ax.axvspan(-2 * reach / 7, 2 * reach / 7, color=GUIDE, alpha=0.12, lw=0)
    ax.plot(seen, seen, label="no shrinking", **DOTTED_GUIDE)
    ax.plot(seen, linear, color=PCA, ls="--", label="PCA's prior, θ = 0")
    ax.plot(seen, learned, color=ADAPTIVE, label=f"the mixture, θ = {share:.2g}")
    ax.set(xlabel="what is seen, y", ylabel="posterior mean of the loading")
    ax.legend(loc="upper left")
    return ax


@styled
def chains(posterior: Posterior, direction: ArrayLike, *, axes: Any = None) -> Any:
    """Each chain's overlap and its number of large entries, step by step.

    Parameters
    ----------
    posterior : Posterior
        What `recover.sample_posterior` returns.
    direction : array_like, shape (p,)
        The truth, or else ``posterior.estimate``.
    axes : two matplotlib.axes.Axes, optional

    Returns
    -------
    ndarray of matplotlib.axes.Axes

    Examples
    --------
    >>> data = st.sample_data(2, [1, 0, 0, 0], 30, rng=0)
    >>> posterior = st.recover.sample_posterior(data, spacing=1, rng=0)
    >>> len(st.plots.chains(posterior, [1, 0, 0, 0]))
    2
    """
    records = [posterior.overlaps(direction), posterior.entries]
    axes = panels(axes, 2)
    groups = [
        (
            ~posterior.from_pca,
            {"color": ADAPTIVE, "lw": 0.7},
            "started at a few columns",
        ),
        (posterior.from_pca, {"color": PCA, "lw": 1.5}, "started at PCA's answer"),
    ]
    for ax, values in zip(axes, records, strict=True):
        for members, look, label in groups:
            ax.plot(posterior.steps, values[members].T, **look)[0].set_label(label)
        mark_threshold(ax, posterior.steps[posterior.warm_up], "")
        ax.set_xlabel("step")
    axes[0].set(ylabel="overlap", ylim=(-0.02, 1.03))
    axes[1].set(ylabel="expected large entries, L", yscale="log")
    axes[1].set_ylim(0.8, 2 * len(posterior.estimate))
    axes[1].yaxis.set_major_formatter("{x:g}")
    axes[0].legend(loc="lower left", bbox_to_anchor=(0, 1))
    return axes


@styled
def nonnegative_gain(
    betas: ArrayLike,
    overlaps: Mapping[str, ArrayLike],
    gamma: float,
    *,
    ax: Axes | None = None,
) -> Axes:
    """A `comparison`, with the limit at γ/2 that a sparse non-negative spike follows.

    Parameters
    ----------
    betas : array_like, shape (cases,)
    overlaps : dict of array_like, shape (cases, repeats)
        What `simulate.sweep` returns.
    gamma : float
        Variables per observation, p/n.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> overlaps = {"non-negative": [[0.5, 0.7], [0.8, 0.9]]}
    >>> st.plots.nonnegative_gain([1, 2], overlaps, 0.5).get_ylabel()
    'mean overlap'
    """
    ax, betas = one_panel(ax), checks.signal(betas)
    grid = np.linspace(betas.min(), betas.max(), 300)
    limit, colour = limit_overlap(grid, gamma / 2), ESTIMATORS["non-negative"][0]
    ax.plot(grid, limit, color=colour, alpha=0.4, label="the limit at γ/2")
    return comparison(betas, overlaps, gamma=gamma, ax=ax)
