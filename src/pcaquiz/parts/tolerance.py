"""How far an entry may lie from its value, and how many decimals a sheet must ask for."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from pcaquiz.parts import PARTS, Formula, Part, standard_value
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import Array

DEFAULT_TOLERANCE = 0.01
_ROUNDING = 0.005
_CAP = 0.05


def _inexact(value: Array) -> Array:
    hundredths = value * 100
    return abs(hundredths - np.rint(hundredths)) > 1e-6


def _score(w: Numeric) -> Any:
    centred = abs(w.centred)
    gain = centred + _inexact(centred)
    if w.standardize:
        gain += centred * _inexact(w.deviations) / w.deviations
    return gain.sum(axis=1, keepdims=True)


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


def tolerance_of(part: Part, work: Numeric, base: float) -> tuple[Array, float]:
    """Each entry's tolerance, and the factor by which the part's small scale has tightened it."""
    value = standard_value(part, work)
    largest: Any = max(map(abs, value.ravel().tolist()))
    wide: Any = base
    widest = base
    if part.name in _GAIN:
        wide = base + min(_ROUNDING, base / 2) * _GAIN[part.name](work)
        widest = max(np.ravel(wide).tolist())
    cap = _CAP * largest if largest > work.noise and part.name != "angle" else math.inf
    tightening = min(1.0, cap / widest)
    if part.name == "characteristic":
        # The leading 1 says nothing of the data's scale, so each coefficient sets its own cap.
        wide = np.where(value != 0, np.minimum(wide, _CAP * abs(value)), wide)
        tightening = float(wide.min()) / base
        # An error in the last digits of an eigenvalue is multiplied by the coefficient before.
        largest = 4 * work.eigenvalues[0] * abs(np.append(0, value[:-1]))
    elif tightening < 1:
        wide = np.minimum(wide, cap)
    # The last term keeps a bound included, whatever floating point does to it.
    return np.full(value.shape, wide + (1e-13 * largest + 1e-9 * base * tightening)), tightening


class Tolerances:
    """For the parts of one problem: each entry's tolerance, and the decimals that suffice to meet them all."""

    def __init__(self, work: Numeric, names: Iterable[str], base: float = DEFAULT_TOLERANCE) -> None:
        found = {name: tolerance_of(PARTS[name], work, base) for name in names}
        self.of = {name: tolerance for name, (tolerance, _) in found.items()}
        scale = min(1.0, base / DEFAULT_TOLERANCE) * min([tightening for _, tightening in found.values()], default=1)
        self.decimals = 3 + math.ceil(-math.log10(max(scale, 1e-99)) - 1e-9)


def within(part: Part, gap: Array, tolerance: Array) -> Array:
    """Entry by entry, whether the gap between an answer and a value is small enough. NaN never is."""
    if part.name == "angle":
        gap = (gap + 90) % 180 - 90
    return abs(gap) <= tolerance
