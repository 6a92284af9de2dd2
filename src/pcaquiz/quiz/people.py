"""Who a row of a table is about, and which sheet is theirs."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from pcaquiz.errors import Fault
from pcaquiz.files import one_line
from pcaquiz.quiz.key import Sheet
from pcaquiz.tables import Row, plain, unguarded

_HEADERS = {
    "number": "studentid studentnumber studentno studentidnumber idnumber idno sisuserid sisid matriculationnumber "
    "matrikelnummer idnummer 学籍番号 学生番号 学生証番号 学籍no 学生id idナンバー idナンバ",
    "id": "id userid",
    "student": "student",
    "login": "username login loginid sisloginid anmeldename ユーザ名 ユーザー名 ユーザid ユーザーid",
    "email": "email emailaddress mail mailaddress emailadresse メールアドレス メール eメール",
    "name": "name fullname studentname yourname 氏名 名前 お名前 学生氏名 姓名",
    "first": "firstname givenname forename vorname 名",
    "last": "lastname surname familyname nachname 姓",
}
_KINDS = {header: kind for kind, headers in _HEADERS.items() for header in headers.split()}
# A student's id is the first of these that their row has.
_ID_KINDS = ("number", "id", "canvas", "login", "email", "participant")


@dataclass(frozen=True)
class Person:
    ids: dict[str, str] = field(default_factory=dict)
    name: str = ""

    @property
    def id(self) -> str | None:
        return next((self.ids[kind] for kind in _ID_KINDS if kind in self.ids), None)


def kind_of(header: str) -> str | None:
    # Forms often adds a hint in brackets: 学籍番号（半角）.
    return _KINDS.get(plain(header)) or _KINDS.get(plain(re.sub(r"[(（].*", "", header[:200])))


def person_columns(header: Row) -> dict[str, int]:
    """The column for each kind of id and name that the header has."""
    columns = {kind: at for at, cell in enumerate(header) if (kind := kind_of(cell))}
    cells = set(map(plain, header))
    # Microsoft Forms' ID only counts the responses.
    if cells & {"starttime", "開始時刻"} and columns.get("id") == 0:
        del columns["id"]
    if "student" in columns:
        if "id" in columns and "section" in cells:
            columns["canvas"] = columns.pop("id")
        has_id = columns.keys() & {"number", "id", "canvas"} or (columns.keys() & {"email"} and "name" not in columns)
        columns.setdefault("name" if has_id else "id", columns.pop("student"))
    # Beside a student number, a bare ID is a row number or a database's own.
    if "number" in columns:
        columns.pop("id", None)
    return columns


def person_in(row: Row, columns: dict[str, int]) -> Person:
    cells = {kind: one_line(unguarded(row[at])) for kind, at in columns.items()}
    if "@" in cells.get("login", "") and "@" not in cells.get("email", ""):
        cells["email"] = cells["login"]
    ids = {kind: cells[kind] for kind in _ID_KINDS if cells.get(kind, "-") not in ("", "-")}
    if "@" not in ids.get("email", "@"):
        del ids["email"]
    first, last = cells.get("first", ""), cells.get("last", "")
    # East Asian names put the family name first.
    joined = f"{last} {first}" if re.search("[\u3040-\ud7af]", last) else f"{first} {last}"
    return Person(ids, cells.get("name") or joined.strip())


def loose(student: str) -> str:
    """An id without the case, spaces, leading zeros and `.0` that typing or a spreadsheet changes."""
    text = "".join(unicodedata.normalize("NFKC", student).casefold().split())
    return re.sub(r"^(\d+)\.0+$", r"\1", text).lstrip("0") or "0"


class Directory:
    """Finds a student's sheet by any of their ids."""

    def __init__(self, sheets: Iterable[Sheet]) -> None:
        self.exact: dict[str, Sheet] = {}
        self.by_id: dict[str, list[Sheet]] = defaultdict(list)
        self.by_other_id: dict[str, list[Sheet]] = defaultdict(list)
        for sheet in sheets:
            if sheet.student is not None:
                self.exact[sheet.student] = sheet
                self.by_id[loose(sheet.student)].append(sheet)
                for other in set(map(loose, sheet.ids.values())):
                    self.by_other_id[other].append(sheet)

    def matches(self, student: str) -> list[Sheet]:
        if student in self.exact:
            return [self.exact[student]]
        return self.by_id.get(loose(student)) or self.by_other_id.get(loose(student)) or []

    def find(self, person: Person, preferring: Sheet | None = None) -> Sheet | None:
        """The person's sheet, if they have one. `preferring` settles an id that fits two students."""
        found: dict[str, Sheet] = {}
        for kind, student in person.ids.items():
            sheets = self.matches(student)
            if kind == "canvas":
                # Canvas's own number may equal another student's id by chance.
                sheets = [s for s in self.by_other_id.get(loose(student), []) if s.ids.get(kind) == student] or (
                    sheets if len(person.ids) == 1 else []
                )
            if len(sheets) > 1 and any(sheet is preferring for sheet in sheets):
                sheets = [sheet for sheet in sheets if sheet is preferring]
            if len(sheets) == 1 or student == person.id:
                found |= {str(sheet.student): sheet for sheet in sheets}
        if len(found) > 1:
            raise Fault("reject.two-students", ids=", ".join(person.ids.values()), students=", ".join(found))
        return next(iter(found.values()), None)
