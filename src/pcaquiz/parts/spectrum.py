"""The characteristic polynomial and its roots."""

from collections.abc import Iterator

import numpy as np

from pcaquiz.parts.base import CAP, Check, Formula, Mistake, Part, differ
from pcaquiz.parts.mistakes import (
    WRONG_DIVISOR,
    WRONG_MATRIX,
    WRONG_ORDER,
    diagonals,
    divisors,
    has_unstandardized_data,
)
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import Array, Mask


class _OfEigenvalues(Part):
    mentions_P = False

    def float_error(self, value: Array, largest: float) -> Array:
        # A small eigenvalue is found to its own precision, however large the others are.
        return 1e-13 * abs(value)


def _rescaled_roots(w: Numeric, right: Formula) -> Array:
    return np.array([right(w) * factor ** np.arange(w.given.size + 1) for factor in divisors(w)])


class Characteristic(_OfEigenvalues):
    name, axes, split, uses, shorthand = "characteristic", "c", "coefficient", ("correlation",), "polynomial"
    mistakes = (Mistake("wrong_divisor", _rescaled_roots, applies=has_unstandardized_data), WRONG_MATRIX)

    def formula(self, w: Numeric) -> Array:
        return w.characteristic

    def flips(self, stack: Array) -> Array:
        return np.concatenate([stack, -stack])

    def cap(self, value: Array, largest: float) -> Array:
        # The leading 1 says nothing of the data's scale, so each coefficient sets its own cap.
        return np.where(value != 0, CAP * abs(value), np.inf)

    def trivial(self, values: Array, tolerance: Array) -> Mask | np.bool_:
        small, d = abs(values) <= tolerance, len(values) - 1
        # Scaled to a leading 1, a polynomial with all its roots alike is fixed by its second coefficient.
        alike = np.poly(np.full(d, -values[1] / values[0] / d))
        return np.any([small[0], small[1:].all(), (abs(values / values[0] - alike) <= tolerance).all()])


def all_alike(values: Array, tolerance: Array) -> Mask:
    return np.asarray((values == 0) | (abs(values - values[0]) <= tolerance).all())


class Eigenvalues(_OfEigenvalues):
    name, axes, uses, symbol, shorthand = "eigenvalues", "k", ("characteristic",), r"\lambda", "roots"
    mistakes = (WRONG_ORDER, Mistake("diagonal_entries", lambda w, _: diagonals(w)), WRONG_DIVISOR, WRONG_MATRIX)

    def formula(self, w: Numeric) -> Array:
        return w.eigenvalues

    def routes(self, w: Numeric) -> Iterator[Array]:
        yield w.spectrum.values

    def trivial(self, values: Array, tolerance: Array) -> Mask:
        return all_alike(values, tolerance)

    def failed_check(self, values: Array, k: int, own: Numeric) -> Check | None:
        sigma, roots = own.sigma, own.spectrum.values
        nearest = int(abs(roots - values[k]).argmin())
        if not differ(values[k], roots[nearest]) and differ(values[k], roots[k]):
            return Check("place", {"value": values[k], "place": nearest + 1})
        if differ(values.sum(), sigma.trace()):
            return Check("trace", {"sum": values.sum(), "trace": sigma.trace()})
        return Check("root", {"value": values[k], "det": np.linalg.det(sigma - values[k] * np.eye(len(sigma)))})
