"""The command grade."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import pcaquiz
from pcaquiz.cli.options import Templates, progress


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
    from pcaquiz.cli.show_marks import show_report

    report = pcaquiz.grade(answers, key=key, progress=progress)
    folder, advice = out or (Path("results") if gradebook else None), []
    if folder:
        advice = pcaquiz.publish(
            report,
            folder,
            gradebook=gradebook,
            item=item,
            max_grade=max_grade,
            templates=templates,
            progress=progress,
        )
        advice.insert(0, f"Wrote marks.csv, report.html and feedback/ in {folder}.")
    if as_json:
        print(json.dumps(report.as_json()))
    else:
        show_report(report, with_feedback=not folder)
    for line in advice:
        typer.echo(line, err=as_json)
    raise typer.Exit(int(report.needs_teacher))
