"""What the commands print."""

import shutil
import textwrap
from typing import TYPE_CHECKING, get_args

import typer

from pcaquiz.collect.results import Report
from pcaquiz.files import decode, one_line, read_bytes
from pcaquiz.generate.matrices import pool
from pcaquiz.marking.marks import rounded
from pcaquiz.quiz.exercise import Level, bundled_names, exercise_path, load_exercise
from pcaquiz.quiz.key import asked_parts, part_label, part_title
from pcaquiz.tables import aligned

if TYPE_CHECKING:
    from pcaquiz.jobs.make import Made

_FILES = {
    "key.json": "the problems; keep it for grading",
    "worksheets/": "what students get",
    "solutions/": "worked solutions, and model answers in answers.json",
    "answer-table.csv": "a blank table for typing in paper answers",
    "class.pdf": "every worksheet, for printing",
    "lms/": "to import into your LMS",
}
_LISTED_MISSING = 40


def _table(rows: list[list[str]]) -> None:
    head, *lines = aligned(rows)
    typer.secho(head, bold=True)
    typer.echo("\n".join(lines))


def _wrapped(text: str) -> str:
    width = min(shutil.get_terminal_size().columns, 110)
    return textwrap.fill(text, max(width, 40), initial_indent="  ", subsequent_indent="      ", break_long_words=False)


def show_made(made: "Made") -> None:
    total, names = (
        len(made.key.sheets),
        ", ".join(problem.exercise for problem in made.key.sheets[0].problems),
    )
    new = f" ({made.added:,} new)" if made.added < total else ""
    print(f"{total:,} sheet{'s' * (total != 1)}{new} of {names}, as {', '.join(made.formats)}. Seed {made.key.seed}.")
    present = [[f"  {made.folder / name}", what] for name, what in _FILES.items() if (made.folder / name).exists()]
    print("\n".join(aligned(present)))
    for warning in made.warnings:
        typer.secho(f"Note: {warning}", fg="yellow", err=True)


def show_exercises() -> None:
    rows = [["exercise", *get_args(Level), "title"]]
    for name in bundled_names():
        exercise = load_exercise(name)
        recipes = [exercise.adjusted(level, None).generate for level in get_args(Level)]
        rows.append([name, *(f"{len(pool(recipe)):>6,}" for recipe in recipes), exercise.title])
    _table(rows)
    print("\nThe numbers are the matrices in each level's pool. make skips any that would hide a known mistake")
    print("or that have no small data table. `pcaquiz list NAME` prints an exercise's file.")


def show_exercise(name: str) -> None:
    print(decode(read_bytes(exercise_path(name))), end="")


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
            typer.echo("\n".join(map(_wrapped, lines)) + "\n")
    rows = [["student", "name", "sheet", "points", *labels.values(), ""]]
    for r in report.results:
        points = {(i, name): "-" if m.status == "blank" else _number(m.points) for i, name, m in r.parts()}
        total, aside = f"{_number(r.points)}/{r.max_points}", "" if r.counts else "(does not count)"
        rows.append([r.student or "", r.name, r.sheet.sheet, total, *(points.get(c, "") for c in labels), aside])
    if report.results:
        filled = [any(column[1:]) for column in zip(*rows, strict=True)]
        _table([[one_line(cell) for cell, keep in zip(row, filled, strict=True) if keep] for row in rows])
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
            typer.echo("\n".join(_wrapped(one_line(item)) for item in items))
    print(f"\n{len(report.results):,} marked, {len(report.rejected):,} rejected.")
