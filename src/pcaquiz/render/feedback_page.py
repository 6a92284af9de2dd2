"""The page that a student gets back."""

from collections.abc import Iterator
from typing import Any

from pcaquiz.collect.results import Result
from pcaquiz.marking.marks import rounded
from pcaquiz.quiz.key import Key
from pcaquiz.reading.answer import as_typed, is_blank
from pcaquiz.render.blocks import Block, Document, Heading, Paragraph
from pcaquiz.render.headers import headed
from pcaquiz.render.questions import (
    given_blocks,
    part_heading,
    problem_heading,
    question,
)
from pcaquiz.render.solutions import worked_blocks
from pcaquiz.render.view import View, views_of


def feedback_page(key: Key, result: Result) -> Document:
    words = key.words

    def out_of(points: float, most: float) -> str:
        return words("sheet.out-of", points=rounded(points, 2), most=rounded(most))

    total = out_of(result.points, result.max_points)
    document = headed(key, "feedback", result.sheet.sheet, result.student, result.name, total)
    for index, (view, marks) in enumerate(zip(views_of(key, result.sheet), result.marks, strict=True)):
        answers = result.answers[index] if index < len(result.answers) else {}

        def verdict(name: str, view: View = view, marks: Any = marks, answers: Any = answers) -> Iterator[Block]:
            mark = marks[name]
            yield part_heading(view, name, out_of(mark.points, mark.max_points))
            yield question(view, name)
            if not is_blank(answers.get(name)):
                yield Paragraph((words("sheet.your-answer", answer=as_typed(answers[name])[:2000]),), "typed")
            status = words("sheet.verdict", status=words(f"status.{mark.status}"), feedback=mark.feedback)
            yield Paragraph((status,), mark.status)
            yield Heading(4, (words("sheet.worked-step"),))

        earned = sum(mark.points for mark in marks.values())
        document.blocks.append(problem_heading(view, index, out_of(earned, sum(view.problem.parts.values()))))
        document.blocks += [*given_blocks(view), *worked_blocks(view, verdict)]
    return document
