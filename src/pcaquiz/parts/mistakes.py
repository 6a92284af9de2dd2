"""What each known mistake earns, and the mistakes that several parts share.

`right(w)` is a part's stack of right values, with the shape (choices of sign, *the part's shape).
A mistake with variants puts them on an axis in front of that.
"""

import numpy as np

from pcaquiz.parts.base import Formula, Mistake
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import ORDERS, SIGNS, Array

SHARES = {
    "not_unit": 0.5,
    "wrong_order": 0.5,
    "transposed": 0.5,
    "sign_mismatch": 0.5,
    "wrong_divisor": 0.5,
    "not_centered": 0.5,
    "not_orthogonal": 0.5,
    "other_loadings": 0.5,
    "mixed_divisors": 0.5,
    "p_as_loadings": 0.0,
    "missing_sqrt": 0.0,
    "entry_sign": 0.0,
    "zero_vector": 0.0,
    "diagonal_entries": 0.0,
    "wrong_matrix": 0.0,
    "deviations_as_eigenvalues": 0.0,
    "shares_as_eigenvalues": 0.0,
}


def other_orders(w: Numeric) -> list[list[int]]:
    """The orders of the components that put the eigenvalues out of order."""
    values = w.spectrum.values.tolist()
    return [order for order in ORDERS[w.given.size].tolist() if [values[k] for k in order] != values]


def divisors(w: Numeric) -> Array:
    """What a variance is multiplied by when it is divided by the other divisor, or by nothing."""
    m, n = w.given.m, len(w.given.data)
    return np.array([m / other for other in (n, n - 1, 1) if other != m])


def flipped(w: Numeric, columns: Array) -> Array:
    """With one or more columns negated: (flips, choices of sign, rows, columns)."""
    return columns * SIGNS[w.given.size][1:, None]


def diagonals(w: Numeric) -> Array:
    """The diagonal of Σ in every order."""
    return w.sigma.diagonal()[ORDERS[w.given.size]]


def is_unstandardized(w: Numeric) -> bool:
    return not w.standardize


def has_data(w: Numeric) -> bool:
    return w.given.has_data


def has_unstandardized_data(w: Numeric) -> bool:
    return w.given.has_data and not w.standardize


def has_standardized_data(w: Numeric) -> bool:
    return w.given.has_data and w.standardize


def mixed_divisors(w: Numeric) -> Array:
    """What R is multiplied by when the data are standardized with one divisor, and the covariance takes the other."""
    n = len(w.given.data)
    return np.array([n / (n - 1), (n - 1) / n])


def has_order(w: Numeric) -> bool:
    return len(w.spectrum.repeated) < w.given.size


def _reordered(w: Numeric, right: Formula) -> Array:
    values = right(w)
    return np.array([values.take(order, axis=-1) for order in other_orders(w)])


def _rescaled(w: Numeric, right: Formula) -> Array:
    return np.multiply.outer(divisors(w), right(w))


WRONG_ORDER = Mistake("wrong_order", _reordered, applies=has_order)
WRONG_DIVISOR = Mistake("wrong_divisor", _rescaled, applies=has_unstandardized_data)
MIXED_DIVISORS = Mistake(
    "mixed_divisors", lambda w, right: np.multiply.outer(mixed_divisors(w), right(w)), applies=has_standardized_data
)
WRONG_MATRIX = Mistake("wrong_matrix", lambda w, right: right(w.opposite))
SIGN_MISMATCH = Mistake("sign_mismatch", lambda w, right: flipped(w, right(w)), local=True)
TRANSPOSED = Mistake("transposed", lambda w, right: right(w).mT)
TRANSPOSED_P = Mistake("transposed", lambda w, right: right(w.redone_with(P=w.P.mT)))
