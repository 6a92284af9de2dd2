"""The commands make and list."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pcaquiz
from pcaquiz.cli.options import LANG, Level, Seed, Templates, progress


def make(
    exercises: Annotated[
        list[str] | None,
        Argument(metavar="[EXERCISE]...", help="Bundled names or TOML files. [default: cov-2x2 cov-3x3]"),
    ] = None,
    students: Annotated[int | None, Option(metavar="N", help="Make this many sheets with no names on.")] = None,
    roster: Annotated[Path | None, Option(metavar="FILE", help="A CSV or XLSX file of ids and names.")] = None,
    seed: Seed = None,
    format: Annotated[
        list[str] | None,
        Option(metavar="F,F", help="Any of md, tex, html, pdf, moodle, stack, canvas. [default: md,tex,html]"),
    ] = None,
    lang: Annotated[str | None, LANG] = None,
    level: Level = None,
    divisor: Annotated[str | None, Option(metavar="n|n-1", help="The divisor for generated data tables.")] = None,
    out: Annotated[Path, Option(metavar="DIR", help="The quiz's folder.")] = Path("quiz"),
    templates: Templates = None,
) -> None:
    """Write a worksheet and a worked solution for each student.

    Run it again on the same folder to add late students or other formats. Sheets that exist never change.
    """
    from pcaquiz.cli.show_quiz import show_made

    made = pcaquiz.make(
        exercises or (),
        students=students,
        roster=roster,
        seed=seed,
        formats=",".join(format or ()).replace(",", " ").split(),
        lang=lang,
        level=level,
        divisor=divisor,
        out=out,
        templates=templates,
        progress=progress,
    )
    show_made(made)


def list_exercises(
    name: Annotated[str | None, Argument(metavar="[EXERCISE]", help="Print this exercise's file, to copy.")] = None,
) -> None:
    """Show the bundled exercises and the sizes of their pools."""
    from pcaquiz.cli.show_quiz import show_exercise, show_exercises

    show_exercise(name) if name else show_exercises()
