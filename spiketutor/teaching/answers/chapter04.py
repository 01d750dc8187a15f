"""The spectrum."""

from scipy.optimize import brentq

from spiketutor.simulate._spectra import sample_spectra
from spiketutor.teaching._misconceptions import BELOW_THRESHOLD, UPSIDE_DOWN
from spiketutor.teaching._questions import Function, Number
from spiketutor.theory._finite_size import threshold_window
from spiketutor.theory._limits import (
    bbp_threshold,
    bulk_edges,
    limit_eigenvalue,
    outlier_eigenvalue,
)
from spiketutor.theory._marchenko_pastur import marchenko_pastur
from spiketutor.theory._tracy_widom import edge_scaling, tracy_widom


def wide_noise() -> Number:
    n, p = 400, 900
    zeros, edges = p * marchenko_pastur(p / n).atom, bulk_edges(p / n)
    return Number(
        [zeros, *edges],
        {
            UPSIDE_DOWN: [0, *bulk_edges(n / p)],
            "That is how many eigenvalues are not zero.": [p - zeros, *edges],
            "That is the share of zeros. How many of the p eigenvalues is it?": [
                zeros / p,
                *edges,
            ],
            "The zeros stand apart. The bulk starts at (1 − √γ)², above them.": [
                zeros,
                0,
                edges[1],
            ],
            "The edges have √γ inside the square, not γ.": [
                zeros,
                *bulk_edges((p / n) ** 2),
            ],
        },
    )


def two_negative_spikes() -> Number:
    betas, gamma = [-0.8, -0.3], 0.25
    return Number(
        limit_eigenvalue(betas, gamma),
        {
            BELOW_THRESHOLD: [outlier_eigenvalue(beta, gamma) for beta in betas],
            "That is the edge, but a spike below −√γ makes an outlier under it.": (
                [bulk_edges(gamma)[0]] * 2
            ),
            "That is the population eigenvalue, 1 + β. The sample's is lower.": [
                1 + beta for beta in betas
            ],
        },
    )


def noise_from_the_median() -> Number:
    median, law = 4.15, marchenko_pastur(0.5)
    return Number(
        median / law.median(),
        {
            "The mean of the law is 1, but its median is lower.": median,
            "That multiplies by the median of the law. Divide by it.": (
                median * law.median()
            ),
            "That is the standard deviation. The question asks for the variance.": (
                (median / law.median()) ** 0.5
            ),
        },
    )


def edge_p_value() -> Function:
    def p_value(eigenvalue: float, n: int, p: int) -> float:
        centre, scale = edge_scaling(n, p)
        return tracy_widom.sf((eigenvalue - centre) / scale)

    return Function(
        p_value,
        [(3.0, 200, 100), (8.9, 50, 200), (2.2, 400, 100)],
        {
            "That is the cdf. A p-value is the chance of something larger.": (
                lambda top, n, p: 1 - p_value(top, n, p)
            ),
            "That swaps n and p.": lambda top, n, p: p_value(top, p, n),
            "The test is one-sided: only a large eigenvalue suggests a spike.": (
                lambda top, n, p: 2 * p_value(top, n, p)
            ),
        },
    )


def power_below_threshold() -> Number:
    beta, n, p = 0.65, 100, 50
    top = sample_spectra(beta, n, p, k=1, repeats=4000, rng=0).eigenvalues
    centre, scale = edge_scaling(n, p)
    power = (top > centre + scale * tracy_widom.isf(0.05)).mean()
    return Number(
        power,
        {
            "That is the limit for large p. At this size the test does better.": 0.05,
            "That counts eigenvalues past the edge, not past the 5% point.": (
                (top > bulk_edges(p / n)[1]).mean()
            ),
            "That is how often the test misses the spike.": 1 - power,
        },
        tolerance=0.05,
    )


def variables_for_three_windows() -> Number:
    def needed(window: float) -> float:
        return brentq(
            lambda p: threshold_window(2 * round(p), round(p)) - window, 1, 1e9
        )

    margin = 0.8 - bbp_threshold(0.5)
    return Number(
        needed(margin / 3),
        {
            "That puts the spike one window above the threshold.": needed(margin),
            "That is n. The question asks for p.": 2 * needed(margin / 3),
            "Count the windows from the threshold, not from β = 0.": needed(0.8 / 3),
        },
        tolerance=0.02 * needed(margin / 3),
    )
