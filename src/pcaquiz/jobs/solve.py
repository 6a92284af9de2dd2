"""A worked solution for a teacher's own matrix or data."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

import sympy

from pcaquiz.errors import QuizError, checked_words, unknown
from pcaquiz.files import write
from pcaquiz.pca.parts import PARTS, standard_value
from pcaquiz.pca.spectrum import Array
from pcaquiz.quiz.data import read_data, typed_rows
from pcaquiz.quiz.exercise import exercise_from
from pcaquiz.quiz.key import Problem
from pcaquiz.render.documents import lone_solution
from pcaquiz.render.formats import Renderer
from pcaquiz.render.plain import plain
from pcaquiz.render.view import View

_FORMATS = ("text", "md", "tex", "html", "pdf")


@dataclass
class Solution:
    _view: View

    @property
    def parts(self) -> list[str]:
        return list(self._view.problem.parts)

    def numeric(self, part: str) -> Array:
        """A part's value from numpy, laid out as it is typed."""
        return PARTS[self._solved(part)].turned(standard_value(PARTS[part], self._view.exact.numeric))

    def exact(self, part: str) -> Any:
        """A part's value from sympy, as nested lists. Entries with no short exact form are floats."""
        return sympy.S(getattr(self._view.exact, self._solved(part)))

    def _solved(self, part: str) -> str:
        if part not in self.parts:
            raise unknown("part", part, self.parts)
        return part

    def render(self, format: str = "text") -> str:
        """The worked solution as text, md, tex or html."""
        document, renderer = lone_solution(self._view), Renderer(self._view.words)
        match format:
            case "text":
                return plain(document.blocks) + "\n"
            case "md":
                return next(iter(renderer.markdown(document, None).values()))
            case "tex":
                return renderer.tex([document])
            case "html":
                return renderer.html(document)
        raise (
            QuizError("a PDF needs a file; add --out solution.pdf")
            if format == "pdf"
            else unknown("format", format, _FORMATS)
        )

    def save(self, path: str | Path, format: str | None = None) -> None:
        """Write the worked solution in the format that the file's suffix names. Markdown gets its figure beside it."""
        path = Path(path)
        format = format or path.suffix[1:].lower().replace("txt", "text")
        if format == "pdf":
            from pcaquiz.render.pdf import pdf_of, typeset

            write(path, pdf_of(typeset(self.render("tex"))))
        elif format == "md":
            files = Renderer(self._view.words).markdown(lone_solution(self._view), path.stem)
            for number, (name, text) in enumerate(files.items()):
                write(path.with_name(name) if number else path, text)
        else:
            write(path, self.render(format))


def _rows(table: Any) -> list[list[Any]]:
    if isinstance(table, str):
        return typed_rows(table)
    return [[int(x) if isinstance(x, Integral) else str(x) for x in row] for row in table]


def solve(
    matrix: Any = None,
    *,
    data: Any = None,
    mean: Any = None,
    observations: Any = None,
    divisor: str = "n",
    standardize: bool = False,
    parts: Sequence[str] = (),
    lang: str = "en",
) -> Solution:
    """Solve a covariance matrix (rows, or text such as "5 2; 2 2"), or data (rows, or a file's path)."""
    if (matrix is None) == (data is None):
        raise QuizError('give either --matrix "5 2; 2 2" or --data FILE')
    given: dict[str, Any] = {"divisor": divisor, "standardize": standardize}
    names: list[str] = []
    if matrix is not None:
        given["covariance"] = _rows(matrix)
    else:
        given["data"], names = read_data(Path(data)) if isinstance(data, str | Path) else (_rows(data), [])
    if mean is not None:
        given["mean"] = [x for row in _rows(mean if isinstance(mean, str) else [mean]) for x in row]
    if observations is not None:
        given["observations"] = _rows(observations)
    parts = parts or [
        *["mean", "covariance"] * (data is not None),
        *["correlation"] * standardize,
        *["eigenvalues", "eigenvectors", "P"],
        *["scores"] * (data is not None or observations is not None),
        *["loadings", "explained"],
    ]
    exercise = exercise_from({"title": "", "variables": names, "given": given, "parts": dict.fromkeys(parts, 1)})
    assert exercise.given
    return Solution(View(Problem("", exercise.given, exercise.parts), exercise, checked_words(lang), extra_places=1))
