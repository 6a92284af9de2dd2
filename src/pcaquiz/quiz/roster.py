"""Rosters, as people and LMSs save them."""

import re
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from pcaquiz.errors import QuizError
from pcaquiz.files import about, read_bytes
from pcaquiz.quiz.key import MAX_SHEETS, Sheet
from pcaquiz.quiz.people import Directory, Person, kind_of, person_columns, person_in
from pcaquiz.tables import Row, plain, read_tables

# Canvas's own rows, and a total below the list.
_NOT_A_STUDENT = re.compile(r"pointspossible|studenttest|teststudent|(total|合計|計)\d*(students|名|人)?")


@dataclass
class Roster:
    people: list[Person]
    # What the teacher should check: the encoding taken, and who was left out.
    notes: list[str]


def load_roster(path: Path, encoding: str | None = None) -> Roster:
    return Roster(read_roster(path), [])


def mended(people: list[Person], sheets: list[Sheet]) -> list[Sheet]:
    """The same sheets, with names and other ids as the roster now has them."""
    listed = {person.id: person for person in people}
    return [replace(s, name=listed[s.student].name or s.name) if s.student in listed else s for s in sheets]


def read_roster(path: Path) -> list[Person]:
    people: dict[str, tuple[str, Person]] = {}
    with about(path):
        for table in read_tables(read_bytes(path), _score):
            header, rows = table.below_header(_score)
            if len(people) + len(rows) > MAX_SHEETS:
                raise QuizError(f"the roster is beyond the limit of {MAX_SHEETS:,} sheets")
            columns = person_columns(header)
            for number, row in rows:
                place = f"row {number}" + (f" of '{table.name}'" if table.name else "")
                if (person := _person(row, header, columns, place)) is None:
                    continue
                if (student := str(person.id)) in people:
                    raise QuizError(f"the id {student} is in both {people[student][0]} and {place}")
                people[student] = place, person
        if not people:
            raise QuizError("found no students; a roster needs a header row such as 'ID, Name', and a row for each")
    return [person for _, person in people.values()]


def newcomers(people: list[Person], sheets: list[Sheet]) -> list[Person]:
    """Those who have no sheet yet, even under another spelling or kind of id."""
    listed = {person.id for person in people}
    held = {sheet.student for sheet in sheets}
    # A sheet whose id the roster spells exactly is taken, so 429 beside 00429 is someone new.
    unclaimed = Directory(sheet for sheet in sheets if sheet.student not in listed)
    new, claimed = [], set()
    for person in people:
        if person.id not in held:
            sheet = unclaimed.find(person)
            if sheet is None or sheet.sheet in claimed:
                new.append(person)
            else:
                claimed.add(sheet.sheet)
    return new


def _score(row: Row) -> int:
    return len(set(map(kind_of, row[:100])) - {None})


def _person(row: Row, header: Row, columns: dict[str, int], place: str) -> Person | None:
    person = person_in(row, columns)
    first = next(filter(None, row))
    is_remark = sum(map(bool, row)) == 1 < len(header) and (first.startswith("#") or not plain(first))
    if is_remark or not (person.ids or person.name):
        return None
    if _NOT_A_STUDENT.fullmatch(plain(first)) and ("canvas" in columns or not plain(first).endswith("student")):
        return None
    if len(row) > len(header) and columns.get("name") == len(header) - 1:
        raise QuizError(f"{place} has more cells than the header; put a name that holds a comma in quotation marks")
    if not columns.keys() - {"name", "first", "last"}:
        return Person({"id": person.name}, person.name)
    if person.id is None:
        raise QuizError(f"{place} ({person.name}) has no id")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", person.id):
        raise QuizError(f"{place}: a spreadsheet has shortened the id to {person.id}; format the column as text")
    return person
