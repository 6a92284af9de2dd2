"""What grade prints."""

import typer

from pcaquiz.cli.terminal import table, wrapped
from pcaquiz.collect.results import Report
from pcaquiz.files import one_line
from pcaquiz.marking.marks import rounded
from pcaquiz.quiz.key import asked_parts, part_label, part_title

_LISTED_MISSING = 40


def _number(points: float) -> str:
    return str(rounded(points, 2))


def show_report(report: Report, with_feedback: bool) -> None:
    """Feedback first, so that the marks and all that needs the teacher stay on the screen."""
    key, words = report.key, report.key.words
    labels = {column: part_label(sheet, *column) for sheet in key.sheets for column in asked_parts(sheet)}
    for result in report.counted if with_feedback else ():
        if comments := [(index, name, mark) for index, name, mark in result.parts() if mark.feedback]:
            lines = (f"{part_title(result.sheet, i, name, words)}: {mark.feedback}" for i, name, mark in comments)
            typer.secho(one_line(result.who), bold=True)
            typer.echo("\n".join(map(wrapped, lines)) + "\n")
    rows = [["student", "name", "sheet", "points", *labels.values(), ""]]
    for r in report.results:
        points = {(i, name): "-" if m.status == "blank" else _number(m.points) for i, name, m in r.parts()}
        total, aside = f"{_number(r.points)}/{r.max_points}", "" if r.counts else "(does not count)"
        rows.append([r.student or "", r.name, r.sheet.sheet, total, *(points.get(c, "") for c in labels), aside])
    if report.results:
        filled = [any(column[1:]) for column in zip(*rows, strict=True)]
        table([[one_line(cell) for cell, keep in zip(row, filled, strict=True) if keep] for row in rows])
    missing = [" ".join(filter(None, (person.id, person.name))) for person in report.missing]
    if len(missing) > _LISTED_MISSING:
        missing[_LISTED_MISSING:] = [f"and {len(missing) - _LISTED_MISSING:,} more, all in --json and --out"]
    sections = {
        "Rejected": [f"{notice.source}: {notice.reason}" for notice in report.rejected],
        "Unreadable": [
            f"{r.source}, {r.who}, {labels[i, name]}: {m.feedback}" for r, i, name, m in report.unreadable()
        ],
        "Not marked": [f"{notice.source}: {notice.reason}" for notice in report.notes],
        "No submission marked": missing,
    }
    for title, items in sections.items():
        if items:
            typer.secho(f"\n{title}:", fg="yellow", bold=True)
            typer.echo("\n".join(wrapped(one_line(item)) for item in items))
    print(f"\n{len(report.results):,} marked, {len(report.rejected):,} rejected.")
