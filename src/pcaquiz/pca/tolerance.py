"""How far an entry may lie from its value, and how many decimals a sheet must ask for."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.parts import PARTS, Formula, Part, standard_value
from pcaquiz.pca.spectrum import Array

DEFAULT_TOLERANCE = 0.01
_ROUNDING = 0.005
_CAP = 0.05


def _inexact(value: Array) -> Array:
    return abs(value * 100 - np.rint(value * 100)) > 1e-6


def _score(w: Numeric) -> Any:
    centred = abs(w.centred)
    rounded = _inexact(centred).astype(float)
    if w.standardize:
        rounded += centred * _inexact(w.deviations) / w.deviations
    return (centred + rounded).sum(axis=1, keepdims=True)


def _loading(w: Numeric) -> Any:
    return np.sqrt(w.eigenvalues) + 1


def _correlation(w: Numeric) -> Any:
    relative = _inexact(w.deviations) / w.deviations
    return abs(w.correlation) * (relative + relative[:, None]) * (1 - np.eye(w.given.size))


def _score_covariance(w: Numeric) -> Any:
    column = w.eigenvalues * abs(w.spectrum.vectors).sum(axis=0)
    return column + column[:, None] + w.given.size


def _reconstruction(w: Numeric) -> Any:
    kept = abs(w.scores[0, :, : w.given.components])
    return (_score(w) + 1 + kept).sum(axis=1, keepdims=True)


def _reconstruction_error(w: Numeric) -> Any:
    residuals = abs(w.reconstruction[0] - w.origin - w.centred)
    return (2 * residuals * (_score(w) + 1)).sum() + residuals.size


# For parts that multiply rounded numbers: how many times over a rounding error can reach an entry.
_GAIN: dict[str, Formula] = {
    "correlation": _correlation,
    "variance_along": lambda w: 2 * abs(w.sigma @ w.given.direction).sum() / math.hypot(*w.given.direction) + 2,
    "angle": lambda w: np.degrees(math.sqrt(2)),
    "scores": _score,
    "score_covariance": _score_covariance,
    "standardized_scores": lambda w: (_score(w) + 1 + abs(w.standardized_scores[0])) / np.sqrt(w.eigenvalues),
    "loadings": _loading,
    "variable_correlations": lambda w: (_loading(w) + 2) / np.sqrt(w.sigma.diagonal())[:, None],
    "from_scores": lambda w: abs(w.given.z).sum(),
    "from_factors": lambda w: abs(w.given.u) @ (_loading(w) + 1),
    "reconstruction": _reconstruction,
    "reconstruction_error": _reconstruction_error,
}


class Tolerances:
    """For the parts of one problem: each entry's tolerance, and the decimals that suffice to meet them all."""

    def __init__(self, work: Numeric, names: Iterable[str], base: float = DEFAULT_TOLERANCE) -> None:
        self.of: dict[str, Array] = {}
        tightest = min(1.0, base / DEFAULT_TOLERANCE)
        rounding = _ROUNDING * tightest
        # Below this a value is zero but for floating point, and sets no scale.
        noise = 1e-12 * math.sqrt(work.sigma.trace()) + 1e-14 * max(map(abs, work.origin.tolist()))
        capped = 1.0
        for name in names:
            size = abs(standard_value(PARTS[name], work))
            largest = float(size.max())
            wide = np.full(size.shape, base) + (rounding * _GAIN[name](work) if name in _GAIN else 0)
            cap = _cap(PARTS[name], size, largest, noise)
            capped = min(capped, float((cap / wide).min()))
            # The last terms keep a bound included whatever floating point does to it.
            self.of[name] = np.minimum(wide, cap) * (1 + 1e-9) + 1e-13 * largest
        self.capped = capped < 1
        self.decimals = 3 + math.ceil(-math.log10(max(tightest * capped, 1e-99)) - 1e-9)


def _cap(part: Part, size: Array, largest: float, noise: float) -> Any:
    if part.name == "characteristic":
        # The leading 1 says nothing of the data's scale, so each coefficient sets its own cap.
        return np.where(size > 0, _CAP * size, np.inf)
    return _CAP * largest if largest > noise and part.name != "angle" else np.inf


def within(part: Part, answer: Array, values: Array, tolerance: Array) -> Array:
    """Entry by entry, whether the answer matches. NaN matches nothing."""
    gap = answer - values
    if part.name == "angle":
        gap = (gap + 90) % 180 - 90
    return abs(gap) <= tolerance
