"""One problem, ready to be written about: its values, its symbols and its language."""

from functools import cache, lru_cache

from pcaquiz.parts.tolerance import Tolerances
from pcaquiz.pca.exact import Exact
from pcaquiz.quiz.exercise import Exercise
from pcaquiz.quiz.key import Key, Problem, Sheet
from pcaquiz.render.blocks import Paragraph, Text, say
from pcaquiz.render.numbers import Numbers
from pcaquiz.words import Words

MEAN = r"\bar{\mathbf{x}}"


def listed(symbol: str, d: int, between: str = ", ") -> str:
    return between.join(f"{symbol}_{k + 1}" for k in range(d))


@cache
def _symbols(d: int, standardize: bool) -> dict[str, object]:
    """What messages may mention. A standardized problem works with y and R in place of x and Σ."""
    return {
        "S": "R" if standardize else r"\Sigma",
        "x": "y" if standardize else "x",
        "centred": r"\mathbf{y}" if standardize else rf"(\mathbf{{x}} - {MEAN})",
        "origin": "" if standardize else f"{MEAN} + ",
        "lambdas": listed(r"\lambda", d, r" \ge "),
        "vectors": listed(r"\mathbf{p}", d),
    }


@lru_cache(maxsize=4096, typed=True)
def _paragraph(words: Words, d: int, standardize: bool, key: str, /, **values: object) -> Paragraph:
    return Paragraph(say(words, key, _symbols(d, standardize) | values))


class View:
    def __init__(self, problem: Problem, exercise: Exercise, words: Words, extra_places: int = 0) -> None:
        self.problem, self.exercise, self.words = problem, exercise, words
        self.given, self.d = problem.given, problem.given.size
        self.exact = Exact(problem.given)
        self.tolerances = Tolerances(self.exact.numeric, problem.parts, exercise.marking.tolerance)
        self.tex = Numbers(self.tolerances.decimals + extra_places)
        self.symbols = _symbols(self.d, self.given.standardize)
        # Observations that are not the data's own first rows are numbered after them.
        data, points = self.exact.data, self.exact.points
        self.first_point = 0 if points == data[: len(points)] else len(data)
        self.S, self.x = str(self.symbols["S"]), str(self.symbols["x"])

    def text(self, key: str, /, **values: object) -> Text:
        return say(self.words, key, self.symbols | values)

    def para(self, key: str, /, **values: object) -> Paragraph:
        return _paragraph(self.words, self.d, self.given.standardize, key, **values)


def views_of(key: Key, sheet: Sheet) -> list[View]:
    return [View(problem, key.exercise_of(problem), key.words) for problem in sheet.problems]
