"""One part's answer, from whatever nesting of lists, numbers and text it came in."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pcaquiz.parts import Part, Shape
from pcaquiz.pca.spectrum import Array
from pcaquiz.reading.grammar import Tree, Unreadable
from pcaquiz.reading.notation import pieces, read_text, shows_decimal_commas, wrong_shape
from pcaquiz.reading.shorthand import read_shorthand

# Faults of the whole text, which cutting it into pieces must not hide.
_WHOLE = {f"unreadable.{cause}" for cause in ("length", "nesting", "rows-or-columns", "comma", "date")}


@dataclass
class Answer:
    # In the solver's layout, with NaN where an entry is blank or unreadable.
    values: Array
    faults: list[tuple[str, Unreadable]] = field(default_factory=list)


def is_blank(typed: Any) -> bool:
    if isinstance(typed, list):
        return all(map(is_blank, typed))
    return typed is None or (isinstance(typed, str) and not typed.strip())


def texts_in(typed: Any) -> Iterator[str]:
    if isinstance(typed, str):
        yield typed
    elif isinstance(typed, list | dict):
        for item in typed.values() if isinstance(typed, dict) else typed:
            yield from texts_in(item)


def uses_decimal_commas(submission: Any) -> bool:
    return any(map(shows_decimal_commas, texts_in(submission)))


def as_typed(typed: Any) -> str:
    """An answer on one line, for showing it back."""
    if not isinstance(typed, list):
        return "" if typed is None else "?" if isinstance(typed, Unreadable) else "; ".join(str(typed).splitlines())
    nested = any(isinstance(item, list) or "," in str(item) for item in typed)
    return ("; " if nested else ", ").join(as_typed(item) or "_" for item in typed)


def read_answer(
    typed: Any, part: Part, shape: Shape, decimal_commas: Callable[[], bool], variables: Sequence[str] = ()
) -> Answer:
    """`decimal_commas` is asked only where a comma is in doubt, as in 1,234."""
    reader = _Reader(part, decimal_commas)
    return Answer(part.turned(np.array(reader.read(typed, shape), dtype=float)), reader.faults)


class _Reader:
    def __init__(self, part: Part, decimal_commas: Callable[[], bool]) -> None:
        self.part, self.decimal_commas = part, decimal_commas
        self.faults: list[tuple[str, Unreadable]] = []

    def read(self, item: Any, shape: Shape) -> Tree:
        """Nested lists of the shape, whatever was typed."""
        try:
            if isinstance(item, list):
                return self._list(item, shape)
            if isinstance(item, Unreadable):
                raise item
            if item is not None and (text := str(item).strip()):
                return self._text(text, shape)
        except Unreadable as fault:
            cut = pieces(item, shape[0]) if isinstance(item, str) and shape and fault.key not in _WHOLE else None
            if cut and any(_has_shape(piece, shape[1:]) for piece in cut):
                return self._list(cut, shape)
            self.faults.append((as_typed(item), fault))
        return np.full(shape, math.nan).tolist()

    def _list(self, items: list[Any], shape: Shape) -> Tree:
        if shape and len(items) == shape[0]:
            inner = shape[1:]
            return [self.read(item, inner) for item in items]
        if is_blank(items):
            return self.read(None, shape)
        # A pair of brackets too many, or too few around a single row.
        if len(items) == 1 and (not shape or _has_shape(items[0], shape)):
            return self.read(items[0], shape)
        if len(shape) == 2 and shape[0] == 1:
            return self._list([items], shape)
        # The list of components or observations may stop short; a vector or a row may not.
        if shape and len(items) < shape[0] and len(shape) == len(self.part.axes) and self.part.axes[0] in "kn":
            return self._list(items + [None] * (shape[0] - len(items)), shape)
        raise wrong_shape(shape)

    def _text(self, text: str, shape: Shape) -> Tree:
        of_vectors = self.part.lists_vectors
        try:
            return read_text(text, shape, False, of_vectors)
        except Unreadable as fault:
            if fault.key == "unreadable.comma" and self.decimal_commas():
                return read_text(text, shape, True, of_vectors)
            if shape and (values := read_shorthand(text, self.part.shorthand, shape[0])):
                return values
            raise


def _has_shape(item: Any, shape: Shape) -> bool:
    if isinstance(item, list):
        return bool(shape) and len(item) == shape[0] and (len(shape) == 1 or isinstance(item[0], list))
    try:
        read_text(str(item).strip(), shape, True, True)
    except Unreadable:
        return False
    return True
