"""The commands. Each imports what it needs when it runs, so that --help is instant."""

import atexit
import gc
import io
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import pcaquiz

app = typer.Typer(
    help="Give every student their own PCA problems, and mark their answers.",
    epilog="Start with: pcaquiz make --students 3, then: pcaquiz grade quiz/solutions/answers.json",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_LANG = Option(metavar="en|ja", help="The language of all that students read.")
Level = Annotated[str | None, Option(metavar="easy|standard|hard", help="How large the numbers are.")]
Seed = Annotated[int | None, Option(metavar="N", help="The same seed gives the same problems. [default: random]")]
Templates = Annotated[Path | None, Option(metavar="DIR", help="Your own templates, used before the bundled ones.")]
_SHOWN_PROGRESS = 100


def _progress(items: list[Any], label: str) -> Iterator[Any]:
    is_long = len(items) >= _SHOWN_PROGRESS or label == "Typesetting"
    with typer.progressbar(items, label=label, file=sys.stderr, hidden=not (is_long and sys.stderr.isatty())) as bar:
        yield from bar


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"pcaquiz {version('pcaquiz')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    pass


@app.command()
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
    lang: Annotated[str | None, _LANG] = None,
    level: Level = None,
    divisor: Annotated[str | None, Option(metavar="n|n-1", help="The divisor for generated data tables.")] = None,
    out: Annotated[Path, Option(metavar="DIR", help="The quiz's folder.")] = Path("quiz"),
    templates: Templates = None,
) -> None:
    """Write a worksheet and a worked solution for each student.

    Run it again on the same folder to add late students or other formats. Sheets that exist never change.
    """
    from pcaquiz.cli.output import show_made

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
        progress=_progress,
    )
    show_made(made)


@app.command()
def grade(
    answers: Annotated[
        list[Path],
        Argument(metavar="ANSWERS...", help="JSON files, folders, zips, CSV or XLSX tables, LMS exports."),
    ],
    key: Annotated[Path | None, Option(metavar="FILE", help="The quiz's key.json. [default: found nearby]")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the marks as JSON.")] = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write marks.csv, feedback pages and a report.")] = None,
    gradebook: Annotated[
        str | None,
        Option(metavar="moodle|canvas", help="Also write that LMS's import file, into --out or results/."),
    ] = None,
    item: Annotated[str, Option(metavar="TITLE", help="The gradebook item's title.")] = "PCA quiz",
    max_grade: Annotated[
        float | None,
        Option(metavar="N", help="The item's maximum. [default: the export's, or the sheet's points]"),
    ] = None,
    templates: Templates = None,
) -> None:
    """Mark answers against the key.

    The exit status is 0 when all was marked, 1 when something needs you, and 2 when nothing could be done.
    """
    from pcaquiz.cli.output import show_report

    report = pcaquiz.grade(answers, key=key, progress=_progress)
    folder, advice = out or (Path("results") if gradebook else None), []
    if folder:
        advice = pcaquiz.publish(
            report,
            folder,
            gradebook=gradebook,
            item=item,
            max_grade=max_grade,
            templates=templates,
            progress=_progress,
        )
        advice.insert(0, f"Wrote marks.csv, report.html and feedback/ in {folder}.")
    if as_json:
        print(json.dumps(report.as_json()))
    else:
        show_report(report, with_feedback=not folder)
    for line in advice:
        typer.echo(line, err=as_json)
    raise typer.Exit(int(report.needs_teacher))


@app.command()
def solve(
    matrix: Annotated[str | None, Option(metavar="ROWS", help='A covariance matrix, such as "5 2; 2 2".')] = None,
    data: Annotated[Path | None, Option(metavar="FILE", help="A CSV or XLSX table, a row per observation.")] = None,
    mean: Annotated[str | None, Option(metavar="ROW", help='With --matrix: the mean, such as "3 4".')] = None,
    observations: Annotated[str | None, Option(metavar="ROWS", help='Rows to score, such as "4 6; 1 5".')] = None,
    divisor: Annotated[str, Option(metavar="n|n-1", help="The covariance's divisor, with --data.")] = "n",
    standardize: Annotated[bool, Option("--standardize", help="Analyse the correlation matrix.")] = False,
    parts: Annotated[str, Option(metavar="P,P", help="The parts to work, such as eigenvalues,P,angle.")] = "",
    lang: Annotated[str, _LANG] = "en",
    format: Annotated[str | None, Option(metavar="F", help="text, md, tex, html or pdf. [default: text]")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write to a file, whose suffix sets the format.")] = None,
) -> None:
    """Work out your own matrix or data, step by step."""
    solution = pcaquiz.solve(
        matrix,
        data=data,
        mean=mean,
        observations=observations,
        divisor=divisor,
        standardize=standardize,
        parts=parts.replace(",", " ").split(),
        lang=lang,
    )
    if out:
        solution.save(out, format)
        print(f"Wrote {out}.")
    else:
        print(solution.render(format or "text"), end="")


@app.command("list")
def list_exercises(
    name: Annotated[str | None, Argument(metavar="[EXERCISE]", help="Print this exercise's file, to copy.")] = None,
) -> None:
    """Show the bundled exercises and the sizes of their pools."""
    from pcaquiz.cli.output import show_exercise, show_exercises

    show_exercise(name) if name else show_exercises()


@app.command()
def practice(
    exercise: Annotated[str, Argument(metavar="[EXERCISE]", help="A bundled name or a TOML file.")] = "cov-2x2",
    lang: Annotated[str, _LANG] = "en",
    level: Level = None,
    seed: Seed = None,
) -> None:
    """Work a fresh problem in the terminal, with feedback at once."""
    from pcaquiz.cli.practice import practise

    practise(exercise, lang, level, seed)


def main() -> None:
    # Most objects live to the end of the run, so frequent collection only costs time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Threads do nothing for 3×3 matrices, and take time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="pcaquiz")
    except (pcaquiz.QuizError, OSError) as error:
        is_about_file = isinstance(error, OSError) and error.filename
        print("Error:", f"{error.filename}: {error.strerror}" if is_about_file else error, file=sys.stderr)  # type: ignore[union-attr]
        sys.exit(2)
