"""Sample eigenvalues and overlaps, drawn without forming any data."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Seed, Values, unwrap
from spiketutor.simulate._bidiagonal import draw_spectra, rows_needed
from spiketutor.simulate._runs import Workers, batches, run_jobs
from spiketutor.theory._risk import Risk, risk_identity

# Work is counted in eigenvector entries: k eigenvectors times the rows they occupy.
LARGEST_DRAW = 30_000 * 30_001
WORK_PER_BATCH = 10**5
# Past this, 1 − q is lost in rounding, and the excess loss with it.
STRONGEST_SPIKE = 1e12


@dataclass(frozen=True, eq=False)
class Spectra:
    """Draws of the top of the sample spectrum.

    Attributes
    ----------
    eigenvalues : ndarray, shape (repeats, k)
        Eigenvalues of S = XᵀX/n, largest first.
    overlaps : ndarray, shape (repeats, k)
        The squared cosine between each eigenvector and the true direction.
    beta, n, p
        The model that they were drawn from.
    """

    eigenvalues: Array = field(repr=False)
    overlaps: Array = field(repr=False)
    beta: Values
    n: int
    p: int

    @property
    def gamma(self) -> float:
        """Variables per observation, p/n."""
        return self.p / self.n

    def explained(self, *, k: int = 1) -> Array:
        """In each draw, the training variance that the first k components explain."""
        return self._first(self.eigenvalues, k).sum(axis=-1)

    def risk(self, *, k: int = 1) -> Risk:
        """In each draw, the risk of keeping the first k components."""
        overlap = np.minimum(self._first(self.overlaps, k).sum(axis=-1), 1)
        beta = checks.signal(self.beta)[..., np.newaxis, np.newaxis]
        missed = 1 - overlap[..., np.newaxis]
        return risk_identity(int(k), beta, overlap, missed, p=self.p)

    @staticmethod
    def _first(values: Array, k: int) -> Array:
        drawn = ("the number of components drawn", values.shape[-1])
        return values[..., : checks.count("k", k, most=drawn)]


def require_whole(draws: Spectra) -> None:
    """Refuse draws that hold only the top of the spectrum."""
    if draws.eigenvalues.shape[-1] < min(draws.n, draws.p):
        raise ValueError("draws must hold the whole spectrum: sample them with k=None")


def one_spike(draws: Spectra) -> float:
    """The β of draws that must have just one."""
    return checks.single("the beta of draws", np.asarray(draws.beta))


def sample_spectra(
    beta: ArrayLike,
    n: int,
    p: int,
    *,
    k: int | None = None,
    repeats: int = 1,
    rng: Seed = None,
    workers: Workers = 1,
) -> Spectra:
    r"""Draw what PCA would find in spiked data, without drawing the data.

    The eigenvalues of :math:`S = X^\top X/n` and their overlaps with :math:`u` have
    exactly the law of those of a random tridiagonal matrix. Its top eigenvectors
    occupy only :math:`O(p^{1/3})` rows, so a few components are cheap at any size.

    Parameters
    ----------
    beta : float or array_like
        Spike strength, above −1 and at most 10¹². The axes of an array come first in
        the results, and its values share their noise, draw by draw.
    n, p : int
        The numbers of observations and of variables. Either may be the larger.
    k : int, optional
        How many of the largest eigenvalues to keep. The default is all min(n, p)
        nonzero ones, which is allowed up to min(n, p) = 30,000.
    repeats : int, optional
        The number of independent draws. A long run shows a progress bar, unless the
        environment variable ``TQDM_DISABLE`` is set.
    rng : optional
        A seed, or anything else that `numpy.random.default_rng` takes.
    workers : int or map-like callable, optional
        A number of processes (−1 for one per core), or a function such as an
        executor's ``map``. The result does not depend on it.

    Returns
    -------
    Spectra

    References
    ----------
    Bloemendal and Virág, Probab. Theory Relat. Fields 156, 795 (2013).

    Examples
    --------
    >>> draws = st.sample_spectra(2, 200_000, 100_000, k=1, repeats=100, rng=0)
    >>> draws.eigenvalues.shape
    (100, 1)
    >>> print(f"{draws.eigenvalues.mean():.2f} {draws.overlaps.mean():.2f}")
    3.75 0.70
    """
    beta = checks.spike(beta)
    checks.require("beta", beta, beta <= STRONGEST_SPIKE, "at most 1e12")
    n = checks.count("n", n, most=("2**53", 2**53))
    p = checks.count("p", p, most=("2**53", 2**53))
    k = checks.count("k", min(n, p) if k is None else k, most=("min(n, p)", min(n, p)))
    repeats = checks.count("repeats", repeats)
    work = k * rows_needed(n, p, k)
    if work > LARGEST_DRAW:
        raise ValueError(
            f"k = {k:,} eigenvectors at p = {p:,} is too large for the memory and time "
            f"of one draw: ask for fewer with k (all of them needs min(n, p) ≤ 30,000)"
        )
    request = f"repeats × k = {repeats:,} × {k:,}"
    checks.fits_in_memory(request, 4 * beta.size * repeats * k)

    task = partial(draw_spectra, beta.ravel().tolist(), n, p, k)
    jobs = batches(repeats, min(WORK_PER_BATCH // work, 256) or 1)
    drawn = np.concatenate(run_jobs(task, jobs, rng=rng, workers=workers), axis=2)
    drawn = drawn.reshape(2, *beta.shape, repeats, k)
    return Spectra(drawn[0], drawn[1], unwrap(beta), n, p)
