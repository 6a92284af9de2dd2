"""Spreadsheets, in and out. Every cell that is read is text."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from pcaquiz.errors import Fault
from pcaquiz.files import decode, open_zip

Row = list[str]
# How much a row looks like the one that a reader starts from.
Score = Callable[[Row], int]

_HEADER_SEARCH = 50
_MAX_CELLS = 20_000_000


@dataclass
class Table:
    # The worksheet's name, where a workbook has several.
    name: str
    # The rows that are not empty, with the numbers that a spreadsheet shows beside them.
    rows: list[tuple[int, Row]]

    def below_header(self, score: Score) -> tuple[Row, list[tuple[int, Row]]]:
        """The header (empty if there is none) and the rows below it, padded to its width."""
        scores = [score(row) for _, row in self.rows[:_HEADER_SEARCH]]
        if not any(scores):
            return [], []
        at = scores.index(max(scores))
        header = self.rows[at][1]
        body = self.rows[at + 1 :]
        return header, [(n, row + [""] * (len(header) - len(row))) for n, row in body if row != header]


def plain(header: str) -> str:
    """A header without its case, width, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header[:200]).casefold())


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK") and any(name.startswith("xl/") for name in open_zip(data).namelist())


def read_tables(data: bytes, score: Score, separators: str = "\t;,|") -> list[Table]:
    if is_workbook(data):
        return _worksheets(data)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Fault("file.other-spreadsheet")
    text = decode(data)

    def reader(separator: str, strict: bool) -> Any:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)

    def fit(separator: str) -> int:
        try:
            return max(map(score, islice(filter(any, reader(separator, False)), _HEADER_SEARCH)), default=0)
        except csv.Error:
            return 0

    # Strict, because one stray quotation mark would otherwise swallow the rows below it.
    rows: list[Row] = []
    try:
        for row in reader(max(separators, key=fit), True):
            rows.append(row)
    except csv.Error as error:
        raise Fault("file.bad-csv", row=len(rows) + 1, cause=error) from None
    return [_table("", rows)]


def _table(name: str, rows: Iterable[Row]) -> Table:
    kept = []
    for number, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            kept.append((number, cells))
    return Table(name, kept)


def _worksheets(data: bytes) -> list[Table]:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (load_workbook(io.BytesIO(data), read_only=True, data_only=x) for x in (True, False))
            tables = [
                _table(sheet.title, _cells(sheet, formulas[sheet.title]))
                for sheet in values.worksheets
                if sheet.sheet_state == "visible"
            ]
    except Fault:
        raise
    except Exception:  # openpyxl has no base class for the errors of a damaged file.
        raise Fault("file.damaged-workbook") from None
    tables = [table for table in tables if table.rows]
    return tables if len(tables) > 1 else [Table("", tables[0].rows if tables else [])]


def _cells(values: Any, formulas: Any) -> Iterator[Row]:
    # The stored dimensions are often wrong, and would cut rows off.
    values.reset_dimensions()
    formulas.reset_dimensions()
    count = 0
    for row, typed in zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True):
        if (count := count + len(row) + 1) > _MAX_CELLS:
            raise Fault("file.too-many-cells")
        yield [_text(cell, formula) for cell, formula in zip(row, typed, strict=True)]


def _text(cell: Any, formula: object) -> str:
    # A spreadsheet takes -1/√5 for a formula and fails on it, but keeps what was typed.
    value = formula if cell.value is None or cell.data_type == "e" else cell.value
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV that Excel opens as UTF-8, and in which no text can become a formula."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in tuple("=+-@＝＋－＠") else cell for cell in row]
        for row in rows
    )
    return out.getvalue().encode("utf-8-sig", "replace")


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that keeps it from being a formula."""
    return re.sub(r"^'(?=[-=+@＝＋－＠\d])", "", cell)


def aligned(rows: list[Row]) -> list[str]:
    """Rows as lines of a terminal, where East Asian characters are two columns wide."""

    def width(text: str) -> int:
        if text.isascii():
            return len(text)
        return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))

    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(c + " " * (w - width(c)) for c, w in zip(row, widths, strict=True)).rstrip() for row in rows]
