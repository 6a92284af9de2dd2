"""The numpy solver: every part's formula, in floats.

The same formulas give follow-through: put a student's answers in `known`, and later steps use them.
Steps that depend on the choice of eigenvectors give a stack, with one value for each choice left open.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

import numpy as np

from pcaquiz.pca.given import Given, rational
from pcaquiz.pca.lazy import lazy
from pcaquiz.pca.spectrum import Array, Spectrum, spectrum_of

_NOTHING = np.empty(0)


def _floats(numbers: Any) -> Array:
    if not numbers:
        return _NOTHING
    array = np.array(numbers)
    return (
        array.astype(float)
        if array.dtype.kind in "if"
        else np.vectorize(lambda x: float(rational(x)))(np.array(numbers, object))
    )


class Inputs:
    """A problem's given numbers as floats."""

    def __init__(self, given: Given) -> None:
        self.size, self.m, self.components = given.size, given.m, given.components
        self.has_data = given.data is not None
        self.covariance, self.data = _floats(given.covariance), _floats(given.data)
        self.mean = _floats(given.mean or [0] * self.size)
        self.points = _floats(given.points)
        self.direction, self.z, self.u = _floats(given.direction), _floats(given.z), _floats(given.u)


def step(formula: Callable[["Numeric"], Any]) -> lazy[Array]:
    """A step whose value is the known one, with the formula filling any gaps (NaN)."""

    @wraps(formula)
    def value(work: "Numeric") -> Any:
        known = work.known.get(formula.__name__)
        if known is None:
            return formula(work)
        return np.where(np.isnan(known), formula(work), known) if math.isnan(np.vdot(known, known)) else known

    return lazy(value)


@dataclass
class Numeric:
    given: Inputs
    standardize: bool
    known: Mapping[str, Array] = field(default_factory=dict)
    # Columns whose signs, and basis for a repeated eigenvalue, the eigenvectors follow.
    guide: Array | None = None

    @classmethod
    def of(cls, given: Given) -> "Numeric":
        return cls(Inputs(given), given.standardize)

    def knowing(self, **known: Array) -> "Numeric":
        return Numeric(self.given, self.standardize, {**self.known, **known}, self.guide)

    def other_matrix(self) -> "Numeric":
        """The same work on the correlation matrix in place of the covariance matrix, or the reverse."""
        return Numeric(self.given, not self.standardize, self.known, self.guide)

    @lazy
    def opposite(self) -> "Numeric":
        """The work on the other matrix, from the start."""
        return Numeric(self.given, not self.standardize, {}, self.guide)

    @step
    def mean(self) -> Any:
        return self.given.data.mean(axis=0) if self.given.has_data else self.given.mean

    @step
    def covariance(self) -> Any:
        if not self.given.has_data:
            return self.given.covariance
        deviations = self.given.data - self.mean
        return deviations.T @ deviations / self.given.m

    @lazy
    def deviations(self) -> Array:
        """The standard deviations."""
        return np.sqrt(self.covariance.diagonal())

    @step
    def correlation(self) -> Any:
        return self.covariance / self.deviations / self.deviations[:, None]

    @property
    def sigma(self) -> Array:
        """The matrix that is analysed."""
        return self.correlation if self.standardize else self.covariance

    @property
    def origin(self) -> Array:
        """The mean of the variables that are analysed."""
        return np.zeros(self.given.size) if self.standardize else self.mean

    @lazy
    def centred(self) -> Array:
        centred: Array = self.given.points - self.mean
        return centred / self.deviations if self.standardize else centred

    @lazy
    def spectrum(self) -> Spectrum:
        return spectrum_of(self.sigma)

    @lazy
    def noise(self) -> float:
        """Below this, a value is zero but for floating point."""
        return 1e-12 * abs(sum(self.spectrum.values.tolist())) ** 0.5 + 1e-14 * max(map(abs, self.origin.tolist()))

    @step
    def variance_along(self) -> Any:
        v = self.given.direction
        return v @ self.sigma @ v / (v @ v)

    @step
    def error_matrix(self) -> Any:
        return self.given.m * (self.sigma.trace() * np.eye(self.given.size) - self.sigma)

    @step
    def characteristic(self) -> Any:
        return np.poly(self.spectrum.values)

    @step
    def eigenvalues(self) -> Any:
        if "characteristic" not in self.known:
            return self.spectrum.values
        roots = np.roots(self.characteristic)
        # A double root comes back with a small imaginary part.
        if len(roots) < self.given.size or abs(roots.imag).max() > 1e-4 * abs(roots).max():
            return self.spectrum.values
        return -np.sort(-roots.real)

    @step
    def eigenvectors(self) -> Any:
        """As columns, like P, in the order of the eigenvalues."""
        if "eigenvalues" not in self.known:
            return self.spectrum.bases_like(self.guide)
        order = np.argsort(-self.eigenvalues, kind="stable")
        guide = None if self.guide is None else self.guide[:, order]
        return self.spectrum.bases_like(guide)[..., np.argsort(order)]

    @step
    def P(self) -> Any:
        return self.eigenvectors

    @step
    def angle(self) -> Any:
        return np.degrees(np.arctan2(self.P[..., 1, 0], self.P[..., 0, 0]))

    @step
    def scores(self) -> Any:
        return self.centred @ self.P

    @step
    def score_covariance(self) -> Any:
        return self.P.mT @ self.sigma @ self.P

    @step
    def standardized_scores(self) -> Any:
        return self.scores / np.sqrt(self.eigenvalues)

    @step
    def loadings(self) -> Any:
        return self.P * np.sqrt(self.eigenvalues)

    @step
    def variable_correlations(self) -> Any:
        return self.loadings / np.sqrt(self.sigma.diagonal())[:, None]

    @step
    def from_scores(self) -> Any:
        return self.origin + self.P @ self.given.z

    @step
    def from_factors(self) -> Any:
        return self.origin + self.loadings @ self.given.u

    @step
    def explained(self) -> Any:
        return self.eigenvalues / self.eigenvalues.sum()

    @step
    def cumulative(self) -> Any:
        return self.explained.cumsum()

    @step
    def reconstruction(self) -> Any:
        k = self.given.components
        return self.origin + self.scores[..., :k] @ self.P[..., :k].mT

    @step
    def reconstruction_error(self) -> Any:
        return ((self.reconstruction - self.origin - self.centred) ** 2).sum(axis=(-2, -1))
