"""The exported marking logic, run in Maxima."""

import re
import subprocess

import numpy as np
import platforms
import pytest
import student
from helpers import BUNDLED, marks_of, save

import pcaquiz

WAYS = [
    {"first_positive": True},
    {"decimals": 3},
    {"decimals": 2},
    {"slips": {"P": lambda P, _: P * np.array([[-1], *[[1]] * (len(P) - 1)])}},
    {"slips": {"eigenvectors": lambda vectors, _: vectors[::-1], "covariance": lambda c, _: c + np.eye(len(c))}},
    {"slips": {"scores": lambda z, _: -z, "loadings": lambda A, _: A + 0.2, "angle": lambda angle, _: angle + 180}},
    {"slips": {"scores": lambda z, _: z + np.eye(len(z))[:, :1]}},
    {"slips": {"explained": lambda shares, _: 100 * shares, "cumulative": lambda shares, _: shares / 100}},
]


def scores_in_maxima(maxima, question, attempts):
    """For each attempt, given as Maxima text for each input, the score of each part."""
    lines = ["display2d : false;", question.findtext("questionvariables/text")]
    for attempt in attempts:
        lines += [f"{i.findtext('name')} : {text};" for i, text in zip(question.findall("input"), attempt, strict=True)]
        for tree in question.findall("prt"):
            lines += ["kill(pq_mark);", tree.findtext("feedbackvariables/text"), 'print("score", float(pq_mark));']
    script = save("marking.mac", "\n".join(lines))
    command = [maxima, "--very-quiet", f'--batch-string=batchload("{script.resolve().as_posix()}")$']
    output = subprocess.check_output(command, text=True, stdin=subprocess.DEVNULL)
    scores = re.findall(r"^score (\S+)", output, re.MULTILINE)
    assert len(scores) == len(attempts) * len(question.findall("prt")), output[-2000:]
    return np.array(scores, dtype=float).reshape(len(attempts), -1)


def matrix(value):
    return f"matrix({str(np.atleast_2d(value).tolist())[1:-1]})".replace("nan", "null")


@pytest.mark.parametrize("name", BUNDLED)
def test_it_agrees_with_our_grader_on_which_parts_are_right(name, program):
    key = pcaquiz.make([name], students=3, seed=4, formats=["stack"]).key
    rng, verdicts = np.random.default_rng(0), set()
    for sheet, question in zip(key.sheets, platforms.questions("quiz/lms/stack.xml", "stack"), strict=True):
        (problem,) = sheet.problems
        attempts = [student.answers(problem, rng, **how) for how in WAYS]
        for blank in ({"P"}, {"P", "eigenvectors"}):
            right = student.answers(problem, rng)
            attempts.append({p: np.full(np.shape(v), np.nan).tolist() if p in blank else v for p, v in right.items()})
        attempts.append({part: np.zeros(np.shape(value)).tolist() for part, value in attempts[0].items()})
        typed = [[matrix(value) for value in answers.values()] for answers in attempts]
        model = [i.findtext("tans") for i in question.findall("input")]
        *scores, model_scores = scores_in_maxima(program("maxima"), question, [*typed, model])
        assert model_scores.tolist() == [1] * len(problem.parts)
        for answers, found in zip(attempts, scores, strict=True):
            ours = marks_of(
                problem, answers, follow_through=False, shares=dict.fromkeys(pcaquiz.parts.mistakes.SHARES, 0)
            )
            assert found.tolist() == pytest.approx([m.points / m.max_points for m in ours.values()]), answers
            verdicts |= set(found.round(1))
    assert verdicts >= {0, 1}
