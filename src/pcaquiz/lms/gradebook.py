"""The files that an LMS's gradebook imports. Students with no mark are left out, so that no grade is wiped."""

from pcaquiz.collect.results import Report, Result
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
