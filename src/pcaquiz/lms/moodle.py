"""Moodle XML, with one Cloze question for each sheet."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from pcaquiz.files import replacing
from pcaquiz.lms.export import (
    Add,
    around_questions,
    asking,
    fields_of,
    general_feedback,
    question_html,
    quiz_title,
    uniqueness_rules,
)
from pcaquiz.quiz.key import Key, Sheet
from pcaquiz.render.formats import Renderer
from pcaquiz.render.view import View
from pcaquiz.render.worksheets import decimals_of

# Moodle stores a question's mark, which is the sum of its weights, in five digits.
_LARGEST_TOTAL = 50_000


@contextmanager
def question_bank(
    path: Path,
    key: Key,
    renderer: Renderer,
    kind: str,
    question: Callable[[Renderer, Sheet, list[View]], str],
) -> Iterator[Add]:
    # A single slash would start a subcategory.
    category = f"{quiz_title(key).replace('/', '//')} {kind}"
    with replacing(path) as file, around_questions(file, renderer, "lms/moodle.xml", category=category):

        def add(sheet: Sheet, views: list[View]) -> None:
            file.write(question(renderer, sheet, views).encode())

        yield add


@lru_cache(maxsize=64)
def _weights(parts: tuple[tuple[float, int], ...]) -> list[int]:
    """Whole numbers in proportion to each box's points. Moodle would show a fractional weight, answer and all."""
    shares = [Fraction(str(points)) / size for points, size in parts]
    scale = min(Fraction(math.lcm(*(share.denominator for share in shares))), _LARGEST_TOTAL / sum(shares, Fraction()))
    return [math.ceil(share * scale) for share in shares]


def cloze(renderer: Renderer, sheet: Sheet, views: list[View]) -> str:
    decimals, fields = decimals_of(views), fields_of(views)
    keys = [f"{field.value:z.{decimals + 4}f}".rstrip("0").rstrip(".") for field in fields]
    # A box is as wide as its longest alternative, so one long one for no credit hides the keys' lengths.
    padding = "-" + "9" * (max(map(len, keys)) - 1)
    weights = _weights(tuple([(field.part_points, field.part_size) for field in fields]))
    boxes = [
        f"{{{weight}:NUMERICAL:={key}:{field.tolerance:.6g}~%0%{padding}:0}}"
        for field, key, weight in zip(fields, keys, weights, strict=True)
    ]
    html = question_html(renderer, asking(sheet, views, ["moodle", *uniqueness_rules(views)], decimals), boxes)
    return renderer.render("lms/cloze.xml", code=sheet.sheet, html=html, feedback=general_feedback(renderer, views))
