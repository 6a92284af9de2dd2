"""A teacher's own numbers for `solve`: a typed matrix, or a table of data."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pcaquiz.errors import QuizError
from pcaquiz.files import about, one_line, read_bytes
from pcaquiz.pca.given import MAX_ROWS, Number
from pcaquiz.quiz.people import kind_of
from pcaquiz.tables import Row, plain, read_tables, unguarded
from pcaquiz.words import Words

_NUMERIC = re.compile(r"[+-]?(\d[\d,]*\.?\d*|\.\d+)([eE][+-]?\d+|/\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_COUNTERS = {"no", "index", "row", "obs", "observation", "番号"}
_SUMMARIES = {"total", "totals", "sum", "mean", "average", "合計", "計", "平均"}


def _ascii(text: str) -> str:
    return unicodedata.normalize("NFKC", unguarded(text)).replace("−", "-").strip()


def typed_rows(text: str) -> list[list[Number]]:
    """Rows such as `5 2; 2 2` or `[[5, 2], [2, 2]]`, each entry still as text."""
    rows = re.split(r"[;\n]|[\])]\s*,?\s*[\[(]", _ascii(text))
    return [list(cells) for row in rows if (cells := re.findall(r"[^\s,\[\]()]+", row))]


def _is_number(cell: str) -> bool:
    return len(cell) < 300 and bool(_NUMERIC.fullmatch(_ascii(cell)))


def _score(row: Row) -> int:
    return sum(map(_is_number, row[:100]))


@dataclass
class Data:
    rows: list[list[Number]]
    names: list[str]
    notes: list[str]


def load_data(path: Path, columns: Sequence[str], words: Words) -> Data:
    return Data(*read_data(path), [])


def read_data(path: Path) -> tuple[list[list[Number]], list[str]]:
    """The numeric columns of a table, and their names if it has a header."""
    with about(path):
        tables = read_tables(read_bytes(path), _score, "\t;,| ")
        tables = [table for table in tables if any(_score(row) > 1 for _, row in table.rows[:50])]
        if len(tables) != 1:
            raise QuizError(f"needs one table with 2 or 3 columns of numbers, and has {len(tables)}")
        rows = [(n, row) for n, row in tables[0].rows if not row[0].startswith("#")]
        start = next((at for at, (_, row) in enumerate(rows) if _score(row) > 0 and len(row) > 1), 0)
        # The first of the widest rows above the numbers, since a row of units may follow it.
        header = max((row for _, row in rows[:start] if len(row) > 1), key=len, default=[])
        body = [(n, row) for n, row in rows[start:] if row != header and plain(row[0]) not in _SUMMARIES]
        if len(body) > MAX_ROWS:
            raise QuizError(f"the table is beyond the limit of {MAX_ROWS:,} data rows")
        columns = _numeric_columns(header, [row for _, row in body])
        if len(columns) not in (2, 3):
            raise QuizError(f"needs 2 or 3 columns of numbers, and has {len(columns)}")
        picked = [(n, [_ascii(_cell(row, at)) for at in columns]) for n, row in body]
        names = [one_line(_cell(header, at)) for at in columns]
        return _numbers(picked), names if all(names) else []


def _cell(row: Row, at: int) -> str:
    return row[at] if at < len(row) else ""


def _numeric_columns(header: Row, body: list[Row]) -> list[int]:
    columns = []
    for at in range(min(100, max(map(len, body), default=0))):
        cells, name = [_cell(row, at) for row in body], _cell(header, at)
        # R and pandas write row numbers under an empty header.
        is_label = kind_of(name) or plain(name) in _COUNTERS or (header and at == 0 and not name)
        if not is_label and any(map(_is_number, cells)):
            columns.append(at)
    return columns


def _numbers(rows: list[tuple[int, Row]]) -> list[list[Number]]:
    cells = [cell for _, row in rows for cell in row]
    decimal_commas = any("," in cell and not _THOUSANDS.fullmatch(cell) for cell in cells)
    decimal_points = any("." in cell for cell in cells)
    for number, row in rows:
        for cell in row:
            if not _is_number(cell):
                raise QuizError(f"row {number}: '{cell[:40]}' is not a number" if cell else f"row {number} has a gap")
            if "," in cell and decimal_commas == decimal_points:
                raise QuizError(f"row {number}: '{cell}' is ambiguous; use a decimal point, and no thousands separator")
    return [[cell.replace(",", "." if decimal_commas else "") for cell in row] for _, row in rows]
