"""One part's answer, from whatever nesting of lists, numbers and text it came in."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pcaquiz.marking.grammar import Tree, Unreadable
from pcaquiz.marking.notation import pieces, read_text, shows_decimal_commas, wrong_shape
from pcaquiz.pca.parts import Part, Shape
from pcaquiz.pca.spectrum import Array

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
        return "" if typed is None else "?" if isinstance(typed, Unreadable) else str(typed)
    nested = any(isinstance(item, list) or "," in str(item) for item in typed)
    return ("; " if nested else ", ").join(as_typed(item) or "_" for item in typed)


def read_answer(typed: Any, part: Part, shape: Shape, decimal_commas: Callable[[], bool]) -> Answer:
    """`decimal_commas` is asked only where a comma is in doubt, as in 1,234."""
    faults: list[tuple[str, Unreadable]] = []

    def read(item: Any, shape: Shape) -> Tree:
        try:
            return attempt(item, shape)
        except Unreadable as fault:
            is_cut = isinstance(item, str) and shape and fault.key not in _WHOLE
            if is_cut and (cut := pieces(item, shape[0])) and any(map(_is_readable(shape[1:]), cut)):
                return [read(piece, shape[1:]) for piece in cut]
            faults.append((as_typed(item), fault))
            return np.full(shape, math.nan).tolist()

    def attempt(item: Any, shape: Shape) -> Tree:
        if isinstance(item, Unreadable):
            raise item
        if is_blank(item):
            return np.full(shape, math.nan).tolist()
        if not isinstance(item, list):
            return text(str(item).strip(), shape)
        if len(item) == 1 and (not shape or (shape[0] > 1 and _is_readable(shape)(item[0]))):
            return attempt(item[0], shape)
        if shape[:1] == (1,) and len(item) > 1:
            item = [item]
        # The list of components may stop short; a vector or a row may not.
        short = len(item) < shape[0] and len(shape) == len(part.axes) and part.axes[0] in "kn" if shape else False
        if not shape or (len(item) != shape[0] and not short):
            raise wrong_shape(shape)
        return [read(entry, shape[1:]) for entry in item + [None] * (shape[0] - len(item))]

    def text(item: str, shape: Shape) -> Tree:
        of_vectors = part.name == "eigenvectors"
        try:
            return read_text(item, shape, False, of_vectors)
        except Unreadable as fault:
            if fault.key != "unreadable.comma" or not decimal_commas():
                raise
            return read_text(item, shape, True, of_vectors)

    return Answer(part.turned(np.array(read(typed, shape), dtype=float)), faults)


def _is_readable(shape: Shape) -> Callable[[Any], bool]:
    def check(item: Any) -> bool:
        if isinstance(item, list):
            return bool(shape) and len(item) == shape[0] and (len(shape) == 1 or isinstance(item[0], list))
        try:
            read_text(str(item).strip(), shape, True, True)
        except Unreadable:
            return False
        return True

    return check
