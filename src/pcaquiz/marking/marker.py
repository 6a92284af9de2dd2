"""Marking one problem, part by part, in the order of the work."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pcaquiz.marking.rules import RULES, true_values
from pcaquiz.marking.verdict import Comparison, Verdict
from pcaquiz.marking.work import Work
from pcaquiz.parts import in_working_order
from pcaquiz.parts.base import Part, Split, any_whole
from pcaquiz.parts.tolerance import Tolerance, tolerance_of
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import Array
from pcaquiz.quiz.exercise import Rules
from pcaquiz.quiz.key import Problem
from pcaquiz.reading.answer import Answer


@np.errstate(all="ignore")
def verdicts_on(problem: Problem, rules: Rules, answers: Mapping[str, Answer]) -> dict[str, tuple[Verdict, Work]]:
    """For each part, its verdict and the work that it was held against."""
    standard = Numeric.of(problem.given, rules.tolerance)
    work, found = Work(rules, standard), {}
    for part in in_working_order(problem.parts):
        answer = answers[part.name]
        values = part.meant(answer.values, standard)
        facing = work.facing(part, values)
        tolerance = tolerance_of(part, standard)
        verdict = _judge(part, part.split, answer, values, tolerance, facing)
        most = 1 - 1 / problem.given.size
        if part.row_credit and verdict.share < most - 1e-9:
            rows = _judge(part, "row", answer, values, tolerance, facing)
            if verdict.share < rows.share < 1:
                verdict = replace(rows, credit=rows.credit * min(1, most / rows.share))
        found[part.name] = verdict, facing
        work = work.after(verdict)
    return found


def _judge(part: Part, split: Split, answer: Answer, values: Array, tolerance: Tolerance, work: Work) -> Verdict:
    true = true_values(part, values, work)
    test = Comparison(part, split, values, tolerance.entries, tolerance.value)
    none = np.zeros(len(test.member), dtype=bool)
    if any_whole(test.near(true)):
        return Verdict(answer, test, ~none, none, none, ~none * 1.0)
    verdict = Verdict(answer, test, none, none, none, none * 1.0)
    if test.answered.any():
        for rule in RULES:
            verdict = rule(verdict, work)
    return verdict
