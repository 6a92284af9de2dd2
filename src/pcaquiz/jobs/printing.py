"""The PDFs of a quiz folder."""

from collections.abc import Iterator

from pcaquiz.collect.results import Progress
from pcaquiz.files import file_stem
from pcaquiz.quiz.key import Key
from pcaquiz.render.formats import Renderer
from pcaquiz.render.solutions import solution
from pcaquiz.render.view import views_of
from pcaquiz.render.worksheets import worksheet

CLASS_PDF = "class.pdf"
_BATCH = 100


def pdf_files(key: Key, renderer: Renderer, progress: Progress) -> Iterator[tuple[str, bytes]]:
    """Each PDF's path within the quiz folder, and its content."""
    from pcaquiz.render.pdf import pdf_of, typeset

    everyone = []
    for batch in progress([key.sheets[at : at + _BATCH] for at in range(0, len(key.sheets), _BATCH)], "Typesetting"):
        views = [views_of(key, sheet) for sheet in batch]
        for kind, build in (("worksheets", worksheet), ("solutions", solution)):
            printed = typeset(renderer.tex([build(key, *pair) for pair in zip(batch, views, strict=True)]))
            for sheet, pages in zip(batch, printed, strict=True):
                yield f"{kind}/{file_stem(sheet.student, sheet.sheet)}.pdf", pdf_of([pages])
            everyone += printed if kind == "worksheets" else []
    yield CLASS_PDF, pdf_of(everyone, two_sided=True)
