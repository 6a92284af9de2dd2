"""A sheet's marks, as the rest of the program sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pcaquiz.marking.feedback import feedback
from pcaquiz.marking.marker import verdicts_on
from pcaquiz.marking.verdict import Status
from pcaquiz.parts import PARTS
from pcaquiz.quiz.exercise import Exercise, Rules
from pcaquiz.quiz.key import Key, Problem, Sheet
from pcaquiz.reading.answer import read_answer, uses_decimal_commas
from pcaquiz.words import Words

Answers = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Mark:
    status: Status
    points: float
    max_points: float
    diagnosis: str | None
    feedback: str

    @property
    def is_full(self) -> bool:
        return self.status in ("correct", "follow_through")


def rounded(points: float, places: int = 4) -> float:
    """Points for showing, with no decimals on a whole number."""
    whole = round(points)
    return whole if abs(points - whole) < 0.5 * 10**-places else round(points, places)


def mark_problem(
    problem: Problem, exercise: Exercise | Rules, answers: Answers, words: Words, others: Any = ()
) -> dict[str, Mark]:
    """`others` holds the student's other answers, which show whether they write decimal commas."""
    exercise = Exercise("", {}, marking=exercise) if isinstance(exercise, Rules) else exercise
    commas = cache(lambda: uses_decimal_commas([dict(answers), others]))
    read = {
        name: read_answer(answers.get(name), PARTS[name], PARTS[name].shape(problem.given), commas, exercise.variables)
        for name in problem.parts
    }
    verdicts = verdicts_on(problem, exercise.marking, read)
    marks = {}
    for name, points in problem.parts.items():
        verdict, work = verdicts[name]
        diagnosis = verdict.mistakes[0][0] if verdict.mistakes else None
        marks[name] = Mark(verdict.status, points * verdict.share, points, diagnosis, feedback(verdict, work, words))
    return marks


def mark_sheet(key: Key, sheet: Sheet, answers: Sequence[Answers]) -> list[dict[str, Mark]]:
    padded = [*answers, *[{}] * len(sheet.problems)]
    return [
        mark_problem(problem, key.exercise_of(problem), typed, key.words, padded)
        for problem, typed in zip(sheet.problems, padded, strict=False)
    ]
