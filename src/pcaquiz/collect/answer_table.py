"""Answer tables: a row for each student and a column for each part, typed in or exported from a form."""

import re
import unicodedata
from collections import Counter
from typing import Any

from pcaquiz.collect.inbox import Inbox, Submission
from pcaquiz.errors import Fault
from pcaquiz.files import one_line
from pcaquiz.quiz.key import Key, column_name, part_letter
from pcaquiz.quiz.people import kind_of, person_columns, person_in
from pcaquiz.tables import Row, Table, csv_bytes, plain, unguarded
from pcaquiz.words import languages, words_in

_CODE = re.compile("sheet|sheetcode|code|シートコード|シート|コード|問題コード|用紙コード")
# What Google Forms and Microsoft Forms add of their own.
_BOOKKEEPING = re.compile(
    r"(timestamp|start ?time|completion time|last modified time|(total )?score|total points|quiz feedback"
    r"|タイムスタンプ|開始時刻|完了時刻|最終変更時刻|合計点数?|総得点|スコア|クイズのフィードバック"
    r"|(points|feedback|点数|フィードバック) - .*|.*\[(score|feedback|スコア|フィードバック)\])",
    re.IGNORECASE | re.DOTALL,
)


def blank_table(key: Key) -> bytes:
    parts = [column_name(*column) for column in key.columns()]
    rows = ([sheet.student or "", sheet.name, sheet.sheet, *[""] * len(parts)] for sheet in key.sheets)
    return csv_bytes([["student", "name", "sheet", *parts], *rows])


class AnswerTables:
    def __init__(self, key: Key) -> None:
        self.key = key
        problems = key.sheets[0].problems
        spellings: list[tuple[str, tuple[int, str]]] = []
        for index, name in key.columns():
            titles = {plain(title) for title in (name, *(words_in(lang)(f"part.{name}") for lang in languages()))}
            numbers = [f"{word}{index + 1}" for word in ("", "q", "problem", "question", "問", "問題")]
            exercise = [plain(problems[index].exercise)] if index < len(problems) else []
            found = {text for t in titles for n in ("", *numbers, *exercise) for text in (n + t, t + n)}
            if index < len(problems) and name in problems[index].parts:
                letter = part_letter(problems[index], name)
                found |= {n + letter + t for n in numbers for t in ("", *titles)}
            spellings += [(text, (index, name)) for text in found]
        # A spelling that fits two parts, such as "eigenvalues" on a sheet of two problems, names neither.
        counts = Counter(text for text, _ in spellings)
        self.parts = {text: column for text, column in spellings if counts[text] == 1}

    def part_of(self, header: str) -> tuple[int, str] | None:
        if _BOOKKEEPING.fullmatch(header):
            return None
        # A form's question may go on after the part's name: "1.P (row by row)".
        start = re.split(r"[(:\n]", unicodedata.normalize("NFKC", header))[0]
        return self.parts.get(plain(header)) or self.parts.get(plain(start))

    def score(self, row: Row) -> int:
        return sum(bool(kind_of(cell) or _CODE.fullmatch(plain(cell)) or self.part_of(cell)) for cell in row[:500])

    def read(self, source: str, table: Table, inbox: Inbox) -> None:
        header, rows = table.below_header(self.score)
        parts = {at: column for at, cell in enumerate(header) if (column := self.part_of(cell))}
        people = person_columns(header)
        code_at = next((at for at, cell in enumerate(header) if _CODE.fullmatch(plain(cell))), None)
        if "max_points" in header:
            raise Fault("table.is-marks")
        if not parts:
            raise Fault("table.no-parts", example=column_name(*self.key.columns()[0]), header=_listed(header))
        if code_at is None and not people.keys() - {"name", "first", "last"}:
            raise Fault("table.no-ids")
        for column, count in Counter(parts.values()).items():
            if count > 1:
                raise Fault("reject.twice", name=column_name(*column))
        for at, cell in enumerate(header):
            is_known = at in parts or at == code_at or kind_of(cell) or _BOOKKEEPING.fullmatch(cell)
            if not is_known and any(row[at] for _, row in rows):
                inbox.note(source, "note.unknown-column", name=cell[:60], number=at + 1)
        for number, row in rows:
            place = self.key.words("place.line", file=source, number=number)
            person = person_in(row, people)
            answers: list[dict[str, Any]] = [{} for _ in range(1 + max(index for index, _ in parts.values()))]
            for at, (index, name) in parts.items():
                if row[at]:
                    answers[index][name] = unguarded(row[at])
            if len(row) > len(header):
                inbox.reject(place, Fault("table.long-row"))
            elif any(answers):
                code = None if code_at is None else one_line(row[code_at])
                inbox.submissions.append(Submission(place, code or None, person, answers))
            elif person.id and sum(map(bool, row)) > 1:
                inbox.absent.append(person)


def _listed(header: Row) -> str:
    return ", ".join(cell[:30] for cell in header[:12]) or "-"
