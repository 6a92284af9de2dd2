"""What has been read from a class's files, before any of it is marked."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pcaquiz.errors import Fault
from pcaquiz.files import one_line
from pcaquiz.quiz.key import Key
from pcaquiz.quiz.people import Person


@dataclass
class ScannedPage:
    """Boxes are named by problem index, part and position, as in 0.P.1.0. The line for an id is named student."""

    number: int
    count: int
    # A small PNG of each box on the page.
    pictures: dict[str, bytes]
    # Boxes whose reading must not settle alone, such as stacked fractions and crossings-out.
    doubted: list[str] = field(default_factory=list)


@dataclass
class Submission:
    source: str
    code: str | None
    person: Person
    answers: list[dict[str, Any]]
    # An LMS draws sheets at random, so the sheet need not be the student's own.
    drawn: bool = False
    # An LMS quiz may draw several sheets. Those of one attempt have one source, and add up to one mark.
    slot: int = 0
    # When the attempt ended, where the file says so.
    finished: datetime | None = None
    # For one page of a paper sheet, whose answers are a machine's readings.
    scan: ScannedPage | None = None


@dataclass(frozen=True)
class Notice:
    source: str
    reason: str


@dataclass
class Inbox:
    key: Key
    submissions: list[Submission] = field(default_factory=list)
    rejected: list[Notice] = field(default_factory=list)
    notes: list[Notice] = field(default_factory=list)
    # Students whom a table lists with no answers.
    absent: list[Person] = field(default_factory=list)
    # From an LMS export: what the quiz or question is worth there, and whether it holds other questions.
    item_maximum: float | None = None
    other_questions: bool = False

    def reject(self, source: str, fault: Fault) -> None:
        self.rejected.append(Notice(one_line(source), one_line(fault.say(self.key.words))))

    def note(self, source: str, key: str, /, **values: object) -> None:
        self.notes.append(Notice(one_line(source), one_line(self.key.words(key, **values))))
