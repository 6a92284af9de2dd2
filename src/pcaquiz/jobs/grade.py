"""Marking a class's files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pcaquiz.collect.answer_table import AnswerTables
from pcaquiz.collect.inbox import Inbox
from pcaquiz.collect.json_answers import read_json
from pcaquiz.collect.results import Progress, Report, mark_class, no_progress
from pcaquiz.collect.sources import sources
from pcaquiz.errors import Fault, QuizError
from pcaquiz.files import decode
from pcaquiz.lms import canvas_responses, moodle_responses
from pcaquiz.quiz.key import load_key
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


def find_key(answers: Sequence[Path]) -> Path:
    folders = [path if path.is_dir() else path.parent for path in answers]
    places = [
        *(place for folder in folders for place in (folder, folder.resolve().parent)),
        Path(),
        Path("quiz"),
    ]
    for place in places:
        if (place / "key.json").is_file():
            return place / "key.json"
    raise QuizError("found no key.json beside or above the answers, here, or in quiz/; name it with --key")


def grade(
    answers: str | Path | Sequence[str | Path],
    *,
    key: str | Path | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Mark answers files, folders, zips, tables and LMS exports. Nothing is written."""
    paths = [Path(answers)] if isinstance(answers, str | Path) else list(map(Path, answers))
    if not any(path.exists() for path in paths):
        raise QuizError(f"{', '.join(map(str, paths))}: no such file or folder")
    key_path = Path(key) if key else find_key(paths)
    inbox = Inbox(load_key(key_path / "key.json" if key_path.is_dir() else key_path))
    tables = AnswerTables(inbox.key)
    for source, data in sources(paths, inbox):
        try:
            _read(source, data, tables, inbox)
        except Fault as fault:
            inbox.reject(source, fault)
    if not (inbox.submissions or inbox.rejected):
        raise QuizError(f"found no answers in {', '.join(map(str, paths))}")
    return mark_class(inbox, progress)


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
