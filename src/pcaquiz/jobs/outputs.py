"""The files of a quiz folder. Each format is opened once, and then takes the sheets one by one."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import Any

import msgspec

from pcaquiz.collect.answer_table import blank_table
from pcaquiz.collect.results import Progress
from pcaquiz.files import file_stem, replacing, write
from pcaquiz.lms import canvas, moodle, stack
from pcaquiz.lms.export import Add
from pcaquiz.quiz.key import Key, Sheet
from pcaquiz.render.blocks import Document
from pcaquiz.render.formats import Renderer
from pcaquiz.render.solutions import model_answers, solution
from pcaquiz.render.view import View, views_of
from pcaquiz.render.worksheets import blank_answers, worksheet

ANSWER_TABLE = "answer-table.csv"
_BATCH, _PDF_BATCH = 25, 100
_ENCODE = msgspec.json.Encoder().encode


@dataclass
class Folder:
    path: Path
    key: Key
    renderer: Renderer

    def file(self, kind: str, sheet: Sheet, suffix: str) -> Path:
        return self.path / kind / f"{file_stem(sheet.student, sheet.sheet)}.{suffix}"


def _documents(key: Key, sheet: Sheet, views: list[View]) -> list[tuple[str, Document]]:
    return [("worksheets", worksheet(key, sheet, views)), ("solutions", solution(key, sheet, views))]


@contextmanager
def _pages(folder: Folder, formats: list[str]) -> Iterator[Add]:
    """The formats with a file for each student, which share their documents."""
    renderer = folder.renderer

    def add(sheet: Sheet, views: list[View]) -> None:
        blank = blank_answers(sheet)
        # Someone may have typed into the blank file, so it is never replaced.
        if not (path := folder.file("worksheets", sheet, "json")).exists():
            write(path, _json(blank) + "\n")
        for kind, document in _documents(folder.key, sheet, views):
            if "md" in formats:
                for name, text in renderer.markdown(document, path.stem).items():
                    write(folder.path / kind / name, text)
            if "tex" in formats:
                write(folder.file(kind, sheet, "tex"), renderer.tex([document]))
            if "html" in formats:
                write(
                    folder.file(kind, sheet, "html"),
                    renderer.html(document, blank if kind == "worksheets" else None),
                )

    yield add


def _json(answers: dict[str, Any]) -> str:
    """With a line for each part, so that it is easy to type into."""
    head = _ENCODE({**answers, "problems": []}).decode().removesuffix("]}")
    problems = (
        ",\n".join([f'    "{name}": {_ENCODE(v).decode()}' for name, v in p.items()]) for p in answers["problems"]
    )
    return head + ",".join([f"\n  {{\n{problem}\n  }}" for problem in problems]) + "\n]}"


@contextmanager
def _model_answers(folder: Folder) -> Iterator[Add]:
    with replacing(folder.path / "solutions" / "answers.json") as file:

        def add(sheet: Sheet, views: list[View]) -> None:
            opening = ",\n" if file.tell() else "["
            file.write((opening + _json(model_answers(sheet, views))).encode())

        yield add
        file.write(b"]\n")


def _pdfs(folder: Folder, progress: Progress) -> None:
    from pcaquiz.render.pdf import pdf_of, typeset

    sheets, everyone = folder.key.sheets, []
    batches = [sheets[at : at + _PDF_BATCH] for at in range(0, len(sheets), _PDF_BATCH)]
    with ThreadPoolExecutor(2) as pool:
        for batch in progress(batches, "Typesetting"):
            pairs = [_documents(folder.key, sheet, views_of(folder.key, sheet)) for sheet in batch]
            runs = {
                kind[0][0]: pool.submit(typeset, folder.renderer.tex([document for _, document in kind]))
                for kind in zip(*pairs, strict=True)
            }
            for kind, run in runs.items():
                for sheet, pages in zip(batch, run.result(), strict=True):
                    write(folder.file(kind, sheet, "pdf"), pdf_of([pages]))
            everyone += runs["worksheets"].result()
    write(folder.path / MARKERS["pdf"], pdf_of(everyone, two_sided=True))


# The formats that are made only on request, and the file that shows that a folder has them.
MARKERS = {
    "pdf": "class.pdf",
    "moodle": "lms/moodle.xml",
    "stack": "lms/stack.xml",
    "canvas": "lms/canvas.zip",
}
DEFAULT_FORMATS = ["md", "tex", "html"]
FORMATS = [*DEFAULT_FORMATS, *MARKERS]
_LMS: dict[str, Callable[[Path, Key, Renderer], AbstractContextManager[Add]]] = {
    "moodle": lambda path, key, renderer: moodle.question_bank(path, key, renderer, "Cloze", moodle.cloze),
    "stack": lambda path, key, renderer: moodle.question_bank(path, key, renderer, "STACK", stack.stack),
    "canvas": canvas.package,
}


def write_outputs(folder: Folder, formats: list[str], progress: Progress) -> None:
    with ExitStack() as outputs:
        adders = [outputs.enter_context(_model_answers(folder))]
        if set(formats) - set(_LMS):
            adders.append(outputs.enter_context(_pages(folder, formats)))
        for name in filter(_LMS.__contains__, formats):
            adders.append(outputs.enter_context(_LMS[name](folder.path / MARKERS[name], folder.key, folder.renderer)))
        sheets = iter(progress(folder.key.sheets, "Writing"))
        # One kind of work at a time stays in the processor's cache.
        while batch := [(sheet, views_of(folder.key, sheet)) for sheet in islice(sheets, _BATCH)]:
            for add, (sheet, views) in product(adders, batch):
                add(sheet, views)
    # Last, so that trouble with TeX costs no other format.
    if "pdf" in formats:
        _pdfs(folder, progress)


def write_answer_table(folder: Folder) -> bool:
    """Write the blank table, unless someone has changed the one that is there. Returns whether it was written."""
    path, table = folder.path / ANSWER_TABLE, blank_table(folder.key)
    # Sheets are only ever added, so an untouched table is the start of the new one.
    is_untouched = not path.exists() or table.startswith(path.read_bytes())
    if is_untouched:
        write(path, table)
    return is_untouched
