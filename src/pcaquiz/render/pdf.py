"""PDFs through pypdf, for callers that have yet to move to typesetting.py and jobs/printing.py."""

import io
import re
from collections.abc import Iterable
from itertools import pairwise

from pypdf import PageObject, PdfReader, PdfWriter

from pcaquiz.render import typesetting


def typeset(source: str) -> list[list[PageObject]]:
    run = typesetting.typeset(source)
    pages = PdfReader(io.BytesIO(run.pdf)).pages
    ends = [0, *map(int, re.findall(r"^pcaquiz-pages=(\d+)", run.log, re.MULTILINE))]
    return [list(pages[start:end]) for start, end in pairwise(ends)]


def pdf_of(documents: Iterable[list[PageObject]], two_sided: bool = False) -> bytes:
    """With `two_sided`, no sheet of paper holds two students' pages."""
    writer, out = PdfWriter(), io.BytesIO()
    for pages in documents:
        if two_sided and len(writer.pages) % 2:
            writer.add_blank_page()
        for page in pages:
            writer.add_page(page)
    writer.write(out)
    return out.getvalue()
