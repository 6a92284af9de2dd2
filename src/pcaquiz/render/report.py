"""The teacher's view of a marked class: the report, and the table of marks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from statistics import mean, median

from pcaquiz.collect.lookalikes import lookalikes
from pcaquiz.collect.results import Report
from pcaquiz.marking.marks import Mark, rounded
from pcaquiz.quiz.key import column_name, part_title
from pcaquiz.render.blocks import Block, Document, Figure, Heading, Paragraph, Table
from pcaquiz.render.figures import histogram
from pcaquiz.tables import csv_bytes
from pcaquiz.words import Words


def marks_csv(report: Report) -> bytes:
    """A row for each student. Those with no mark get empty cells, not zeros."""
    columns = report.key.columns()
    rows: list[list[object]] = [["student", "name", "sheet", "points", "max_points"]]
    rows[0] += [column_name(*column) for column in columns]
    for r in report.counted:
        points = {(index, name): rounded(mark.points) for index, name, mark in r.parts()}
        rows.append([r.student or "", r.name, r.sheet.sheet, r.points, r.max_points, *map(points.get, columns)])
    rows += [[person.id, person.name, *[""] * (3 + len(columns))] for person in report.missing]
    return csv_bytes(rows)


def _section(words: Words, name: str, head: str, rows: Iterable[Iterable[object]], level: int = 2) -> list[Block]:
    """A heading and its table, or nothing if there are no rows."""
    body = [[(str(cell),) for cell in row] for row in rows]
    heads = [(words(f"column.{column}"),) for column in head.split()]
    return [Heading(level, (words(f"report.{name}"),)), Table(heads, body)] if body else []  # type: ignore[arg-type]


def _attention(report: Report) -> Iterator[Block]:
    words = report.key.words
    unreadable = (
        (r.who, r.source, part_title(r.sheet, i, name, words), mark.feedback)
        for r, i, name, mark in report.unreadable()
    )
    others = (
        (r.who, index + 1, sheet.sheet, f"{sheet.student or ''} {sheet.name}") for r, index, sheet in lookalikes(report)
    )
    blocks = [
        *_section(words, "rejected", "source reason", ((n.source, n.reason) for n in report.rejected), 3),
        *_section(words, "unreadable", "student source part reason", unreadable, 3),
        *_section(words, "notes", "source reason", ((n.source, n.reason) for n in report.notes), 3),
        *_section(words, "missing", "student name", ((p.id, p.name) for p in report.missing), 3),
        *_section(words, "lookalikes", "student problem other-sheet owner", others, 3),
    ]
    yield Heading(2, (words("report.attention"),))
    yield from blocks or [Paragraph((words("report.nothing"),))]


def _statistics(report: Report) -> Iterator[Block]:
    words, counted = report.key.words, report.counted
    tenths = Counter(min(9, int(10 * r.points / r.max_points + 1e-9)) for r in counted)
    yield Heading(2, (words("report.marks"),))
    yield Figure(histogram([tenths[k] for k in range(10)]), (words("report.chart"),), words("report.chart"))
    by_part: dict[str, list[Mark]] = defaultdict(list)
    by_mistake: dict[str, set[int]] = defaultdict(set)
    where: dict[str, dict[str, None]] = defaultdict(dict)
    for number, result in enumerate(counted):
        for index, name, mark in result.parts():
            title = part_title(result.sheet, index, name, words)
            by_part[title].append(mark)
            if mark.diagnosis:
                by_mistake[mark.diagnosis].add(number)
                where[mark.diagnosis][title] = None
    success = (
        (
            title,
            f"{sum(mark.is_full for mark in marks) / len(marks):.0%}",
            f"{mean(mark.points for mark in marks):.2f} / {marks[0].max_points}",
            sum(mark.status == "blank" for mark in marks),
        )
        for title, marks in by_part.items()
    )
    yield from _section(words, "parts", "part full mean blank", success)
    commonest = sorted(by_mistake, key=lambda code: (-len(by_mistake[code]), code))
    mistakes = ((words(f"diagnosis.{c}"), len(by_mistake[c]), words.join(sorted(where[c]))) for c in commonest)
    yield from _section(words, "mistakes", "mistake count part", mistakes)
    students = ((r.student or "", r.name, r.sheet.sheet, f"{rounded(r.points, 2)} / {r.max_points}") for r in counted)
    yield from _section(words, "students", "student name sheet points", students)


def report_page(report: Report) -> Document:
    words, points = report.key.words, [result.points for result in report.counted]
    fields = [(words("report.marked"), str(len(points)))]
    if points:
        fields += [
            (words("report.mean"), f"{mean(points):.1f}"),
            (words("report.median"), f"{median(points):.1f}"),
        ]
    return Document(words("report.title"), fields, [*_attention(report), *(_statistics(report) if points else ())])
