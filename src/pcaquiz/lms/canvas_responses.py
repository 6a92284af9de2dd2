"""Canvas's Student Analysis. Each question drawn has two columns: its answers, and its points."""

import re

from pcaquiz.collect.inbox import Inbox, Submission
from pcaquiz.errors import Fault
from pcaquiz.lms.layout import CodeFinder, box_count, nested
from pcaquiz.quiz.people import person_in
from pcaquiz.tables import Row, Table, plain, unguarded

_QUESTION = re.compile(r"\d+:(\s|$)")
_POINTS = re.compile(r"\d{1,9}([.,]\d+)?")


def _questions(header: Row) -> list[int]:
    return [at for at in range(len(header) - 1) if _QUESTION.match(header[at]) and _POINTS.fullmatch(header[at + 1])]


def score(row: Row) -> int:
    return len(row) if _questions(row) else 0


def read(source: str, table: Table, inbox: Inbox) -> None:
    header, rows = table.below_header(score)
    find, questions = CodeFinder(inbox.key), _questions(header)
    sheets = {at: sheet for at in questions if (sheet := find(header[at]))}
    if not sheets:
        raise Fault("lms.no-code")
    if plain(header[0]) == "section":
        raise Fault("table.no-ids")
    inbox.item_maximum = float(header[min(sheets) + 1].replace(",", ".")) or None
    inbox.other_questions |= len(questions) > len(sheets)
    columns = {"name": 0, "canvas": 1} | ({"number": 2} if "sis" in plain(header[2]) else {})
    for number, row in rows:
        person = person_in(row, columns)
        place = f"{inbox.key.words('place.line', file=source, number=number)} ({person.id})"
        drawn = [at for at in sheets if row[at] or row[at + 1]]
        if not drawn:
            inbox.reject(place, Fault("lms.no-code"))
        for at in drawn:
            boxes = [box.replace("\\,", ",") for box in re.split(r"(?<!\\),", unguarded(row[at]))]
            if row[at] and len(boxes) != box_count(sheets[at]):
                inbox.reject(place, Fault("lms.box-count", found=len(boxes), count=box_count(sheets[at])))
            else:
                answers = nested(sheets[at], boxes) if row[at] else []
                inbox.submissions.append(Submission(place, sheets[at].sheet, person, answers, drawn=True))
