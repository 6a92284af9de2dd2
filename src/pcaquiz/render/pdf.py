"""Running the user's TeX. A whole batch of sheets is one run, cut apart afterwards."""

import io
import re
import shutil
import subprocess
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from pypdf import PageObject, PdfReader, PdfWriter

from pcaquiz.errors import QuizError

_INSTALL = (
    "Install TeX Live, MacTeX or MiKTeX; on Debian or Ubuntu: apt install texlive-luatex texlive-latex-recommended "
    "texlive-pictures lmodern, and texlive-lang-japanese for Japanese. The html format prints well without TeX."
)
_SECONDS = 900


def _engine(source: str) -> str:
    # pdfLaTeX is several times faster, but knows only Western European letters for certain.
    is_western = not re.search("[^\x00-\xff‘’“”–—…]", source)
    for name in ("pdflatex", "lualatex") if is_western else ("lualatex",):
        if path := shutil.which(name):
            return path
    raise QuizError(f"PDF needs TeX (lualatex), which was not found. {_INSTALL}")


def typeset(source: str) -> list[list[PageObject]]:
    """The pages of each document in the source."""
    command = [_engine(source), "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "sheets.tex"]
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sheets.tex").write_text(source, "utf-8")
        try:
            run = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS)
        except subprocess.TimeoutExpired:
            raise QuizError(f"TeX did not finish within {_SECONDS} seconds") from None
        log_path = folder / "sheets.log"
        log = (log_path.read_bytes() if log_path.exists() else run.stdout + run.stderr).decode("utf-8", "replace")
        _check(log, run.returncode)
        pages = PdfReader(io.BytesIO((folder / "sheets.pdf").read_bytes())).pages
    ends = [0, *map(int, re.findall(r"^pcaquiz-pages=(\d+)", log, re.MULTILINE))]
    if ends[-1] != len(pages):
        raise QuizError("the TeX template must keep the \\typeout line that ends each sheet")
    return [list(pages[start:end]) for start, end in pairwise(ends)]


def _check(log: str, status: int) -> None:
    if lost := re.search(r"Missing character: There is no .{0,20}?\(U\+([0-9A-F]+)\)", log, re.DOTALL):
        character = chr(int(lost[1], 16))
        raise QuizError(
            f"no installed font has '{character}' (U+{lost[1]} {unicodedata.name(character, '')}), so it would vanish "
            "from the PDF. Install the Noto fonts (Debian: fonts-noto-core fonts-noto-cjk), or print the html format."
        )
    if missing := re.search(r"File `(.+?)' not found", log):
        raise QuizError(f"TeX lacks {missing[1]}. {_INSTALL}")
    if status or "Missing character" in log:
        error = re.search(r"^(! |Missing character).*(\n.*){0,2}", log, re.MULTILINE)
        raise QuizError(f"TeX failed: {error[0] if error else log[-300:]}")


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
