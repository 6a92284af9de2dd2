"""Moodle's Responses report. Its headers are in any language, so columns are known by their layout."""

import math
import re
from itertools import takewhile
from typing import Any

from pcaquiz.collect.inbox import Inbox, Submission
from pcaquiz.errors import Fault
from pcaquiz.lms.layout import CodeFinder, box_count, nested, shapes, stack_input
from pcaquiz.quiz.key import Sheet
from pcaquiz.quiz.people import Person, kind_of, person_in
from pcaquiz.reading.grammar import Unreadable
from pcaquiz.tables import Row, Table, unguarded

_GRADE = re.compile(r"[^/]{1,40}/(\d{1,9}[.,]?\d{0,9})")
_NUMBERED = re.compile(r"\D{0,40}(\d{1,4})\D{0,40}")
# Two names, then any ids, then status, started, completed and duration, then the grade.
_COMPLETED_BEFORE_GRADE, _IDS_END_BEFORE_GRADE = 2, 4


def _grade_column(header: Row) -> int:
    """Where the grade is, or 0 if this is no quiz report."""
    return next((at for at, cell in enumerate(header[:-1][:30]) if at >= 6 and _GRADE.fullmatch(cell)), 0)


def score(row: Row) -> int:
    grade = _grade_column(row)
    return len(row) if grade and _NUMBERED.match(row[grade + 1]) else 0


def read(source: str, table: Table, inbox: Inbox) -> None:
    header, rows = table.below_header(score)
    grade = _grade_column(header)
    if _GRADE.fullmatch(header[grade + 1]):
        raise Fault("lms.grades-report")
    slots = [match[1] for match in takewhile(bool, map(_NUMBERED.fullmatch, header[grade + 1 :])) if match]
    find = CodeFinder(inbox.key)
    # A slot's question, if it was ticked, is the first of its columns, and the response is next.
    questions = [grade + 1 + at for at in range(len(slots) - 1) if slots[at] == slots[at + 1] not in slots[:at]]
    found = [next(((sheet, row[at + 1]) for at in questions if (sheet := find(row[at]))), None) for _, row in rows]
    if rows and not any(found):
        raise Fault("lms.no-code" if questions else "lms.no-question-text")
    inbox.item_maximum = float(header[grade].rpartition("/")[2].replace(",", ".")) or None
    inbox.other_questions |= len(set(slots)) > 1
    columns = _person_columns(header, [row for _, row in rows], grade - _IDS_END_BEFORE_GRADE)
    for (number, row), attempt in zip(rows, found, strict=True):
        person = person_in(row, columns)
        if person.id is None:
            person = Person({"id": person.name}, person.name)
        place = f"{inbox.key.words('place.line', file=source, number=number)} ({person.id})"
        status = row[grade - _IDS_END_BEFORE_GRADE]
        try:
            if unguarded(status) == "-":
                inbox.absent.append(person)
            elif unguarded(row[grade - _COMPLETED_BEFORE_GRADE]) == "-":
                inbox.absent.append(person)
                raise Fault("lms.unfinished", status=status)
            elif attempt is None:
                raise Fault("lms.no-code")
            else:
                sheet, cell = attempt[0], unguarded(attempt[1])
                inbox.submissions.append(Submission(place, sheet.sheet, person, _answers(sheet, cell), drawn=True))
        except Fault as fault:
            inbox.reject(place, fault)


def _person_columns(header: Row, rows: list[Row], end: int) -> dict[str, int]:
    columns = {"last": 0, "first": 1} if kind_of(header[0]) != "first" else {"first": 0, "last": 1}
    for at in range(2, end):
        cells = [row[at] for row in rows if row[at]]
        kind = kind_of(header[at]) or ("email" if cells and all("@" in cell for cell in cells) else None)
        # In a language that is not known, a column that tells the students apart will do.
        if kind is None and len(set(cells)) == len({(*row[:2], row[at]) for row in rows}) > 1:
            kind = "login"
        if kind:
            columns.setdefault(kind, at)
    return columns


def _answers(sheet: Sheet, cell: str) -> list[dict[str, Any]]:
    cell = cell.replace("\xa0", " ")
    if cell in ("", "-"):
        return []
    return nested(sheet, _stack_boxes(sheet, cell) if cell.startswith("Seed:") else split_cloze(cell, box_count(sheet)))


def split_cloze(cell: str, count: int) -> list[Any]:
    """What was typed in each field, from `part 1: 6; part 2: 1`. The label is in the student's language."""
    label = re.match(r"(\D{0,30})1(\D{0,30}?[:：])", cell)
    if label is None:
        raise Fault("lms.not-cloze")
    before, after = map(re.escape, label.groups())
    _, *pieces = re.split(rf"(?:^|; ?){before}(\d{{1,6}}){after}", cell)
    numbers = list(map(int, pieces[::2]))
    if numbers != sorted(set(numbers)):
        raise Fault("lms.ambiguous")
    if numbers[-1] > count:
        raise Fault("lms.box-count", found=numbers[-1], count=count)
    typed = dict(zip(numbers, pieces[1::2], strict=True))
    # Moodle cuts from a typed < to the next > or the end, so a field before a missing one is cut short too.
    is_whole = [n in typed and (n == count or n + 1 in typed) for n in range(1, count + 1)]
    return [typed[n].strip() if whole else Unreadable("cut") for n, whole in enumerate(is_whole, 1)]


def _stack_boxes(sheet: Sheet, cell: str) -> list[Any]:
    # In a matrix that STACK accepted, the student saw that it reads 1/2sqrt(2) as 1/2*sqrt(2).
    typed = {
        name: text if state == "invalid" else re.sub(r"(?<=[\d)])(?=sqrt|\()", "*", text)
        for name, text, state in re.findall(r"; (ans[a-z]\d+): matrix\(([^;]*)\) \[(\w+)\]", cell)
    }
    boxes: list[Any] = []
    for index, name, shape in shapes(sheet):
        text, size = typed.get(stack_input(sheet, index, name)), math.prod(shape)
        entries = [entry.strip("[] ") for entry in text.split(",")] if text else [""] * size
        if len(entries) != size or (text is None and f"; {stack_input(sheet, index, name)}:" in cell):
            boxes += [Unreadable("cut")] * size
        else:
            boxes += ["" if entry in ("?", "null") else entry for entry in entries]
    return boxes
