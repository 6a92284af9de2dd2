"""Known mistakes, each as the value that it leads to.

A formula gives one value or a stack of them along a new first axis, or None where it does not apply.
"""

from typing import Any, NamedTuple

import numpy as np

from pcaquiz.parts import Formula
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import ORDERS, SIGNS, Array, lengths, unit

SHARES = {
    "not_unit": 0.5,
    "wrong_order": 0.5,
    "transposed": 0.5,
    "sign_mismatch": 0.5,
    "wrong_divisor": 0.5,
    "not_centered": 0.5,
    "not_orthogonal": 0.5,
    "other_loadings": 0.5,
    "p_as_loadings": 0.0,
    "missing_sqrt": 0.0,
    "entry_sign": 0.0,
    "zero_vector": 0.0,
    "diagonal_entries": 0.0,
    "wrong_matrix": 0.0,
}


class Mistake(NamedTuple):
    code: str
    formula: Formula
    # Whether one matching column is evidence enough. Otherwise it takes two components, or all of them.
    local: bool = False


def _orders(w: Numeric) -> Array:
    orders, values = ORDERS[w.given.size][1:], w.spectrum.values
    return orders[(values[orders] != values).any(axis=1)] if w.spectrum.repeated else orders


def _reordered(w: Numeric, value: Array) -> Any:
    reordered = value.take(_orders(w), axis=-1)
    return reordered.transpose(value.ndim - 1, *range(value.ndim - 1), value.ndim)


def _flipped(w: Numeric, columns: Array) -> Any:
    return columns * SIGNS[w.given.size][1:, None]


def _divisors(w: Numeric) -> Array:
    """What a variance is multiplied by when it is divided by the other divisor, or by nothing."""
    m, n = w.given.m, len(w.given.data)
    return np.array([m / other for other in (n, n - 1, 1) if other != m])


def _wrong_divisor(name: str) -> Mistake:
    def formula(w: Numeric) -> Any:
        if not w.given.has_data or (w.standardize and name != "covariance"):
            return None
        powers = np.arange(w.given.size + 1) if name == "characteristic" else 1
        return np.array([getattr(w, name) * factor**powers for factor in _divisors(w)])

    return Mistake("wrong_divisor", formula)


def _wrong_matrix(name: str) -> Mistake:
    return Mistake("wrong_matrix", lambda w: getattr(w.opposite, name))


def _wrong_order(name: str) -> Mistake:
    return Mistake("wrong_order", lambda w: _reordered(w, getattr(w, name)))


def _sign_mismatch(name: str) -> Mistake:
    return Mistake("sign_mismatch", lambda w: _flipped(w, getattr(w, name)), local=True)


def _raw_points(w: Numeric) -> Array:
    return w.given.points / w.deviations if w.standardize else w.given.points


def _raw_moments(w: Numeric) -> Any:
    return w.given.data.T @ w.given.data / w.given.m


def _diagonals(w: Numeric) -> Array:
    return w.sigma.diagonal()[ORDERS[w.given.size]]


def _uncentred_projections(w: Numeric) -> Any:
    kept = w.P[..., : w.given.components]
    raw = _raw_points(w) @ kept @ kept.mT
    return np.array([raw, raw + w.origin, w.reconstruction - w.origin][: 1 if w.standardize else 3])


def _rescaled_scores(w: Numeric) -> Any:
    applies = w.standardize and w.given.has_data
    return np.array([w.scores / np.sqrt(factor) for factor in _divisors(w)]) if applies else None


def _unless_standardized(formula: Formula) -> Formula:
    return lambda w: None if w.standardize else formula(w)


def _back(name: str, matrix: Formula, vector: Formula) -> list[Mistake]:
    """The mistakes in x = mean + matrix @ vector."""
    return [
        Mistake("sign_mismatch", lambda w: w.origin + _flipped(w, matrix(w)) @ vector(w)),
        Mistake("transposed", lambda w: w.origin + matrix(w).mT @ vector(w)),
        Mistake("not_centered", _unless_standardized(lambda w: getattr(w, name) - w.origin)),
    ]


# While eigenvectors or P are marked, the work's guide is the answer itself.
def _typed(w: Numeric) -> Array:
    return w.spectrum.vectors if w.guide is None else w.guide


def _guided(w: Numeric, guide: Array) -> Array:
    return Numeric(w.given, w.standardize, w.known, guide).P * SIGNS[w.given.size][:, None]


def _not_unit(w: Numeric) -> Any:
    typed = _typed(w)
    length = lengths(typed)
    # A length near 1 is more likely a slip in one entry, unless it is the length of a loading.
    scaled = abs(length - 1) > np.where(abs(length - np.sqrt(w.eigenvalues)) < 0.01, 0.02, 0.1)
    parallel = abs(unit(typed) - unit(_guided(w, typed))) <= 0.0101 / length.clip(0.3, 1)
    return np.where(parallel & scaled, typed, np.nan)


def _swapped(w: Numeric) -> Any:
    stacks = [_guided(w, _typed(w)[:, np.argsort(order)])[..., order] for order in _orders(w)]
    return np.concatenate([stack.reshape(-1, *stack.shape[-2:]) for stack in stacks]) if stacks else None


def _not_orthogonal(w: Numeric) -> Any:
    repeated = w.spectrum.repeated
    if not repeated:
        return None
    space = w.spectrum.vectors[:, repeated]
    in_space = w.eigenvalues[np.argsort(-w.eigenvalues).argsort() == repeated[0]] == w.eigenvalues
    return np.where(in_space, unit(space @ space.T @ _typed(w)), np.nan)


def _entry_sign(w: Numeric) -> Any:
    one_row = 1 - 2 * np.eye(w.given.size)[:, None, None, :, None]
    return _guided(w, _typed(w)) * one_row


