"""What solve returns: each part's value, and the worked solution in any format."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sympy

from pcaquiz.errors import QuizError, unknown
from pcaquiz.files import write
from pcaquiz.parts import PARTS, standard_value
from pcaquiz.pca.spectrum import Array
from pcaquiz.render.formats import Renderer
from pcaquiz.render.plain import plain
from pcaquiz.render.solutions import lone_solution
from pcaquiz.render.view import View

_FORMATS = ("text", "md", "tex", "html", "pdf")


@dataclass
class Solution:
    _view: View
    # What was taken from a data file, and what was left out.
    notes: tuple[str, ...] = ()
    # The data file, which saving must never replace.
    _source: Path | None = None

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
        document, renderer = lone_solution(self._view, self.notes), Renderer(self._view.words)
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
            files = Renderer(self._view.words).markdown(lone_solution(self._view, self.notes), path.stem)
            for number, (name, text) in enumerate(files.items()):
                write(path.with_name(name) if number else path, text)
        else:
            write(path, self.render(format))
