"""Estimators of the spike's direction, and the parts that they are built from."""

from spiketutor.recover._adaptive import Posterior, adaptive, sample_posterior
from spiketutor.recover._annealing import anneal
from spiketutor.recover._ascent import sign_ascent
from spiketutor.recover._covariance import spiked_covariance
from spiketutor.recover._ipr import ipr, random_search
from spiketutor.recover._landscape import (
    Couplings,
    Landscape,
    couplings,
    energy_landscape,
    ground_state,
)
from spiketutor.recover._mixture import posterior_mean
from spiketutor.recover._nonnegative import nonnegative_pca
from spiketutor.recover._patterns import (
    amplitudes,
    candidate,
    inverse_participation_ratio,
    pattern_strengths,
    patterns,
)
from spiketutor.recover._pca import PrincipalComponents, pca, principal_components
from spiketutor.recover._thresholding import (
    covariance_thresholding,
    diagonal_thresholding,
)
from spiketutor.theory._cosine import overlap

__all__ = [
    "Couplings",
    "Landscape",
    "Posterior",
    "PrincipalComponents",
    "adaptive",
    "amplitudes",
    "anneal",
    "candidate",
    "couplings",
    "covariance_thresholding",
    "diagonal_thresholding",
    "energy_landscape",
    "ground_state",
    "inverse_participation_ratio",
    "ipr",
    "nonnegative_pca",
    "overlap",
    "pattern_strengths",
    "patterns",
    "pca",
    "posterior_mean",
    "principal_components",
    "random_search",
    "sample_posterior",
    "sign_ascent",
    "spiked_covariance",
]
