"""One problem, ready to be written about: its values, its symbols and its language."""

import math
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any

from pcaquiz.parts import PARTS
from pcaquiz.parts.tolerance import Tolerances
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.short_forms import ShortForms
from pcaquiz.pca.surds import Matrix, Value, Vector
from pcaquiz.quiz.exercise import Exercise
from pcaquiz.quiz.key import Key, Problem, Sheet
from pcaquiz.render.blocks import Paragraph, Text, say
from pcaquiz.render.numbers import Numbers
from pcaquiz.words import Words

MEAN = r"\bar{\mathbf{x}}"


def listed(symbol: str, d: int, between: str = ", ") -> str:
    return between.join(f"{symbol}_{k + 1}" for k in range(d))


@cache
def _symbols(d: int, standardize: bool, covariance: str) -> dict[str, object]:
    """What messages may mention. A standardized problem works with y and R in place of x and Σ."""
    return {
        "C": covariance,
        "S": "R" if standardize else covariance,
        "x": "y" if standardize else "x",
        "centred": r"\mathbf{y}" if standardize else rf"(\mathbf{{x}} - {MEAN})",
        "origin": "" if standardize else f"{MEAN} + ",
        "lambdas": listed(r"\lambda", d, r" \ge "),
        "vectors": listed(r"\mathbf{p}", d),
    }


@lru_cache(maxsize=4096, typed=True)
def _paragraph(words: Words, d: int, standardize: bool, covariance: str, key: str, /, **values: object) -> Paragraph:
    return Paragraph(say(words, key, _symbols(d, standardize, covariance) | values))


def _decimals(value: Any) -> Any:
    """Nested floats, with those that are whole numbers as ints."""
    if isinstance(value, list):
        return list(map(_decimals, value))
    return round(value) if math.isclose(value, round(value), rel_tol=1e-13) else value


class View:
    def __init__(
        self, problem: Problem, exercise: Exercise, words: Words, extra_places: int = 0, flipped: Collection[int] = ()
    ) -> None:
        """`flipped` has the components whose eigenvectors are shown with the other sign, as a student chose."""
        self.problem, self.exercise, self.words = problem, exercise, words
        self.given, self.d = problem.given, problem.given.size
        self.parts = [PARTS[name] for name in problem.parts]
        self.numeric = Numeric.of(problem.given, exercise.marking.tolerance)
        self.short = self.exact = ShortForms(problem.given, self.numeric, flipped)
        self.tolerances = Tolerances(self.numeric, self.parts)
        self.tex = Numbers(self.tolerances.decimals + extra_places)
        self.symbols = _symbols(self.d, self.given.standardize, exercise.matrix_tex)
        # Observations that are not the data's own first rows are numbered after them.
        data, points = self.short.data, self.short.points
        self.first_point = 0 if points == data[: len(points)] else len(data)
        # The covariance matrix, the analysed matrix, and the analysed variables.
        self.C, self.S, self.x = (str(self.symbols[letter]) for letter in "CSx")

    def value(self, name: str) -> Value | Vector | Matrix:
        """A part's value as it is printed and typed: in short forms where the fast path has them, else in decimals."""
        short: Value | Vector | Matrix | None = getattr(self.short, name, None)
        return _decimals(PARTS[name].standard(self.numeric).tolist()) if short is None else short

    def text(self, key: str, /, **values: object) -> Text:
        return say(self.words, key, self.symbols | values)

    def para(self, key: str, /, **values: object) -> Paragraph:
        return _paragraph(self.words, self.d, self.given.standardize, self.C, key, **values)


def views_of(key: Key, sheet: Sheet) -> list[View]:
    return [View(problem, key.exercise_of(problem), key.words) for problem in sheet.problems]
