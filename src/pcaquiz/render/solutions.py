"""The worked solution, and the model answers."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pcaquiz.parts import PARTS
from pcaquiz.quiz.key import Key, Sheet
from pcaquiz.render.arguments import arguments
from pcaquiz.render.blocks import Block, Document, Figure, Heading, Paragraph
from pcaquiz.render.figures import principal_axes, scree
from pcaquiz.render.headers import for_sheet
from pcaquiz.render.numbers import typed
from pcaquiz.render.questions import (
    given_blocks,
    part_heading,
    problem_heading,
)
from pcaquiz.render.steps import step_blocks
from pcaquiz.render.view import View
from pcaquiz.render.worksheets import answers_file


def worked_blocks(view: View, opening: Callable[[str], Iterable[Block]]) -> Iterator[Block]:
    """Every part's step under its `opening`, then the reasons why and the figure."""
    shown: set[str] = set()
    for name in view.problem.parts:
        yield from opening(name)
        yield from step_blocks(view, name, shown)
    if not any(PARTS[name].is_basis for name in shown):
        return
    additions = {part.adds for part in view.parts}
    if "arguments" in additions:
        yield from arguments(view)
    if view.d == 3:
        yield Figure(
            scree(tuple(map(float, view.short.eigenvalues))), view.text("figure.scree"), view.words("figure.scree")
        )
    else:
        projects = "projections" in additions
        caption = "figure.projections" if projects else "figure.points" if view.given.points else "figure.axes"
        yield Figure(principal_axes(view.numeric, projects), view.text(caption), view.words("figure.axes-description"))


def solution_blocks(views: list[View], with_questions: bool = True) -> Iterator[Block]:
    for index, view in enumerate(views):
        yield problem_heading(view, index)
        if with_questions:
            yield from given_blocks(view)
        yield from worked_blocks(view, lambda name, view=view: [part_heading(view, name)])  # type: ignore[misc]


def solution(key: Key, sheet: Sheet, views: list[View]) -> Document:
    document = for_sheet(key, "solution", sheet)
    document.blocks += solution_blocks(views)
    return document


def lone_solution(view: View, notes: Iterable[str] = ()) -> Document:
    """The solution of a problem that is on no sheet, and so has no points."""
    blocks = worked_blocks(view, lambda name: [Heading(2, (view.words(f"part.{name}"),))])
    return Document(
        view.words("sheet.solution"),
        [],
        [*(Paragraph((note,), "note") for note in notes), *given_blocks(view), *blocks],
    )


def model_answers(sheet: Sheet, views: list[View]) -> dict[str, Any]:
    return answers_file(sheet, [{name: typed(v.value(name)) for name in v.problem.parts} for v in views])
