"""Students whose answers are wrong for their own sheet, but right for a classmate's."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from pcaquiz.collect.record import digest
from pcaquiz.collect.results import Report, Result
from pcaquiz.marking.marks import mark_problem
from pcaquiz.parts import PARTS
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import Array
from pcaquiz.quiz.key import Key, Sheet
from pcaquiz.reading.answer import read_answer

_NEAR = 0.05
# Only this many of the sheets that come near are marked, the nearest first.
_TRIED = 3


def lookalikes(report: Report) -> Iterator[tuple[Result, int, Sheet]]:
    """The result, the problem's index, and the other sheet."""
    problems = cache(lambda index: _Problems(report.key, index))
    for result in report.results:
        # An LMS draws the sheets, and several slots have no place in the key to compare.
        if not result.is_open or len(result.marks) > len(report.key.sheets[0].problems):
            continue
        for index, marks in enumerate(result.marks):
            off = [name for name, mark in marks.items() if mark.status not in ("correct", "blank", "unreadable")]
            # One answer may fit another sheet by chance.
            if len(off) >= 2 and index < len(result.answers) and (sheet := problems(index).fitting(result, off)):
                yield result, index, sheet


def _sizes(values: Array) -> Array:
    """What stays of an answer whatever its signs and order."""
    return np.sort(abs(values), axis=None)


class _Problems:
    """The different problems that the sheets have in one place."""

    def __init__(self, key: Key, index: int) -> None:
        self.key, self.index = key, index
        sheets = [sheet for sheet in key.sheets if index < len(sheet.problems)]
        self.sheets = list({digest(sheet.problems[index]): sheet for sheet in reversed(sheets)}.values())
        self.work = cache(lambda at: Numeric.of(self.sheets[at].problems[index].given))
        self.sizes = cache(self._sizes)
        self.by_total = cache(self._by_total)

    def _sizes(self, at: int, name: str) -> Array:
        is_asked = name in self.sheets[at].problems[self.index].parts
        return _sizes(PARTS[name].standard(self.work(at))) if is_asked else np.zeros(0)

    def _by_total(self, name: str) -> tuple[Array, list[int]]:
        """The sheets in the order of a part's total size, so that those near an answer are found by bisection."""
        totals = np.array([self.sizes(at, name).sum() for at in range(len(self.sheets))])
        return np.sort(totals), np.argsort(totals).tolist()

    def _gap(self, at: int, typed: dict[str, Array]) -> float:
        pairs = [(self.sizes(at, name), sizes) for name, sizes in typed.items()]
        gaps = [abs(true - sizes).max() if len(true) == len(sizes) else np.inf for true, sizes in pairs]
        return float(np.max(gaps))

    def fitting(self, result: Result, off: list[str]) -> Sheet | None:
        """A sheet for which the first two of the parts that are `off` are right, and that earns no less in all."""
        own, answers = result.sheet.problems[self.index], result.answers[self.index]

        def sizes(name: str) -> Array:
            return _sizes(
                read_answer(answers.get(name), PARTS[name], PARTS[name].shape(own.given), lambda: True).values
            )

        first = sizes(off[0])
        totals, order = self.by_total(off[0])
        start, end = np.searchsorted(totals, first.sum() + _NEAR * len(first) * np.array([-1, 1]))
        near = [at for at in order[start:end] if self.sheets[at].problems[self.index] != own]
        if not near:
            return None
        typed = {off[0]: first, off[1]: sizes(off[1])}
        near = [at for at in near if self._gap(at, typed) <= _NEAR]
        if len(near) > 1:
            typed |= {name: sizes(name) for name in off[2:]}
            near.sort(key=lambda at: sum(self._gap(at, {name: typed[name]}) > _NEAR for name in off))
        earned = sum(mark.points for mark in result.marks[self.index].values())
        for at in near[:_TRIED]:
            problem = self.sheets[at].problems[self.index]
            there = mark_problem(problem, self.key.exercise_of(problem), answers, self.key.words)
            is_right = all(there[name].status == "correct" for name in off[:2])
            if is_right and sum(mark.points for mark in there.values()) >= earned:
                return self.sheets[at]
        return None
