"""A result as a gradebook holds it: a grade on the item's scale, and a comment."""

import re

from pcaquiz.collect.results import Result
from pcaquiz.files import one_line
from pcaquiz.marking.marks import rounded
from pcaquiz.quiz.key import part_title
from pcaquiz.render.escapes import lms_html
from pcaquiz.words import Words


def grade_of(result: Result, maximum: float) -> float:
    # An LMS refuses a whole file for one grade beyond its range.
    return rounded(min(max(round(result.points / result.max_points * maximum, 2), 0), maximum))


def comment_of(result: Result, words: Words, is_html: bool, before: str = "") -> str:
    """`before` is the comment that the gradebook has now. What the teacher wrote at its start stays."""
    lines = []
    for index, name, mark in result.parts():
        remark = result.comments.get((index, name), "")
        if mark.status != "correct" or remark:
            said = mark.feedback or words(f"status.{mark.status}")
            points = f"{rounded(mark.points, 2)}/{mark.max_points}"
            title = part_title(result.sheet, index, name, words)
            lines.append(f"{title} ({points}): {said} {remark if remark not in said else ''}")
    lines = [one_line(line) for line in (*(lines or [words("lms.all-correct")]), result.comment) if line]
    ours = re.search(rf"\d+[a-z] [^()]{{1,80}} \([\d.]+/[\d.]+\): |{re.escape(words('lms.all-correct'))}", before)
    theirs = before[: ours.start() if ours else None].strip().removesuffix("<br>")
    if is_html:
        return "<br>".join(filter(None, (theirs, *map(lms_html, lines))))
    return " ".join(filter(None, (theirs, *lines)))
