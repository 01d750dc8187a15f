"""Bulk overlaps."""

from spiketutor.teaching._misconceptions import SHIFTED_SPIKE, UPSIDE_DOWN
from spiketutor.teaching._questions import Function, Number
from spiketutor.theory._bulk import scaled_overlap
from spiketutor.theory._limits import (
    bulk_edges,
    limit_eigenvalue,
    limit_overlap,
    outlier_eigenvalue,
)
from spiketutor.theory._quadrature import bulk_overlap
from spiketutor.theory._resolvent import stieltjes


def overlaps_at_the_edges() -> Number:
    beta, gamma, p = 1, 0.25, 1000
    scaled = scaled_overlap(bulk_edges(gamma), beta, gamma)
    return Number(
        scaled / p,
        {
            "That is W², which is p times the mean overlap.": scaled,
            "That divides W² by n. Divide it by p.": scaled * gamma / p,
            "That is the other edge. The overlap grows with the eigenvalue.": (
                scaled[::-1] / p
            ),
            SHIFTED_SPIKE: scaled_overlap(bulk_edges(gamma), 1 + beta, gamma) / p,
        },
    )


def level_with_chance() -> Number:
    beta, gamma = 1.5, 1
    pole = outlier_eigenvalue(beta, gamma)
    return Number(
        # W² is inversely proportional to the distance from its pole.
        pole * (1 - scaled_overlap(0, beta, gamma)),
        {
            "That is the outlier, where W² is infinite.": pole,
            "That is the mean eigenvalue. Solve W²(λ) = 1 for λ.": 1,
            "That is β. Look again at the last step.": beta,
        },
    )


def stieltjes_root() -> Function:
    def right(z: float, gamma: float) -> float:
        return stieltjes(z, gamma).real

    return Function(
        right,
        [(3.75, 0.5), (5.0, 1.0), (10.0, 4.0), (3.0, 0.25)],
        {
            "That is the other root. Far from the bulk, m must be close to −1/z.": (
                lambda z, gamma: 1 / (z * right(z, gamma))
            ),
            "To the right of the bulk every λ − z is negative, so m is too.": (
                lambda z, gamma: -right(z, gamma)
            ),
        },
    )


def three_shares() -> Number:
    def shares(beta: float, gamma: float) -> list[float]:
        bulk = bulk_overlap(beta, gamma, fraction=min(1, 1 / gamma))
        return [limit_overlap(beta, gamma), bulk, bulk_overlap(beta, gamma) - bulk]

    def with_null(share: float) -> list[float]:
        return [outlier, 1 - outlier - share, share]

    outlier, bulk, null = shares(3, 2)
    return Number(
        [outlier, bulk, null],
        {
            "That includes the null space, which has a share of its own.": with_null(0),
            "That gives the null space W²(0). Multiply by the share of zeros.": (
                with_null(scaled_overlap(0, 3, 2))
            ),
            "That gives the null space the share of zeros. Multiply by W²(0).": (
                with_null(1 / 2)
            ),
            UPSIDE_DOWN: shares(3, 1 / 2),
        },
    )


def top_tenth() -> Number:
    beta, gamma = 0.5, 0.5
    return Number(
        bulk_overlap(beta, gamma, fraction=0.1),
        {
            "That is what a tenth of the directions would hold by chance.": 0.1,
            "That is the bottom tenth. The largest eigenvalues come first.": (
                1 - bulk_overlap(beta, gamma, fraction=0.9)
            ),
            "That is the share in the other nine tenths.": (
                1 - bulk_overlap(beta, gamma, fraction=0.1)
            ),
        },
        tolerance=0.035,
    )


def dependent_column() -> Number:
    edge = limit_eigenvalue(0, 0.5)
    return Number(
        edge + 1,
        {
            "That would be right for an independent column. Step 3 fails here.": edge,
            "That is the variance of the column alone. Solve 1/G(z) = 0.": 1,
        },
    )
