"""The files that an LMS's gradebook imports. Students with no mark are left out, so that no grade is wiped."""

from collections.abc import Callable
from pathlib import Path

from pcaquiz.collect.results import Report, Result
from pcaquiz.errors import unknown
from pcaquiz.marking.marks import rounded
from pcaquiz.quiz.key import part_title
from pcaquiz.render.escapes import lms_html
from pcaquiz.tables import csv_bytes
from pcaquiz.words import Words


def _grade(result: Result, maximum: float) -> float:
    return rounded(min(round(result.points / result.max_points * maximum, 2), maximum))


def _feedback(result: Result, words: Words) -> str:
    """As HTML, which is how Moodle shows it."""
    lines = [
        f"{part_title(result.sheet, index, name, words)} ({rounded(mark.points, 2)}/{mark.max_points}): "
        + (mark.feedback or words(f"status.{mark.status}"))
        for index, name, mark in result.parts()
        if mark.status != "correct"
    ]
    return "<br>".join(map(lms_html, lines)) or words("lms.all-correct")


def moodle_gradebook(report: Report, item: str, maximum: float) -> bytes:
    rows: list[list[object]] = [["Email address", "ID number", "Username", item, "Feedback"]]
    for r in report.counted:
        if r.student:
            email = r.ids.get("email", r.student if "@" in r.student else "")
            number = r.ids.get("number", "" if r.student in (email, r.ids.get("login")) else r.student)
            rows.append([email, number, r.ids.get("login", ""), _grade(r, maximum), _feedback(r, report.key.words)])
    return csv_bytes(rows)


def canvas_gradebook(report: Report, item: str, maximum: float) -> bytes:
    rows: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", item],
        ["Points Possible", "", "", "", "", rounded(maximum)],
    ]
    for r in report.counted:
        if r.student:
            canvas, login = r.ids.get("canvas", ""), r.ids.get("login") or r.ids.get("email", "")
            number = r.ids.get("number", "" if r.student in (canvas, login) else r.student)
            rows.append([r.name or r.student, canvas, number, login, "", _grade(r, maximum)])
    return csv_bytes(rows)


GRADEBOOKS = {"moodle": moodle_gradebook, "canvas": canvas_gradebook}


def gradebook_files(
    report: Report,
    gradebook: str | Path,
    *,
    item: str | None,
    maximum: float | None,
    page_of: Callable[[Result], bytes],
    folder: Path,
) -> tuple[dict[str, bytes], list[str]]:
    """The files to write into `folder`, by name, and what the teacher should know before importing them."""
    if gradebook not in GRADEBOOKS:
        raise unknown("gradebook", str(gradebook), GRADEBOOKS)
    maximum = maximum or report.item_maximum or report.key.sheets[0].max_points
    name = f"gradebook-{gradebook}.csv"
    content = GRADEBOOKS[str(gradebook)](report, item or "PCA quiz", maximum)
    return {name: content}, [f"{folder / name} has grades out of {maximum:g}; --max-grade sets another maximum."]
