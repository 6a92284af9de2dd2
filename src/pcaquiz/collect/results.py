"""From submissions to results: finding each one's sheet, marking it, and choosing the attempt that counts."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from pcaquiz.collect.inbox import Inbox, Notice, Submission
from pcaquiz.errors import Fault
from pcaquiz.marking.marks import Mark, mark_sheet, rounded
from pcaquiz.quiz.key import Key, Sheet
from pcaquiz.quiz.people import Directory, Person, loose
from pcaquiz.reading.answer import is_blank
from pcaquiz.tables import plain

Progress = Callable[[list[Any], str], Iterable[Any]]


def no_progress(items: list[Any], label: str) -> Iterable[Any]:
    return items


@dataclass
class Result:
    source: str
    sheet: Sheet
    student: str | None
    name: str
    ids: dict[str, str]
    answers: list[dict[str, Any]]
    marks: list[dict[str, Mark]]
    points: float
    # False for an attempt that the same student bettered.
    counts: bool = False
    # The marks and their sum before any adjustment, or None where the teacher changed nothing.
    automatic: list[dict[str, Mark]] | None = None
    automatic_points: float | None = None
    # The teacher's comments, on the whole and by (problem index, part name).
    comment: str = ""
    comments: dict[tuple[int, str], str] = field(default_factory=dict)
    # For paper, a PNG of each box, by names such as 0.P.1.0.
    pictures: dict[str, bytes] = field(default_factory=dict)
    # Why the mark is held back until the teacher decides. Such a result never counts.
    waits: str = ""

    @property
    def max_points(self) -> float:
        return rounded(self.sheet.max_points)

    @property
    def who(self) -> str:
        return " ".join(filter(None, (self.student, self.name))) or self.sheet.sheet

    def parts(self) -> Iterable[tuple[int, str, Mark]]:
        return ((index, name, mark) for index, marks in enumerate(self.marks) for name, mark in marks.items())


@dataclass
class Report:
    key: Key
    results: list[Result]
    rejected: list[Notice]
    notes: list[Notice]
    # Students on the roster, or in an export, who have no mark.
    missing: list[Person]
    item_maximum: float | None
    other_questions: bool

    @property
    def counted(self) -> list[Result]:
        return [result for result in self.results if result.counts]

    @property
    def waiting(self) -> list[Result]:
        return [result for result in self.results if result.waits]

    def unreadable(self) -> list[tuple[Result, int, str, Mark]]:
        return [(r, i, name, mark) for r in self.results for i, name, mark in r.parts() if mark.status == "unreadable"]

    @property
    def needs_teacher(self) -> bool:
        return bool(self.rejected or self.notes or self.unreadable())

    def as_json(self) -> dict[str, Any]:
        def mark_json(mark: Mark) -> dict[str, Any]:
            return {
                "status": mark.status,
                "points": rounded(mark.points),
                "max_points": mark.max_points,
                "diagnosis": mark.diagnosis,
                "feedback": mark.feedback,
            }

        return {
            "results": [
                {
                    "sheet": r.sheet.sheet,
                    "student": r.student,
                    "name": r.name,
                    "source": r.source,
                    "counts": r.counts,
                    "points": r.points,
                    "max_points": r.max_points,
                    "problems": [{name: mark_json(mark) for name, mark in marks.items()} for marks in r.marks],
                }
                for r in self.results
            ],
            "rejected": [vars(notice) for notice in self.rejected],
            "notes": [vars(notice) for notice in self.notes],
            "missing": [{"student": person.id, "name": person.name} for person in self.missing],
        }


def plain_code(code: str) -> str:
    return re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", code)).upper()


class _Sheets:
    def __init__(self, key: Key) -> None:
        self.by_code = {plain_code(sheet.sheet): sheet for sheet in key.sheets}
        self.by_name = {plain(sheet.name): sheet for sheet in key.sheets if plain(sheet.name)}
        self.directory = Directory(key.sheets)

    def find(self, submission: Submission) -> tuple[Sheet, Sheet | None]:
        """The sheet that was answered, and the roster's sheet for whoever answered it."""
        person, code = submission.person, plain_code(submission.code or "")
        sheet = self.by_code.get(code)
        own = self.directory.find(person, preferring=sheet)
        if sheet is None and code:
            near = (known for known in self.by_code if known[:2] == code[:2] or known[-3:] == code[-3:])
            guesses = [own.sheet] if own else [self.by_code[c].sheet for c in get_close_matches(code[:20], near, 1)]
            key = "reject.mistyped-sheet" if guesses else "reject.unknown-sheet"
            raise Fault(key, code=code[:20], guess="".join(guesses))
        if sheet is None:
            if own is None:
                raise Fault("reject.unknown-student" if person.id else "reject.nobody", student=person.id)
            # With no code to confirm it, an id mistyped as a classmate's would give them this mark.
            namesake = self.by_name.get(plain(person.name))
            if namesake and own.name and plain(own.name) != plain(person.name):
                raise Fault("reject.other-name", student=person.id, name=person.name, owner=namesake.student)
            return own, own
        if submission.drawn or sheet.student is None:
            return sheet, own
        # A form's own login or e-mail column says nothing, unless the roster has one to compare.
        claims = any(kind not in ("email", "login") or kind in sheet.ids for kind in person.ids)
        if own is not sheet and (own or claims):
            raise Fault("reject.other-sheet", student=person.id, code=sheet.sheet, owner=sheet.student)
        return sheet, sheet


