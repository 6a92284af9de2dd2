"""Students whose eigenvalues and eigenvectors are wrong for their own sheet, but right for another."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from pcaquiz.collect.results import Report, Result
from pcaquiz.marking.marks import mark_problem
from pcaquiz.parts import PARTS
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import Array
from pcaquiz.quiz.key import Sheet
from pcaquiz.reading.answer import read_answer


def lookalikes(report: Report) -> Iterator[tuple[Result, int, Sheet]]:
    """The result, the problem's index, and the other sheet."""
    key = report.key

    @cache
    def spectra(index: int, size: int) -> tuple[list[Sheet], Array]:
        sheets = [s for s in key.sheets if index < len(s.problems) and s.problems[index].given.size == size]
        return sheets, np.array([Numeric.of(s.problems[index].given).eigenvalues for s in sheets])

    for result in report.results:
        for index, (marks, answers) in enumerate(zip(result.marks, result.answers, strict=False)):
            names = ["eigenvalues", "eigenvectors" if "eigenvectors" in marks else "P"]
            if any(name not in marks or marks[name].status in ("correct", "blank") for name in names):
                continue
            size = result.sheet.problems[index].given.size
            typed = read_answer(answers["eigenvalues"], PARTS["eigenvalues"], (size,), lambda: True).values
            sheets, values = spectra(index, size)
            for at in np.flatnonzero((abs(values - typed) <= 0.05).all(axis=1)):
                problem = sheets[at].problems[index]
                there = mark_problem(problem, key.exercise_of(problem).marking, answers, key.words)
                if all(name in there and there[name].status == "correct" for name in names):
                    yield result, index, sheets[at]
