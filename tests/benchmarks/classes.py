"""Writes the inputs that speed.py times, in the current folder: python classes.py COUNT [EXERCISE ...]"""

import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np
import student
from helpers import model_answers, save, save_exercise, save_roster, save_table

import pcaquiz

SLIPS = [slips for _, family, _, slips in student.MISTAKES if family == "cov"]
NEAR_MISS = {"P": lambda P, _: P + 0.03 * np.eye(len(P))[0]}
EMPTY_CELL = r"(?<=\|) {5,}(?=\|)"


def as_text(problems):
    return [{name: np.array(value).astype(str).tolist() for name, value in parts.items()} for parts in problems]


def submissions_to(key, folder):
    """Of eight students, four give exact values, two decimals, one a known mistake and one a near miss."""
    submissions, rng = model_answers(folder), np.random.default_rng(0)
    for n, (sheet, submission) in enumerate(zip(key.sheets, submissions, strict=True)):
        if n % 2:
            slips = {1: SLIPS[n // 8 % len(SLIPS)], 5: NEAR_MISS}.get(n % 8)
            submission["problems"] = [student.answers(p, rng, decimals=3, slips=slips) for p in sheet.problems]
        submission["problems"] = as_text(submission["problems"])
    return submissions


def write_class(count, exercises):
    """The same answers as one file, a file each, Markdown sheets and a table; and a gradebook to fill in."""
    is_huge = count > 5000
    key = pcaquiz.make(exercises, roster=save_roster(count), seed=1, formats=["moodle" if is_huge else "md"]).key
    submissions = submissions_to(key, "quiz")
    save("answers.json", submissions)
    if is_huge:
        return
    table = [["student", *(f"{index + 1}.{name}" for index, name in key.columns())]]
    for sheet, submission in zip(key.sheets, submissions, strict=True):
        parts = [np.atleast_2d(value) for problem in submission["problems"] for value in problem.values()]
        table.append([sheet.student, *("; ".join(map(", ".join, rows)) for rows in parts)])
        entries = (entry for rows in parts for entry in rows.flat)
        blank = Path(f"quiz/worksheets/{sheet.student}_{sheet.sheet}.md").read_text("utf-8")
        save(f"markdown/{sheet.student}.md", re.sub(EMPTY_CELL, lambda _, rest=entries: next(rest), blank))
        save(f"pages/{sheet.student}.json", submission)
    save_table("table.xlsx", table)
    save_table("export.csv", [["Student ID", "Name", "PCA [20]"], *([s.student, s.name, ""] for s in key.sheets)])
    save_table("appeal.csv", [["student", "part", "points"], [key.sheets[1].student, "total", "+0.5"]])
    pcaquiz.publish(pcaquiz.grade("pages", key="quiz"), "graded")


def write_rounders():
    """One problem for all, which everyone rounds to one decimal."""
    given = {"data": [[3, 10, 1], [7, 6, 4], [8, 9, 2], [12, 3, 2], [15, 2, 7]]}
    parts = dict.fromkeys(["covariance", "eigenvalues", "eigenvectors", "P", "scores", "loadings"], 2)
    key = pcaquiz.make([save_exercise("own.toml", given, parts)], roster="roster.csv", formats=["md"], out="own").key
    rng = np.random.default_rng(0)
    work = [as_text([student.answers(sheet.problems[0], rng, decimals=1)]) for sheet in key.sheets]
    save("rounded.json", [{"sheet": s.sheet, "problems": w} for s, w in zip(key.sheets, work, strict=True)])


if __name__ == "__main__":
    write_class(int(sys.argv[1]), sys.argv[2:])
    if int(sys.argv[1]) <= 5000:
        write_rounders()
        rows = np.random.default_rng(0).normal(50, 10, (10_000, 3)).round(2)
        save_table("data.csv", [["a", "b", "c"], *rows.tolist()])