_BASIS = [
    Mistake("wrong_order", _swapped),
    Mistake("transposed", lambda w: _guided(w, _typed(w).T).mT),
    Mistake("zero_vector", lambda w: np.zeros_like(_typed(w)), local=True),
    Mistake("not_unit", _not_unit, local=True),
    Mistake("not_orthogonal", _not_orthogonal, local=True),
    _wrong_matrix("P"),
    Mistake("entry_sign", _entry_sign, local=True),
]

# Where two mistakes explain an answer equally well, the earlier is named.
MISTAKES: dict[str, list[Mistake]] = {
    "mean": [
        Mistake("wrong_divisor", lambda w: np.outer([1, 1 / (len(w.given.data) - 1)], w.given.data.sum(axis=0))),
    ],
    "covariance": [
        _wrong_divisor("covariance"),
        Mistake("not_centered", _raw_moments),
        Mistake("wrong_matrix", lambda w: w.correlation),
    ],
    "correlation": [
        Mistake("wrong_matrix", lambda w: w.covariance),
        Mistake("not_centered", lambda w: w.knowing(mean=0 * w.mean).correlation if w.given.has_data else None),
    ],
    "variance_along": [
        Mistake("not_unit", lambda w: w.given.direction @ w.sigma @ w.given.direction),
        _wrong_divisor("variance_along"),
        _wrong_matrix("variance_along"),
    ],
    "error_matrix": [
        Mistake("wrong_divisor", lambda w: np.array([w.error_matrix / factor for factor in _divisors(w)[::-1]])),
        Mistake("wrong_divisor", lambda w: w.error_matrix * _divisors(w)[0]),
        Mistake("not_centered", _unless_standardized(lambda w: w.knowing(covariance=_raw_moments(w)).error_matrix)),
    ],
    "characteristic": [_wrong_divisor("characteristic"), _wrong_matrix("characteristic")],
    "eigenvalues": [
        _wrong_order("eigenvalues"),
        Mistake("diagonal_entries", _diagonals),
        _wrong_divisor("eigenvalues"),
        _wrong_matrix("eigenvalues"),
    ],
    "eigenvectors": _BASIS,
    "P": _BASIS,
    "angle": [
        Mistake("wrong_order", lambda w: w.angle + 90),
        Mistake("entry_sign", lambda w: -w.angle),
    ],
    "scores": [
        _sign_mismatch("scores"),
        Mistake("transposed", lambda w: w.centred @ w.P.mT),
        _wrong_order("scores"),
        Mistake("not_centered", lambda w: _raw_points(w) @ w.P, local=True),
        Mistake("wrong_matrix", lambda w: w.other_matrix().centred @ w.P),
        Mistake("wrong_divisor", _rescaled_scores),
    ],
    "score_covariance": [
        Mistake("wrong_order", lambda w: np.array([np.diag(w.eigenvalues[o]) for o in _orders(w)])[:, None]),
        Mistake("transposed", lambda w: w.P @ w.sigma @ w.P.mT),
        Mistake("diagonal_entries", lambda w: np.diag(w.sigma.diagonal())),
    ],
    "standardized_scores": [
        _sign_mismatch("standardized_scores"),
        Mistake("transposed", lambda w: w.centred @ w.P.mT / np.sqrt(w.eigenvalues)),
        _wrong_order("standardized_scores"),
        Mistake("not_centered", lambda w: _raw_points(w) @ w.P / np.sqrt(w.eigenvalues), local=True),
        Mistake("missing_sqrt", lambda w: w.scores / w.eigenvalues, local=True),
    ],
    "loadings": [
        _sign_mismatch("loadings"),
        Mistake("transposed", lambda w: w.loadings.mT),
        _wrong_order("loadings"),
        Mistake("p_as_loadings", lambda w: w.P, local=True),
        Mistake("missing_sqrt", lambda w: w.P * w.eigenvalues, local=True),
        Mistake("other_loadings", _unless_standardized(lambda w: w.variable_correlations)),
    ],
    "variable_correlations": [
        _sign_mismatch("variable_correlations"),
        Mistake("transposed", lambda w: w.variable_correlations.mT),
        _wrong_order("variable_correlations"),
        Mistake("other_loadings", _unless_standardized(lambda w: w.loadings)),
        Mistake("p_as_loadings", lambda w: w.P),
        Mistake("missing_sqrt", _unless_standardized(lambda w: w.loadings / w.sigma.diagonal()[:, None])),
    ],
    "from_scores": [
        *_back("from_scores", lambda w: w.P, lambda w: w.given.z),
        Mistake("not_unit", lambda w: w.origin + w.loadings @ w.given.z),
    ],
    "from_factors": [
        *_back("from_factors", lambda w: w.loadings, lambda w: w.given.u),
        Mistake("p_as_loadings", lambda w: w.origin + w.P @ w.given.u),
        Mistake("missing_sqrt", lambda w: w.origin + (w.P * w.eigenvalues) @ w.given.u),
    ],
    "explained": [
        _wrong_order("explained"),
        Mistake("diagonal_entries", lambda w: _diagonals(w) / w.sigma.trace()),
        _wrong_matrix("explained"),
    ],
    "cumulative": [
        Mistake("wrong_order", lambda w: w.explained[_orders(w)].cumsum(axis=1)),
        _wrong_matrix("cumulative"),
    ],
    "reconstruction": [
        Mistake("not_centered", _uncentred_projections),
        Mistake("wrong_order", lambda w: w.knowing(P=w.P[..., ::-1], scores=w.scores[..., ::-1]).reconstruction),
    ],
    "reconstruction_error": [
        Mistake("wrong_order", lambda w: (w.scores[..., : -w.given.components] ** 2).sum(axis=(-2, -1))),
    ],
}
