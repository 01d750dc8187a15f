"""How far to trust the principal components of a real table."""

from typing import Any

import numpy as np

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Seed
from spiketutor._checks.tables import read_table
from spiketutor.diagnosis._held_out import held_out_variance
from spiketutor.diagnosis._overlap import estimate_overlaps, noise_variance
from spiketutor.diagnosis._rank import LEVEL
from spiketutor.diagnosis._recount import rank_and_recounts
from spiketutor.diagnosis._repeats import original_rows
from spiketutor.diagnosis._report import Diagnosis
from spiketutor.diagnosis._spectrum import Spectrum
from spiketutor.diagnosis._verdict import verdict
from spiketutor.recover._pca import fix_signs

DEFAULT_SEED = 20_151_201  # any number but those that a caller's data may be drawn with
LARGEST_POWER = 305  # of ten; a little short of the ends of the floats


def diagnose(data: Any, *, standardize: bool = False, rng: Seed = None) -> Diagnosis:
    r"""Find how many components are real, what each captures, and how true it is.

    A component is *real* if it beats data with each column shuffled, at the 5% level,
    once the components above it are set aside. The *variance captured* comes from
    leaving out one row at a time, and only from rows without which the component would
    still pass. To make that fair, a small table is tested without one random row. The
    *overlap* :math:`c` of the component with eigenvalue :math:`\lambda_j` comes from
    the other eigenvalues:

    .. math::
        \frac1c = 1 + \frac{\ell}{n} \sum_{i \ne j}
        \frac{\lambda_i}{(\lambda_j - \lambda_i)^2},
        \qquad
        \frac{\lambda_j}{\ell} = 1 + \frac1n \sum_{i \ne j}
        \frac{\lambda_i}{\lambda_j - \lambda_i}.

    Here :math:`\ell` estimates the population eigenvalue. Neither figure can allow for
    a rare kind of row that the sample has missed, so a small table gets few overlaps.

    The noise need be neither white nor Gaussian, but the rows must be independent. If
    a few large rows carry the variance, the test is made with the rows and columns
    scaled to a common size; the components and variances are still the table's own.

    A spike on a single column cannot be told from a noisy column, so it is never called
    real. Nor is one wild row, unless the other rows bear out its direction. If a real
    component lies below either, it keeps its place among the first `rank`, marked as
    noise and with a p-value of 1.

    Parameters
    ----------
    data : array_like or pandas.DataFrame, shape (n, p)
        One observation to a row. It is centred for you, and never modified. Constant
        columns, wholly empty rows and columns, and copies of a row are set aside.
    standardize : bool, optional
        Divide each column by its standard deviation, as for columns in different units.
    rng : optional
        A seed, or anything else that `numpy.random.default_rng` takes. The default is
        a fixed seed, so that the same table always gets the same answer.

    Returns
    -------
    Diagnosis

    Raises
    ------
    ValueError
        For a gap, an inf, text, a date or a row counter. It names the column.

    References
    ----------
    Buja and Eyuboglu, Multivariate Behav. Res. 27, 509 (1992), for the shuffles.
    Dey and Lee, J. Multivariate Anal. 173, 145 (2019), for the overlap.

    Examples
    --------
    >>> u = st.simulate.random_direction(500, rng=0)
    >>> found = st.diagnose(st.sample_data(2, u, 1000, rng=1))
    >>> print(f"{found.rank} {found.noise_variance:.1f} {found.overlap.round(1)}")
    1 1.0 [0.7]
    """
    if not isinstance(standardize, bool | np.bool_):
        raise TypeError(f"standardize must be True or False, got {standardize!r:.60}")
    generator = checks.generator(DEFAULT_SEED if rng is None else rng)
    table = read_table(data)
    spectrum = Spectrum(table.values, standardize=bool(standardize))
    originals = original_rows(spectrum)
    if copies := spectrum.n - len(originals):
        names = np.asarray(table.rows)[originals].tolist()
        del spectrum  # to free its memory
        table = table._replace(values=table.values[originals], rows=names)
        spectrum = Spectrum(table.values, standardize=bool(standardize))

    (p_values, ceiling, bar), recounts = rank_and_recounts(spectrum, generator)
    rank, real = len(p_values), p_values <= LEVEL
    held_out = held_out_variance(spectrum, real, bar, recounts, generator)
    overlaps = estimate_overlaps(spectrum, held_out)
    components = np.zeros((rank, table.values.shape[1]))
    components[:, spectrum.varying] = fix_signs(spectrum.components(rank))

    unit = _unit_to_report(spectrum)
    square = (spectrum.unit / unit) ** 2
    noise = noise_variance(spectrum, rank) * square
    return Diagnosis(
        noise_variance=noise,
        components=components,
        held_out_variance=held_out * square,
        overlap=overlaps.overlap,
        p_values=p_values,
        groups=overlaps.groups,
        reasons=overlaps.reasons,
        leading_columns=tuple(table.label(int(row.argmax())) for row in components),
        n=spectrum.n,
        p=spectrum.p,
        spectrum=spectrum.eigenvalues * square,
        noise_ceiling=ceiling * square,
        unit=unit,
        verdict=verdict(
            table, spectrum, real, held_out, overlaps, noise, unit, copies, recounts
        ),
    )


def _unit_to_report(spectrum: Spectrum) -> float:
    """1, unless no float holds the variances: then a power of ten near the data."""
    digits = np.log10(spectrum.unit)
    powers = np.log10(spectrum.eigenvalues[[0, -1]]) + 2 * digits
    return 1.0 if np.all(np.abs(powers) < LARGEST_POWER) else 10.0 ** int(digits)