def mark_class(inbox: Inbox, progress: Progress = no_progress) -> Report:
    key, sheets = inbox.key, _Sheets(inbox.key)
    results = []
    for submission in progress(inbox.submissions, "Marking"):
        try:
            sheet, own = sheets.find(submission)
        except Fault as fault:
            inbox.reject(submission.source, fault)
            continue
        _note_unasked(submission, sheet, inbox)
        marks = mark_sheet(key, sheet, submission.answers)
        points = rounded(sum(mark.points for problem in marks for mark in problem.values()))
        person = submission.person
        student, name, ids = (own.student, own.name, own.ids) if own else (person.id, "", {})
        ids = {**person.ids, **ids} if not submission.drawn else {**ids, **person.ids}
        results.append(
            Result(submission.source, sheet, student, name or person.name, ids, submission.answers, marks, points)
        )

    def identity(student: str | None, code: str) -> tuple[bool, str]:
        if student is None:
            return True, code
        return False, student if student in sheets.directory.exact else loose(student)

    # Sorted on the work itself, so that the order of the files never matters.
    results.sort(key=lambda r: (identity(r.student, r.sheet.sheet), -r.points / r.max_points, r.sheet.sheet, r.source))
    marked = set()
    for result in results:
        result.counts = (who := identity(result.student, result.sheet.sheet)) not in marked
        marked.add(who)
    expected = [Person({"id": s.student}, s.name) for s in key.sheets if s.student is not None]
    expected += [p for p in inbox.absent if not any(map(sheets.directory.matches, p.ids.values()))]
    missing = {who: p for p in expected if p.id and (who := identity(p.id, "")) not in marked}
    return Report(
        key,
        results,
        inbox.rejected,
        inbox.notes,
        list(missing.values()),
        inbox.item_maximum,
        inbox.other_questions,
    )


def _note_unasked(submission: Submission, sheet: Sheet, inbox: Inbox) -> None:
    for index, answers in enumerate(submission.answers):
        asked = sheet.problems[index].parts if index < len(sheet.problems) else {}
        for name, typed in answers.items():
            if name not in asked and not is_blank(typed):
                listed = ", ".join(asked) or "-"
                inbox.note(submission.source, "note.unasked", number=index + 1, name=name[:40], asked=listed)
