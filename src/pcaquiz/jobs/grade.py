"""Marking a class's files."""

from collections.abc import Sequence
from pathlib import Path

from pcaquiz.collect.inbox import Inbox
from pcaquiz.collect.results import Progress, Report, mark_class, no_progress
from pcaquiz.errors import QuizError
from pcaquiz.jobs.readers import read_files
from pcaquiz.quiz.key import load_key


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
    read_files(paths, inbox)
    if not (inbox.submissions or inbox.rejected):
        raise QuizError(f"found no answers in {', '.join(map(str, paths))}")
    return mark_class(inbox, progress)
