"""STACK questions, whose marking runs in Maxima inside Moodle. The shared functions are in stack.mac."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from pcaquiz.errors import QuizError
from pcaquiz.lms.export import asking, general_feedback
from pcaquiz.lms.layout import stack_input
from pcaquiz.parts import PARTS, Part, Split, components, standard_value
from pcaquiz.pca.spectrum import Array
from pcaquiz.quiz.key import Sheet
from pcaquiz.render.blocks import Grid
from pcaquiz.render.formats import Renderer
from pcaquiz.render.numbers import typed
from pcaquiz.render.view import View
from pcaquiz.render.worksheets import decimals_of


class Input(NamedTuple):
    name: str
    points: float
    # Maxima code that sets pq_mark, from 0 to 1.
    marking: Markup
    # STACK skips a part when an input that it mentions is blank, unless that input may be empty.
    may_be_empty: bool


def _matrix(value: Any) -> str:
    rows = np.atleast_2d(np.array(value, dtype=object)).tolist()
    return f"matrix({','.join('[' + ','.join(map(_entry, row)) + ']' for row in rows)})"


def _entry(x: object) -> str:
    return f"{x:z.15g}" if isinstance(x, float) else str(x)


def _of_basis(view: View, part: Part, answer: str) -> tuple[str, str] | None:
    """For a part that depends on the basis: its value in the basis pq_q, and the basis that an answer implies."""
    work = view.exact.numeric
    roots, origin = np.sqrt(work.eigenvalues), _matrix(work.origin)
    identity = np.eye(view.d)

    def between(left: Array, right: Array) -> tuple[str, str]:
        return (
            f"{_matrix(left)} . pq_q . {_matrix(np.diag(right))}",
            f"{_matrix(np.linalg.pinv(left))} . {answer}",
        )

    def back(vector: Array) -> tuple[str, str]:
        implied = f"transpose({answer} - {origin}) . {_matrix(vector)}"
        return f"{origin} + {_matrix(vector)} . transpose(pq_q)", implied

    def residuals() -> str:
        return f"{_matrix(work.centred)} . pq_q . {_matrix(np.diag(np.arange(view.d) >= view.given.components) * 1)}"

    match part.name:
        case "scores" | "standardized_scores":
            value, _ = between(work.centred, np.ones(view.d) if part.name == "scores" else 1 / roots)
            return value, f"{_matrix(work.centred.T)} . {answer}"
        case "loadings":
            return between(identity, roots)
        case "variable_correlations":
            return between(identity / np.sqrt(work.sigma.diagonal()), roots)
        case "from_scores":
            return back(work.given.z)
        case "from_factors":
            return back(work.given.u * roots)
        case "reconstruction":
            return f"{_matrix(work.origin + work.centred)} - {residuals()} . transpose(pq_q)", "pq_g"
        case "reconstruction_error":
            return f"matrix([pq_squares({residuals()})])", "pq_g"
        case "angle":
            return f"pq_angle(pq_q, {answer})", "pq_g"
    return None


def _marking(sheet: Sheet, index: int, view: View, part: Part) -> Iterator[str]:
    names = {name: stack_input(sheet, index, name) for name in view.problem.parts}

    def numbers(name: str) -> str:
        return f"pq_numbers({names[name]})" if name != "eigenvectors" else f"transpose(pq_numbers({names[name]}))"

    frame = f"pq_p{index + 1}, pq_pair{index + 1}"
    yield f"pq_a : pq_as_shares({numbers(part.name)});" if part.is_share else f"pq_a : {numbers(part.name)};"
    if part.is_basis:
        yield f"pq_values : pq_bases({frame}, pq_a);"
    elif formulas := _of_basis(view, part, "pq_a"):
        vectors = [numbers(name) for name in ("P", "eigenvectors") if name in names]
        yield f"pq_g : pq_first([{', '.join(vectors)}], {view.d});"
        yield f"pq_values : map(lambda([pq_q], {formulas[0]}), pq_chosen({frame}, pq_g, {formulas[1]}));"
    else:
        value = _matrix(standard_value(part, view.exact.numeric))
        yield (f"pq_values : [{value}, -{value}];" if part.name == "characteristic" else f"pq_values : [{value}];")
    tolerance = view.tolerances.of[part.name]

    def share(split: Split) -> str:
        groups = [(np.flatnonzero(row) + 1).tolist() for row in components(split, tolerance.shape)]
        return f"pq_score(pq_a, pq_values, {_matrix(tolerance)}, {groups})"

    score = f"max({share(part.split)}, min({share('row')}, 1 - 1/{view.d}))" if part.row_credit else share(part.split)
    yield f"pq_mark : if pq_is_numeric({names[part.name]}) then {score} else 0;"


def stack(renderer: Renderer, sheet: Sheet, views: list[View]) -> str:
    variables, inputs = [], []
    for index, view in enumerate(views):
        spectrum = view.exact.numeric.spectrum
        if len(spectrum.repeated) > 2:
            raise QuizError("STACK questions cannot mark a matrix whose three eigenvalues are all equal")
        variables += [
            f"pq_p{index + 1} : {_matrix(spectrum.vectors)};",
            f"pq_pair{index + 1} : {[k + 1 for k in spectrum.repeated]};",
        ]
        for name, points in view.problem.parts.items():
            answer, part = stack_input(sheet, index, name), PARTS[name]
            variables.append(f"model{answer} : {_matrix(typed(getattr(view.exact, name)))};")
            marking = Markup("\n".join(_marking(sheet, index, view, part)))
            inputs.append(Input(answer, points, marking, part.is_basis))

    def boxes(grid: Grid) -> Markup:
        name = stack_input(sheet, grid.problem, grid.part)
        return Markup(renderer.render("lms/stack-input.html", grid=grid, name=name))

    blocks = asking(sheet, views, ["stack"], decimals_of(views))
    return renderer.render(
        "lms/stack.xml",
        code=sheet.sheet,
        points=sheet.max_points,
        html=Markup(renderer.render("lms/blocks.html", blocks=blocks, inputs=boxes)),
        feedback=general_feedback(renderer, views),
        variables=Markup("\n".join(variables)),
        inputs=inputs,
    )
