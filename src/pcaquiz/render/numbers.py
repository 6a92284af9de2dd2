"""Values as TeX, and as text that the answer grammar reads back."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from pcaquiz.pca.given import Rational
from pcaquiz.pca.surds import Matrix, Surd, Value, Vector, by_value, is_rational, terms_of

Typed = int | str | list["Typed"]

_LONGEST_FRACTION = 10**4


@by_value
def decimal(value: Value, places: int) -> str:
    """Rounded half up. Zero has no sign and no decimals."""
    x = float(value)
    digits = str(math.floor(abs(x) * 10**places + 0.5 + 1e-9)).rjust(places + 1, "0")
    if type(value) is int or abs(x) < 10.0 ** -(places + 9):
        return str(value if type(value) is int else 0)
    return f"{'-' if x < 0 and int(digits) else ''}{digits[:-places]}.{digits[-places:]}"


@by_value
def terminating(value: Value, places: int) -> str | None:
    """The value as a decimal, if that is exact within so many places."""
    if not is_rational(value) or 10**places % value.denominator:
        return None
    digits = str(abs(value.numerator) * 10**places // value.denominator).rjust(places + 1, "0")
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")


def _written(value: Rational | Surd, root: str, times: str, over: str) -> str:
    text = ""
    for r, coefficient in terms_of(value):
        p, q = coefficient.numerator, coefficient.denominator
        top, bottom = [str(abs(p))], [str(q)]
        if r > 1 and q % r == 0:
            # 2/√5 reads better than 2√5/5.
            bottom = [str(q // r), root % r]
        elif r > 1:
            top.append(root % r)
        above, below = (times.join(f for f in factors if f != "1") or "1" for factors in (top, bottom))
        below = f"({below})" if times and times in below else below
        text += ("-" if p < 0 else "+" if text else "") + (above if below == "1" else over % (above, below))
    return text


@by_value
def is_short(value: Value) -> bool:
    if is_rational(value):
        return value.denominator < _LONGEST_FRACTION or terminating(value, 6) is not None
    return not isinstance(value, float)


def typed(value: Value | Vector | Matrix) -> Typed:
    """Nested values as they go into an answers file."""
    return [typed(item) for item in value] if isinstance(value, list) else _typed(value)


@by_value
def _typed(value: Value) -> int | str:
    if type(value) is int:
        return value
    if isinstance(value, float) or not is_short(value):
        return f"{float(value):.15g}"
    return terminating(value, 4) or _written(value, "sqrt(%d)", "*", "%s/%s")


@by_value
def _tex(value: Value, places: int) -> tuple[str, str]:
    """The best form and the decimal form, which are the same where one says it all."""
    if plain := terminating(value, places):
        return plain, plain
    rounded = decimal(value, places)
    if isinstance(value, float) or not is_short(value):
        if is_rational(value):
            # A determinant of small-scale data must not be shown as zero.
            rounded = decimal(value, max(places, 1 - math.floor(math.log10(abs(float(value)) or 1))))
        return rounded, rounded
    return terminating(value, 6) or _written(value, r"\sqrt{%d}", "", r"\frac{%s}{%s}"), rounded


def bracketed(tex: str) -> str:
    return f"\\left({tex}\\right)" if "frac" in tex else f"({tex})"


def matrix_of(rows: Iterable[Iterable[str]], kind: str = "pmatrix") -> str:
    body = " \\\\\n".join([" & ".join(row) for row in rows])
    return f"\\begin{{{kind}}} {body} \\end{{{kind}}}"


@by_value
def given_tex(value: Rational) -> str:
    """A number of the question itself, which is never rounded."""
    return terminating(value, 120) or _written(value, "", "", r"\frac{%s}{%s}")


@dataclass(frozen=True)
class Numbers:
    """Writes values as TeX, with decimals to so many places."""

    places: int

    def __call__(self, value: Value) -> str:
        return str(value) if type(value) is int else _tex(value, self.places)[0]

    def showing(self, value: Value) -> "Numbers":
        """With the decimals for six significant figures of a small value that has no short form."""
        if is_short(value) or not 0 < abs(value) < 0.1:
            return self
        return Numbers(max(self.places, 5 - math.floor(math.log10(abs(value)))))

    def factor(self, value: Value) -> str:
        """In brackets where it is negative or a sum."""
        text = self(value)
        return bracketed(text) if "-" in text or "+" in text else text

    def in_line(self, vector: list[Value]) -> str:
        return bracketed(", ".join(map(self, vector)))

    def matrix(self, rows: list[list[Value]]) -> str:
        return matrix_of([map(self, row) for row in rows])

    def column(self, vector: list[Value]) -> str:
        return matrix_of([[self(x)] for x in vector])

    def sign(self, *values: Value) -> str:
        """= or ≈, as the values are shown exactly or not."""
        return "=" if all(map(is_short, values)) else r"\approx"

    def both(self, value: Value) -> str:
        """The exact value with its decimal beside it, where the two differ."""
        exact, rounded = _tex(value, self.places)
        return exact if exact == rounded else f"{exact} \\approx {rounded}"

    def equals(self, value: Value | Vector | Matrix) -> str:
        """`= exact ≈ decimal`, for a number, a column or a matrix."""
        if not isinstance(value, list):
            return f"{self.sign(value)} {self.both(value)}"
        rows = [row if isinstance(row, list) else [row] for row in value]
        exact, decimals = f"= {self.matrix(rows)}", self.decimals(rows)
        return f"{exact} {decimals}" if exact != decimals and all(map(is_short, chain(*rows))) else decimals

    def decimals(self, rows: list[list[Value]]) -> str:
        """`≈ decimal` for a matrix, or `=` where the decimals are exact."""
        sign = "=" if all(terminating(x, self.places) for row in rows for x in row) else r"\approx"
        return f"{sign} {matrix_of([[_tex(x, self.places)[1] for x in row] for row in rows])}"

    def sum(self, terms: Iterable[tuple[Value, str]]) -> str:
        """Pairs of a coefficient and a TeX symbol, added up with the right signs and without the zeros."""
        text = ""
        for coefficient, symbol in terms:
            if coefficient != 0:
                size = self.factor(abs(coefficient)) if symbol or text or coefficient < 0 else self(coefficient)
                sign = "-" if coefficient < 0 else "+" if text else ""
                text += f"{f' {sign} ' if text else sign}{'' if size == '1' and symbol else size}{symbol}"
        return text or "0"

    def polynomial(self, coefficients: Sequence[Value]) -> str:
        return self.sum(zip(coefficients, POWERS[-len(coefficients) :], strict=True))

    def products(self, left: list[Value], right: list[Value]) -> str:
        return " + ".join([f"{self.factor(a)} \\cdot {self.factor(b)}" for a, b in zip(left, right, strict=True)])


POWERS = [r"\lambda^3", r"\lambda^2", r"\lambda", ""]
