"""The exported marking logic, run in Maxima."""

import re
import subprocess

import numpy as np
import platforms
import pytest
import student
from helpers import BUNDLED, DOUBLE, save, save_exercise
from msgspec.structs import replace

import pcaquiz
from pcaquiz.marking.marks import mark_problem
from pcaquiz.parts import PARTS
from pcaquiz.parts.mistakes import SHARES
from pcaquiz.pca.given import Given
from pcaquiz.quiz.exercise import Rules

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


def assert_same_marks(maxima, key, attempts_on):
    verdicts = set()
    for sheet, question in zip(key.sheets, platforms.questions("quiz/lms/stack.xml", "stack"), strict=True):
        (problem,) = sheet.problems
        attempts, exercise = attempts_on(problem), key.exercise_of(problem)
        typed = [[matrix(value) for value in answers.values()] for answers in attempts]
        model = [i.findtext("tans") for i in question.findall("input")]
        *scores, model_scores = scores_in_maxima(maxima, question, [*typed, model])
        assert model_scores.tolist() == [1] * len(problem.parts)
        strict = Rules(exercise.marking.tolerance, follow_through=False, shares=dict.fromkeys(SHARES, 0))
        for answers, found in zip(attempts, scores, strict=True):
            ours = mark_problem(problem, replace(exercise, marking=strict), answers, key.words)
            shares = {name: mark.points / mark.max_points for name, mark in ours.items()}
            assert dict(zip(ours, found.tolist(), strict=True)) == pytest.approx(shares), answers
            verdicts |= set(found.round(1))
    assert verdicts >= {0, 1}


@pytest.mark.parametrize("name", BUNDLED)
def test_it_agrees_with_our_grader_on_which_parts_are_right(name, program):
    rng = np.random.default_rng(0)

    def attempts_on(problem):
        attempts = [student.answers(problem, rng, **how) for how in WAYS]
        for blank in ({"P"}, {"P", "eigenvectors"}):
            right = student.answers(problem, rng)
            attempts.append({p: np.full(np.shape(v), np.nan).tolist() if p in blank else v for p, v in right.items()})
        return [*attempts, {part: np.zeros(np.shape(value)).tolist() for part, value in attempts[0].items()}]

    assert_same_marks(program("maxima"), pcaquiz.make([name], students=2, seed=4, formats=["stack"]).key, attempts_on)


GIVENS = [
    {"data": [[3, 10], [7, 6], [8, 9], [15, 2]], "direction": [1, 2], "z": [1, 2], "u": [2, -1]},
    {"data": [[3, 10, 1], [7, 6, 4], [8, 9, 2], [12, 3, 2], [15, 2, 7]], "observations": [[4, 4, 4], [9, 9, 1]],
     "standardize": True, "direction": [1, 2, 1], "z": [1, 2, 1], "u": [2, -1, 1]},
    DOUBLE | {"direction": [1, 2, 1], "z": [1, 2, 1], "u": [2, -1, 1]},
]  # fmt: skip


@pytest.mark.parametrize("tolerance", [0.001, 0.01, 0.04])
@pytest.mark.parametrize("given", GIVENS)
def test_it_agrees_on_every_part_on_both_sides_of_any_tolerance(given, tolerance, program):
    rng, problem = np.random.default_rng(1), Given(**given)
    # A choice has no tolerance.
    fitting = [part for part in PARTS.values() if problem.size in part.sizes and not part.is_choice]
    parts = {part.name: 1 for part in fitting if not part.needs or getattr(problem, part.needs)}
    exercise = save_exercise("own.toml", given, parts, extra=f"[marking]\ntolerance = {tolerance}")

    def attempts_on(problem):
        attempts = []
        for name in parts:
            moved = student.answers(problem, rng)
            value = np.array(moved[name])
            value.flat[rng.integers(value.size)] += tolerance * rng.choice([-9, -2.5, -1.2, -0.8, 0.8, 1.2, 2.5, 9])
            attempts.append(moved | {name: value.tolist()})
        *percentages, last = attempts[0]["cumulative"]
        skewed = {"P": lambda P, _: P + 0.8 * tolerance * rng.choice([-1, 1], P.shape)}
        flipped = {"scores": lambda z, _: -z}
        return [
            *attempts,
            attempts[0] | {"cumulative": [100 * x for x in percentages] + [last]},
            student.answers(problem, rng, slips=skewed),
            student.answers(problem, rng, slips=flipped),
        ]

    assert_same_marks(program("maxima"), pcaquiz.make([exercise], formats=["stack"]).key, attempts_on)
