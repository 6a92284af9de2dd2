"""A recursive descent parser for typed numbers, vectors and matrices. It evaluates nothing as code."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from pcaquiz.errors import Fault
from pcaquiz.pca.given import MAX_MAGNITUDE

MAX_NESTING = 30

# A float, or nested lists of floats.
Tree = Any


class Unreadable(Fault):
    """Typed text that has no meaning, or more than one."""

    def __init__(self, cause: str, /, **values: object) -> None:
        super().__init__(f"unreadable.{cause}", **values)


class Column(list[Tree]):
    """A vector that was written as a column, or with a name. Inside a matrix it need not be a row."""


class Token(NamedTuple):
    # "number", "label", "end", or the character itself.
    kind: str
    text: str
    after_space: bool


_TOKEN = re.compile(
    r" *(?:(?P<number>\d+⁄\d+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    r"|(?P<label>(?:[^\W\d]|\\)[\w\\{}\u0300-\u036f]{0,40}(?: \d|\(\d\)|\^\(\d\))? *[=:])"
    r"|(?P<word>diag(?= *\()|[^\W\d]+)|(?P<sign>.))",
    re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPERANDS = {"number", "√", "÷", "diag", *_CLOSERS}


def tokens_of(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text.strip()):
        kind = str(match.lastgroup)
        word = match[kind]
        if kind == "word" and word != "diag":
            raise Unreadable("word", word=word[:20])
        kind = kind if kind in ("number", "label") else ";" if word == "\n" else word
        tokens.append(Token(kind, word, match[0][0] == " "))
    return [*tokens, Token("end", "", False)]


def _checked(value: float) -> float:
    if not abs(value) <= MAX_MAGNITUDE:
        raise Unreadable("magnitude")
    return value


def _each(tree: Tree, change: Callable[[float], float]) -> Tree:
    return type(tree)(_each(item, change) for item in tree) if isinstance(tree, list) else _checked(change(tree))


def _scalar(tree: Tree) -> float:
    if isinstance(tree, list):
        raise Unreadable("vector-arithmetic")
    return tree


def _times(left: Tree, right: Tree) -> Tree:
    tree, factor = (left, _scalar(right)) if isinstance(left, list) else (right, left)
    return _each(tree, lambda x: x * factor)


def _over(top: Tree, bottom: Tree) -> Tree:
    if _scalar(bottom) == 0:
        raise Unreadable("zero-division")
    return _each(top, lambda x: x / bottom)


def _raised(base: float, exponent: float) -> float:
    try:
        return _checked(math.pow(base, exponent))
    except OverflowError:
        raise Unreadable("magnitude") from None
    except ValueError:
        raise Unreadable("not-real" if base else "zero-division") from None


def _transposed(tree: Tree) -> Tree:
    if not isinstance(tree, list):
        raise Unreadable("character", character="'")
    if not any(isinstance(row, list) for row in tree):
        return Column(tree)
    if not all(isinstance(row, list) and len(row) == len(tree[0]) for row in tree):
        raise Unreadable("vector-arithmetic")
    return [list(column) for column in zip(*tree, strict=True)]


def _agree(left: Tree, right: Tree) -> bool:
    """Whether two sides of an equals sign are the same but for rounding."""
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_agree, left, right))
    return abs(_scalar(left) - _scalar(right)) <= min(0.05, max(0.0101, 0.01 * abs(left)))


def _in_label_order(labelled: list[tuple[str, Tree]]) -> list[Tree]:
    """λ2 = 1, λ1 = 6 means 6, 1."""
    numbers = [re.sub(r"\D", "", label) for label, _ in labelled]
    if sorted(numbers) == [str(k + 1) for k in range(len(numbers))]:
        return [labelled[numbers.index(number)][1] for number in sorted(numbers)]
    return [value for _, value in labelled]


class Parser:
    def __init__(self, tokens: list[Token], spaces_separate: bool) -> None:
        self.tokens, self.spaces_separate = tokens, spaces_separate
        self.at = self.depth = 0

    @property
    def next(self) -> str:
        return self.tokens[self.at].kind

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def skip(self, kind: str) -> bool:
        found = self.next == kind
        self.at += found
        return found

    def unexpected(self) -> Unreadable:
        if self.next == "number":
            return Unreadable("two-numbers")
        if self.next == "end":
            return Unreadable("unfinished")
        if self.next in ("±", "∓"):
            return Unreadable("plus-minus")
        if self.next in _CLOSERS.values():
            return Unreadable("bracket")
        return Unreadable("character", character=self.tokens[self.at].text[:20])

    def at_new_item(self) -> bool:
        """Where spaces separate, `1 -2` is two items, while `1 - 2` and `1-2` are one."""
        is_between_brackets = self.next in _CLOSERS and self.tokens[self.at - 1].kind in ")]"
        if not (self.spaces_separate and (self.tokens[self.at].after_space or is_between_brackets)):
            return False
        signed = self.next in ("+", "-") and not self.tokens[self.at + 1].after_space
        return signed or self.next in _OPERANDS or self.next == "label"

    def rows(self, closer: str) -> Tree:
        """rows := items (';' items)* closer"""
        rows = [self.items()]
        while self.skip(";"):
            if self.next not in (";", closer):
                rows.append(self.items())
        if not self.skip(closer):
            raise Unreadable("bracket") if self.next == "end" else self.unexpected()
        return rows[0][1] if len(rows) == 1 else Column(_in_label_order(rows))

    def items(self) -> tuple[str, Tree]:
        """items := item ((',' | space) item)*"""
        items = self.item()
        while (comma := self.skip(",")) or self.at_new_item():
            if comma and self.next in _CLOSERS.values():
                break
            more = self.item()
            value = more[0][1]
            if not comma and len(items) == 1 and isinstance(value, list) and not isinstance(items[0][1], list):
                # A common factor in front of a bracket: 1/√5 [2 -1].
                items = [(items[0][0], _times(items[0][1], value))]
            else:
                items += more
        return items[0] if len(items) == 1 else ("", _in_label_order(items))

    def item(self) -> list[tuple[str, Tree]]:
        """item := label* sum ('=' sum)*"""
        labels = []
        while self.next == "label":
            labels.append(self.take().text)
        value = self.sum()
        while self.skip("="):
            if not _agree(value, self.sum()):
                raise Unreadable("unequal")
        is_vector = isinstance(value, list) and not isinstance(value[0], list)
        # λ1 = λ2 = 4 gives two values, but z1 = PC1 = 4 only one.
        numbered = {re.sub(r"\D", "", label): label for label in labels if re.search(r"\d", label)}
        return [(label, Column(value) if labels and is_vector else value) for label in numbered.values() or [""]]

    def sum(self) -> Tree:
        """sum := product (('+' | '-') product)*"""
        value = self.product()
        while self.next in ("+", "-") and not self.at_new_item():
            sign = 1 if self.take().kind == "+" else -1
            value = _checked(_scalar(value) + sign * _scalar(self.product()))
        return value

    def product(self) -> Tree:
        """product := signed ('*' signed | '/' signed | power)*"""
        value, divided = self.signed(), False
        while not self.at_new_item():
            if self.skip("*"):
                value, divided = _times(value, self.signed()), False
            elif self.skip("/"):
                value, divided = _over(value, self.signed()), True
            elif self.next in _OPERANDS and self.next != "number":
                factor = self.power()
                # 1/2√2 may mean (1/2)√2 or 1/(2√2). A vector cannot be a divisor, so 1/√5 (2, 1) is clear.
                if divided and not isinstance(factor, list):
                    raise Unreadable("divisor")
                value = _times(value, factor)
            else:
                break
        return value

    def signed(self) -> Tree:
        """signed := ('+' | '-')? power"""
        if self.next in ("+", "-"):
            return _times(1.0 if self.take().kind == "+" else -1.0, self.power())
        return self.power()

    def power(self) -> Tree:
        """power := atom ('^' signed | '%' | "'")?"""
        value = self.atom()
        if self.skip("^"):
            return _raised(_scalar(value), _scalar(self.nested(self.signed)))
        if self.skip("%"):
            return _over(value, 100.0)
        return _transposed(value) if self.skip("'") else value

    def atom(self) -> Tree:
        """atom := number | '(' rows | '√' atom | '÷' atom atom | 'diag' atom"""
        if self.next not in _OPERANDS:
            raise self.unexpected()
        kind, text, _ = self.take()
        if kind == "number":
            top, _slash, bottom = text.partition("⁄")
            return _over(float(top), float(bottom or 1))
        if kind in _CLOSERS:
            return self.nested(lambda: self.rows(_CLOSERS[kind]))
        if kind == "√" and self.next == "[" and self.tokens[min(self.at + 3, len(self.tokens) - 1)].kind == "{":
            raise Unreadable("character", character="\\sqrt[")
        first = self.nested(self.atom)
        if kind == "√":
            return _raised(_scalar(first), 0.5)
        if kind == "÷":
            return _over(first, self.nested(self.atom))
        if not isinstance(first, list) or len(first) > 3:
            raise Unreadable("vector-arithmetic")
        return [[_scalar(x) * (i == j) for j in range(len(first))] for i, x in enumerate(first)]

    def nested(self, rule: Callable[[], Tree]) -> Tree:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unreadable("nesting")
        value = rule()
        self.depth -= 1
        return value
