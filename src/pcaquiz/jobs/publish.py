"""Writing a marked class's results: marks, feedback, the report and a gradebook file."""

import math
from pathlib import Path

from pcaquiz.collect.results import Progress, Report, no_progress
from pcaquiz.errors import QuizError, unknown
from pcaquiz.files import file_stem, one_line, write
from pcaquiz.lms.gradebook import GRADEBOOKS
from pcaquiz.render.feedback_page import feedback_page
from pcaquiz.render.formats import Renderer
from pcaquiz.render.report import marks_csv, report_page


def publish(
    report: Report,
    out: str | Path = "results",
    *,
    gradebook: str | None = None,
    item: str = "PCA quiz",
    max_grade: float | None = None,
    templates: str | Path | None = None,
    progress: Progress = no_progress,
) -> list[str]:
    """Write the results into `out`. Returns what the teacher should know before importing the gradebook file."""
    if gradebook and gradebook not in GRADEBOOKS:
        raise unknown("gradebook", gradebook, GRADEBOOKS)
    if max_grade is not None and not 0 < max_grade < math.inf:
        raise QuizError("--max-grade must be more than 0")
    folder, renderer = Path(out), Renderer(report.key.words, Path(templates) if templates else None)
    write(folder / "marks.csv", marks_csv(report))
    write(folder / "report.html", renderer.html(report_page(report)))
    taken = set()
    for result in progress(report.counted, "Writing feedback"):
        # Students of an LMS may share a sheet, and their ids may differ only in what a file name leaves out.
        stem = file_stem(result.student, result.sheet.sheet)
        while stem.lower() in taken:
            stem += "_"
        taken.add(stem.lower())
        write(folder / "feedback" / f"{stem}.html", renderer.html(feedback_page(report.key, result)))
    if not gradebook:
        return []
    maximum = max_grade or report.item_maximum or report.key.sheets[0].max_points
    path = folder / f"gradebook-{gradebook}.csv"
    write(path, GRADEBOOKS[gradebook](report, one_line(item), maximum))
    advice = [f"{path} has grades out of {maximum:g}; --max-grade sets another maximum."]
    if report.other_questions:
        advice.append(
            "The quiz has other questions, which these grades leave out: import them into an item of their own."
        )
    if nameless := sum(result.student is None for result in report.counted):
        advice.append(f"{nameless} marked sheets name no student, and are not in the gradebook file.")
    return advice
