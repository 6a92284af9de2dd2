"""Recognizing each file, and handing it to its reader."""

from collections.abc import Callable
from pathlib import Path

from pcaquiz.collect.answer_table import AnswerTables
from pcaquiz.collect.inbox import Inbox
from pcaquiz.collect.json_answers import read_json
from pcaquiz.collect.sources import sources
from pcaquiz.errors import Fault
from pcaquiz.files import decode
from pcaquiz.lms import canvas_responses, moodle_responses
from pcaquiz.tables import Row, Table, read_tables

_DOCUMENTS = (
    ".pdf",
    ".html",
    ".htm",
    ".md",
    ".tex",
    ".svg",
    ".doc",
    ".docx",
    ".png",
    ".jpg",
    ".jpeg",
    ".heic",
)


def read_files(paths: list[Path], inbox: Inbox) -> None:
    tables = AnswerTables(inbox.key)
    for source, data in sources(paths, inbox):
        try:
            _read(source, data, tables, inbox)
        except Fault as fault:
            inbox.reject(source, fault)


def _read(source: str, data: bytes, tables: AnswerTables, inbox: Inbox) -> None:
    if not data.strip():
        raise Fault("file.empty")
    if source.lower().endswith(_DOCUMENTS):
        raise Fault("file.document")
    if source.lower().endswith(".json") or data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (
        b"{",
        b"[",
    ):
        read_json(source, decode(data), inbox)
        return
    readers: list[tuple[Callable[[Row], int], Callable[[str, Table, Inbox], None]]] = [
        (moodle_responses.score, moodle_responses.read),
        (canvas_responses.score, canvas_responses.read),
        (tables.score, tables.read),
    ]
    for table in read_tables(data, lambda row: max(score(row) for score, _ in readers)):
        place = f"{source} [{table.name}]" if table.name else source
        _, read = max(readers[::-1], key=lambda reader: max((reader[0](row) for _, row in table.rows[:5]), default=0))
        try:
            read(place, table, inbox)
        except Fault as fault:
            inbox.reject(place, fault)
