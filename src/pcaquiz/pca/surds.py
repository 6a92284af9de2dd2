"""Exact numbers for printing: rationals, short expressions with roots, and floats for the rest.

Clean problems hold few distinct values, so everything that calls sympy is cached by value.
"""

import math
from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul
from typing import Any

import sympy

from pcaquiz.pca.given import Rational, whole

# An int, a Fraction, a sympy expression or a float. They mix in arithmetic.
Value = Any

_LONGEST_INTEGER = 10**5
_MOST_TERMS = 4
by_value = lru_cache(maxsize=1 << 15, typed=True)
# One object for equal expressions, since sympy is slow to compare two.
_shared = by_value(lambda x: x)


def is_rational(x: Value) -> bool:
    return type(x) is int or type(x) is Fraction


def tidy(x: Value) -> Value:
    """The plainest form of a value: a rational, else a short sum of roots, else a float."""
    if type(x) is int or isinstance(x, float):
        return x
    return whole(x) if type(x) is Fraction else _tidy(x)


@by_value
def _tidy(x: sympy.Expr) -> Value:
    x = sympy.expand(x)
    if x.is_Rational:
        return whole(Fraction(x.p, x.q))
    short = (
        not x.has(sympy.Float)
        and len(sympy.Add.make_args(x)) <= _MOST_TERMS
        and all(power.base.is_Integer for power in x.atoms(sympy.Pow))
        and all(max(abs(r.p), r.q) < _LONGEST_INTEGER for r in x.atoms(sympy.Rational))
    )
    return x if short else float(x)


def divide(top: Value, bottom: Value) -> Value:
    if is_rational(top) and is_rational(bottom):
        return whole(Fraction(top, bottom))
    if isinstance(top, float) or isinstance(bottom, float):
        return float(top) / float(bottom)
    return tidy(top * sympy.radsimp(1 / sympy.S(bottom)))


@by_value
def root(factor: Value, top: Value, bottom: Value = 1) -> Value:
    """factor × √(top / bottom)."""
    if factor == 0:
        return 0
    radicand = divide(top, bottom)
    if is_rational(radicand) and not isinstance(factor, float):
        exact = _square_root(radicand)
        if is_rational(exact):
            return tidy(factor * exact)
        if is_rational(factor) and exact is not None:
            short = max(abs(factor.numerator), factor.denominator) < _LONGEST_INTEGER
            return _shared(exact * factor) if short else float(exact) * float(factor)
        if exact is not None:
            return tidy(factor * exact)
    return float(factor) * math.sqrt(max(float(radicand), 0))


@by_value
def _square_root(x: Rational) -> Value:
    top, bottom = math.isqrt(x.numerator), math.isqrt(x.denominator)
    if Fraction(top, bottom) ** 2 == x:
        return whole(Fraction(top, bottom))
    return sympy.sqrt(x) if x.numerator * x.denominator < _LONGEST_INTEGER else None


def dot(left: list[Value], right: list[Value]) -> Value:
    return tidy(sum(map(mul, left, right)))


@lru_cache(maxsize=4096)
def factorize(coefficients: tuple[Rational, ...]) -> list[tuple[list[Rational], int]]:
    """A polynomial's monic factors over the rationals, each with its multiplicity."""
    if all(type(c) is int for c in coefficients) and 0 < abs(int(coefficients[-1])) < 10**6:
        # Trying the constant's divisors settles a clean problem, in a fraction of the general method's time.
        roots = [x for x in sympy.divisors(coefficients[-1]) if not reduce(lambda y, c: y * x + c, coefficients)]
        if len(roots) == len(coefficients) - 1:
            return [([1, -x], 1) for x in roots]
    _, factors = sympy.Poly(coefficients, sympy.Dummy(), domain=sympy.QQ).factor_list()
    whole_factors = [([int(c) for c in factor.all_coeffs()], count) for factor, count in factors]
    return [([divide(c, factor[0]) for c in factor], count) for factor, count in whole_factors]
