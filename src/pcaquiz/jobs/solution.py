"""What solve returns: each part's value, and the worked solution in any format."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pcaquiz.errors import QuizError, unknown
from pcaquiz.files import write
from pcaquiz.parts import PARTS
from pcaquiz.pca.spectrum import Array
from pcaquiz.render.formats import Renderer
from pcaquiz.render.plain import plain
from pcaquiz.render.solutions import lone_solution
from pcaquiz.render.view import View

if TYPE_CHECKING:
    import sympy

    from pcaquiz.pca.reference import Reference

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
        return PARTS[self._solved(part)].turned(PARTS[part].standard(self._view.numeric))

    def exact(self, part: str) -> "sympy.Expr | list[sympy.Expr] | list[list[sympy.Expr]]":
        """A part's exact value from sympy, laid out as it is typed. The root of an irreducible cubic is a CRootOf."""
        value = getattr(self._reference, self._solved(part)).expand()
        depth = len(PARTS[part].axes)
        return value.tolist() if depth == 2 else list(value) if depth else value

    @cached_property
    def _reference(self) -> "Reference":
        from pcaquiz.pca.reference import Reference

        return Reference(self._view.given)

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
