"""Whole documents: the worksheet, the worked solution and the feedback page."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from pcaquiz.collect.results import Result
from pcaquiz.marking.answer import as_typed, is_blank
from pcaquiz.marking.marks import rounded
from pcaquiz.pca.parts import PARTS
from pcaquiz.quiz.key import Key, Sheet
from pcaquiz.render.arguments import arguments
from pcaquiz.render.blocks import Block, Document, Figure, Heading, Paragraph
from pcaquiz.render.figures import principal_axes, scree
from pcaquiz.render.numbers import typed
from pcaquiz.render.questions import (
    given_blocks,
    part_heading,
    points_text,
    problem_heading,
    question,
    question_blocks,
)
from pcaquiz.render.steps import STEPS, working_for
from pcaquiz.render.view import View, views_of
from pcaquiz.words import Words


def _document(words: Words, kind: str, code: str, student: str | None, name: str, total: str) -> Document:
    fields = [("name", name), ("student", student or ""), ("code", code), ("total", total)]
    kept = [(words(f"sheet.{label}"), value) for label, value in fields if value or kind == "worksheet"]
    return Document(words(f"sheet.{kind}"), kept, code=code)


def _for_sheet(words: Words, kind: str, sheet: Sheet) -> Document:
    return _document(words, kind, sheet.sheet, sheet.student, sheet.name, points_text(words, sheet.max_points))


def decimals_of(views: list[View]) -> int:
    return max(view.tolerances.decimals for view in views)


def worksheet(sheet: Sheet, views: list[View]) -> Document:
    document = _for_sheet(views[0].words, "worksheet", sheet)
    document.blocks.append(Paragraph(views[0].text("sheet.rules", decimals=decimals_of(views)), "note"))
    for index, view in enumerate(views):
        document.blocks += question_blocks(view, index, with_figure=True)
    return document


def step_blocks(view: View, name: str, shown: set[str]) -> Iterator[Block]:
    """A part's worked step, after any that it relies on and that are not yet `shown`."""
    for step in working_for(view, name, shown):
        yield from STEPS[step][0](view)


def worked_blocks(view: View, opening: Callable[[str], Iterable[Block]]) -> Iterator[Block]:
    """Every part's step under its `opening`, then the reasons why and the figure."""
    shown: set[str] = set()
    asked = view.problem.parts
    for name in asked:
        yield from opening(name)
        yield from step_blocks(view, name, shown)
    if "eigenvectors" not in shown:
        return
    if "variance_along" in asked or "error_matrix" in asked:
        yield from arguments(view)
    if view.d == 3:
        yield Figure(
            scree(tuple(map(float, view.exact.eigenvalues))), view.text("figure.scree"), view.words("figure.scree")
        )
    else:
        projects = "reconstruction" in asked or "reconstruction_error" in asked
        caption = "figure.projections" if projects else "figure.points" if view.given.points else "figure.axes"
        yield Figure(
            principal_axes(view.exact.numeric, projects), view.text(caption), view.words("figure.axes-description")
        )


def solution_blocks(views: list[View], with_questions: bool = True) -> Iterator[Block]:
    for index, view in enumerate(views):
        yield problem_heading(view, index)
        if with_questions:
            yield from given_blocks(view)
        yield from worked_blocks(view, lambda name, view=view: [part_heading(view, name)])  # type: ignore[misc]


def solution(sheet: Sheet, views: list[View]) -> Document:
    document = _for_sheet(views[0].words, "solution", sheet)
    document.blocks += solution_blocks(views)
    return document


def lone_solution(view: View) -> Document:
    """The solution of a problem that is on no sheet, and so has no points."""
    blocks = worked_blocks(view, lambda name: [Heading(2, (view.words(f"part.{name}"),))])
    return Document(view.words("sheet.solution"), [], [*given_blocks(view), *blocks])


def feedback_page(key: Key, result: Result) -> Document:
    words = key.words

    def out_of(points: float, most: float) -> str:
        return words("sheet.out-of", points=rounded(points, 2), most=rounded(most))

    total = out_of(result.points, result.max_points)
    document = _document(words, "feedback", result.sheet.sheet, result.student, result.name, total)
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


def _answers_file(sheet: Sheet, problems: list[dict[str, Any]]) -> dict[str, Any]:
    return {"sheet": sheet.sheet, "student": sheet.student, "problems": problems}


def model_answers(sheet: Sheet, views: list[View]) -> dict[str, Any]:
    return _answers_file(sheet, [{name: typed(getattr(v.exact, name)) for name in v.problem.parts} for v in views])


def blank_answers(sheet: Sheet) -> dict[str, Any]:
    blanks = [{name: np.full(PARTS[name].shape(p.given), "").tolist() for name in p.parts} for p in sheet.problems]
    return _answers_file(sheet, blanks)
