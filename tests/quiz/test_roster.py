from pathlib import Path

import openpyxl
import pytest
from helpers import save, save_table

from pcaquiz.errors import QuizError
from pcaquiz.quiz.roster import read_roster

WESTERN = [["00429", "Zoë Müller"], ["A-7", "O'Test, José"]]
JAPANESE = [["00429", "髙山 テスト"], ["A-7", "試験 花子"]]


def read(path):
    return [[person.id, person.name] for person in read_roster(path)]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("encoding", "header", "people"),
    [
        ("utf-8", ["ID", "Name"], WESTERN),
        ("utf-8-sig", [" STUDENT ID ", "full name"], JAPANESE),
        ("cp1252", ["Student No.", "Name"], WESTERN),
        ("cp932", ["学籍番号", "氏名"], JAPANESE),
        ("cp932", ["id", "name"], JAPANESE),
        ("utf-16", ["学籍番号（半角）", "氏　名"], JAPANESE),
    ],
)
def test_encodings_separators_titles_and_empty_rows(encoding, header, people, delimiter):
    rows = [["Statistics 2, spring; group B"], [], header, people[0], ["", ""], people[1], [], ["Total", "2"]]
    assert read(save_table("roster.csv", rows, encoding, delimiter)) == people


def test_a_workbook_keeps_ids_as_they_are_shown():
    book = openpyxl.Workbook()
    for row in (["Class list"], ["Name", "ID"], ["A", "00429"], ["B", 20260001], ["C", 7.0], ["D", 12]):
        book.active.append(row)
    book.active["B6"].number_format = "00000"
    book.save("roster.xlsx")
    assert read(Path("roster.xlsx")) == [
        ["00429", "A"], ["20260001", "B"], ["7", "C"], ["00012", "D"],
    ]  # fmt: skip


def test_moodles_participants():
    text = '"First name","Last name","ID number","Email address",Groups\n'
    text += "One,Student,0001,a@example.org,\nTwo,Student,,b@example.org,G"
    assert read(save("p.csv", text)) == [["0001", "One Student"], ["b@example.org", "Two Student"]]


def test_canvass_gradebook():
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (12)"],
        ["", "", "", "", "", "Manual Posting"],
        ["    Points Possible", "", "", "", "", "10"],
        ["Student, One", "501", "0001", "one", "A", ""],
        ["Student, Test", "999", "", "abc123", "A", ""],
    ]
    (person,) = read_roster(save_table("g.csv", rows))
    assert (person.id, person.name, person.ids["canvas"]) == ("0001", "Student, One", "501")


def test_names_alone_serve_as_ids():
    assert read(save("r.csv", "Name\nStudent, One\nStudent Two")) == [["Student, One"] * 2, ["Student Two"] * 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n1,A\n2,B\n\n1,C", "the id 1 is in both row 2 and row 5"),
        ("1,A\n2,B", "needs a header row"),
        ("id,name\n,A", r"row 2 \(A\) has no id"),
        ('id,name\n1,"A\n2,B', "stray quotation mark"),
        ("id,name\n1,Student, One", "row 2 has more cells"),
        ("id,name\n2.02601E+11,A", "shortened the id"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "only XLSX and CSV"),
        ("id\n" + "\n".join(map(str, range(100_001))), "limit of 100,000 sheets"),
    ],
    ids=range(8),
)
def test_a_bad_roster_names_the_cause(content, message):
    with pytest.raises(QuizError, match=f"^roster.csv: .*{message}"):
        read_roster(save("roster.csv", content))
