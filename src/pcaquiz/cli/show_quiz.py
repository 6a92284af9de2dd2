"""What make and list print."""

from typing import TYPE_CHECKING, get_args

import typer

from pcaquiz.cli.terminal import table
from pcaquiz.files import decode, read_bytes
from pcaquiz.generate.matrices import pool
from pcaquiz.quiz.exercise import Level, bundled_names, exercise_path, load_exercise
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
    table(rows)
    print("\nThe numbers are the matrices in each level's pool. make skips any that would hide a known mistake")
    print("or that have no small data table. `pcaquiz list NAME` prints an exercise's file.")


def show_exercise(name: str) -> None:
    print(decode(read_bytes(exercise_path(name))), end="")
