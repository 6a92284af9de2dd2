"""Reading one typed text as a number, a list or a table of a known shape.

A comma may separate or be a decimal point, and a space may separate or be nothing. Each reading is
tried, and the shape that was asked for decides between them.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from pcaquiz.parts import Shape
from pcaquiz.reading.grammar import Column, Parser, Tree, Unreadable, tokens_of
from pcaquiz.reading.spelling import respell

MAX_CHARACTERS = 2000

_PLAIN = re.compile(r"-?\d{1,30}(\.\d{1,30})?")
_MONTH = "(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DATE = re.compile(
    rf"\d+[-./ ]+{_MONTH}([-./ ]+\d+)?|{_MONTH}[-./ ]+\d+|(\d+年)?\d+月(\d+日)?"
    r"|(\d{1,4}/\d\d?/\d{1,4}|\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4}|\d\d?\.\d\d?\.\d{2,4})([ T][\d:]+)?",
    re.IGNORECASE,
)
_MIXED_NUMBER = re.compile(r"(?<![√^\d])\d+ *÷\{\d+\}\{\d+\}")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+\.\d+|(?<![\d.,])[1-9]\d{0,2}(,\d{3}){2,}(?![\d,])")
_DECIMAL_COMMA = re.compile(r"(?<![\d.])(?<!\d,)(\d+),(\d+)(?![\d.]|,\d)")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.])")
_SURE_DECIMAL_COMMA = re.compile(r"(?<![\d.,])0,\d\d+(?![\d.])|^\W?\d+,(\d\d?|\d{4,})$")


def shows_decimal_commas(text: str) -> bool:
    return len(text) <= MAX_CHARACTERS and bool(_SURE_DECIMAL_COMMA.search(respell(text)))


@lru_cache(maxsize=1 << 14)
def read_text(text: str, shape: Shape, decimal_commas: bool = False, of_vectors: bool = False) -> Tree:
    """The value as nested lists, or Unreadable. `decimal_commas` says that the writer uses them elsewhere."""
    if not shape and _PLAIN.fullmatch(text):
        return float(text)
    if len(text) > MAX_CHARACTERS:
        raise Unreadable("length")
    text = respell(text)
    if _DATE.fullmatch(text):
        raise Unreadable("date")
    if _MIXED_NUMBER.search(text):
        raise Unreadable("two-numbers")
    first_error, parsed = None, False
    for spelling, is_doubtful in _spellings(text, shape):
        for spaces_separate in (False, True)[: 1 + bool(shape)]:
            try:
                tree = Parser(tokens_of(spelling), spaces_separate).rows("end")
            except Unreadable as error:
                first_error = first_error or error
                continue
            parsed = True
            if not _fits(tree, shape):
                continue
            if is_doubtful and not decimal_commas:
                raise Unreadable("comma")
            if len(shape) == 2 and not of_vectors and any(isinstance(row, Column) for row in tree):
                raise Unreadable("rows-or-columns")
            return tree
    raise first_error if first_error and not parsed else wrong_shape(shape)


def _spellings(text: str, shape: Shape) -> Iterator[tuple[str, bool]]:
    """The text with each meaning of its commas, and whether that meaning is in doubt (1,234)."""
    yield text, False
    if "," not in text:
        return
    if _GROUPED.search(text):
        yield _GROUPED.sub(lambda m: m[0].replace(",", ""), text), False
    elif "." not in text or not shape:
        is_doubtful = bool(_THOUSANDS.search(text)) and len(_THOUSANDS.findall(text)) == len(
            _DECIMAL_COMMA.findall(text)
        )
        yield _DECIMAL_COMMA.sub(r"\1.\2", text), is_doubtful and ";" not in text


def _fits(tree: Tree, shape: Shape) -> bool:
    if not shape:
        return not isinstance(tree, list)
    if shape[0] == 1 and len(shape) == 2 and _fits(tree, shape[1:]):
        tree[:] = [list(tree)]
    return isinstance(tree, list) and len(tree) == shape[0] and all(_fits(item, shape[1:]) for item in tree)


def wrong_shape(shape: Shape) -> Unreadable:
    rows, columns = (1, 1, *shape)[-2:]
    example = "; ".join(", ".join(str(r * columns + c + 1) for c in range(columns)) for r in range(min(rows, 3)))
    return Unreadable(f"shape-{len(shape)}", rows=rows, columns=columns, example=example)


def pieces(text: str, count: int) -> list[str] | None:
    """The text cut into `count` items at its outermost separators, so that one bad item spoils no other."""
    text = respell(text)
    for body in (text, text[1:-1]) if text[:1] + text[-1:] in ("()", "[]") else (text,):
        for separators in (";\n", ","):
            found, depth = [""], 0
            for character in body:
                depth += (character in "([{") - (character in ")]}")
                if depth == 0 and character in separators:
                    found.append("")
                else:
                    found[-1] += character
            if len(found) == count > 1:
                return found
    return None
