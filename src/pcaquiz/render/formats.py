"""Showing documents through the templates. Each format escapes all text unless told otherwise."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template, TemplateError
from markupsafe import Markup

from pcaquiz.errors import QuizError
from pcaquiz.files import one_line
from pcaquiz.render import escapes
from pcaquiz.render.blocks import Document, Drawing, Text
from pcaquiz.words import TEMPLATES, Words

_TEX_SYNTAX: dict[str, Any] = {
    "block_start_string": "<%",
    "block_end_string": "%>",
    "variable_start_string": "<<",
    "variable_end_string": ">>",
    "comment_start_string": "<#",
    "comment_end_string": "#>",
}
_SAFE = (Markup, int, float)
_cached = lru_cache(maxsize=4096)


@_cached
def mathml(tex: str, display: str = "inline") -> str:
    from latex2mathml.converter import convert

    # Browsers space a sign like a subtraction, and stretch a bracket to its whole row, unless each is grouped.
    tex = re.sub(r"(?:(?<=[(=,] )|(?<=\()|(?<=approx ))-", "{-}", tex)
    tex = re.sub(r"\\begin\{([pv])matrix\}(.*?)\\end\{.matrix\}", _fenced, tex, flags=re.DOTALL)
    markup = convert(tex, display=display).replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")
    return markup.replace("<mrow><mo>&#x02212;</mo></mrow>", '<mo form="prefix">&#x02212;</mo>')


def _fenced(matrix: re.Match[str]) -> str:
    left, right = "()" if matrix[1] == "p" else "||"
    return rf"\left{left}\begin{{matrix}}{matrix[2]}\end{{matrix}}\right{right}"


def _markdown_math(tex: str) -> str:
    # GitHub reads Markdown inside mathematics too: }_ could open emphasis, and a backslash eats punctuation.
    return tex.strip().replace("}_", "} _ ")


def _spaced(markdown: str) -> str:
    """GitHub finds inline mathematics only after a space or a bracket, which Japanese text may lack."""
    pieces = re.split(r"(?<!\\)(\$.+?\$)", markdown)
    for at in range(1, len(pieces), 2):
        before = "" if pieces[at - 1][-1:] in ("", " ", "(") else " "
        pieces[at] = before + pieces[at] + ("" if pieces[at + 1][:1].isascii() else " ")
    return "".join(pieces)


class Renderer:
    """`folder` holds a teacher's own templates, laid out like the bundled ones. Any that it lacks are bundled."""

    def __init__(self, words: Words, folder: Path | None = None) -> None:
        if folder and not folder.is_dir():
            raise QuizError(f"{folder}: no such folder of templates")
        self.words = words
        self.loader = FileSystemLoader([*filter(None, [folder]), TEMPLATES])
        self.svg, self.template = _cached(self._svg), _cached(self._template)
        japanese = words.lang == "ja"
        html = self._environment(lambda text: escape(escapes.clean(text)), mathml, lambda tex: mathml(tex, "block"))
        self.environments = {
            "html": html,
            "md": self._environment(escapes.markdown, lambda tex: f"${_markdown_math(tex)}$", _markdown_math, _spaced),
            "tex": self._environment(lambda text: escapes.latex(text, japanese), "${}$".format, str, **_TEX_SYNTAX),
            "lms": self._environment(
                escapes.lms_html, lambda tex: rf"\({escape(tex, False)}\)", lambda tex: rf"\[{escape(tex, False)}\]"
            ),
        }

    def _environment(
        self,
        plain: Callable[[str], str],
        inline: Callable[[str], str],
        display: Callable[[str], str],
        whole_text: Callable[[str], str] = str,
        **syntax: Any,
    ) -> Environment:
        plain = _cached(plain)

        @_cached
        def text(pieces: Text) -> Markup:
            return Markup(whole_text("".join([inline(p) if at % 2 else plain(p) for at, p in enumerate(pieces)])))

        def finalize(value: object) -> object:
            return value if type(value) in _SAFE else plain(str(value))

        environment = Environment(
            loader=self.loader,
            finalize=finalize,
            optimized=False,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            **syntax,
        )
        environment.filters |= {
            "text": text,
            "math": _cached(lambda tex: text(("", tex))),
            "cells": lambda row: Markup(f"<td>{'</td><td>'.join(map(text, row))}</td>"),
            "display": lambda tex: Markup(display(tex)),
            "svg": lambda drawing: Markup(self.svg(drawing)),
            "coordinates": lambda points: Markup(" ".join([f"{x},{y}" for x, y in points])),
            "xml": lambda text: Markup(escape(one_line(text))),
        }
        environment.globals |= {"words": self.words, "lang": self.words.lang}
        return environment

    def render(self, template: str, /, **context: object) -> str:
        try:
            return self.template(template).render(context)
        except (TemplateError, UnicodeDecodeError) as error:
            line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
            raise QuizError(f"template {getattr(error, 'name', None) or template}{line}: {error}") from None

    def _template(self, name: str) -> Template:
        template = self.environments[name.split("/")[0]].get_template(name)
        # Each rendering copies the globals, which is slow for Jinja's own ChainMap.
        template.globals = dict(template.globals)
        return template

    def _svg(self, drawing: Drawing) -> str:
        return self.render("html/figure.svg", drawing=drawing)

    def html(self, document: Document, blank: object = None) -> str:
        """With `blank`, an empty answers file, the page can be filled in and saved."""
        return self.render("html/page.html", document=document, blank=blank)

    def markdown(self, document: Document, stem: str | None) -> dict[str, str]:
        """The Markdown file and its figures, by file name. With no `stem` the figures are left out."""
        figures = [block for block in document.blocks if block.kind == "figure" and stem]
        names = {figure.drawing: f"{stem}-{number}.svg" for number, figure in enumerate(figures, 1)}  # type: ignore[union-attr]
        text = self.render("md/document.md", document=document, figure_files=names)
        return {f"{stem}.md": text} | {name: self.svg(drawing) for drawing, name in names.items()}

    def tex(self, documents: list[Document]) -> str:
        body = self.render("tex/body.tex", documents=documents)
        return self.render("tex/document.tex", body=Markup(body), other_scripts=r"\script{" in body)
