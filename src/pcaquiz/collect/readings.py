"""A machine's reading of paper may give marks, but never takes them."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from pcaquiz.collect.boxes import Box, boxes_of, parts_of, typed_in, with_entries
from pcaquiz.collect.record import Answers
from pcaquiz.collect.results import Doubt
from pcaquiz.marking.marks import Mark, Marks, mark_sheet
from pcaquiz.parts import PARTS, in_working_order
from pcaquiz.quiz.key import Key, Sheet
from pcaquiz.reading.grammar import Unreadable


def settle_readings(
    key: Key, sheet: Sheet, answers: Answers, marks: Marks, doubted: set[str], decided: set[Box]
) -> tuple[Marks, list[Doubt]]:
    """The marks with no box counted that waits for the teacher, and those boxes. `marks` trusts every reading."""
    doubts: list[Doubt] = []
    unsure_of_sign = _unsure_of_sign(sheet, marks)
    for index, problem in enumerate(sheet.problems):
        tolerance = key.exercise_of(problem).marking.tolerance
        for part in (Box(index, part.name) for part in in_working_order(problem.parts)):
            mark, waiting = marks[index][part.part], []
            expected = _in_their_signs(sheet, part, mark)
            for at, box in enumerate(boxes_of(sheet, part) if part not in decided else ()):
                if box in decided or (reading := typed_in(answers, box)) is None:
                    continue
                if box.name in doubted or (reading and (box in unsure_of_sign or not _earns(mark, at))):
                    waiting.append(Doubt(box, str(reading), _written(expected[at], tolerance)))
            if waiting:
                doubts += waiting
                # Later parts must not follow through from a box that waits.
                answers = with_entries(sheet, answers, {doubt.box: Unreadable("cut") for doubt in waiting})
                marks = mark_sheet(key, sheet, answers)
    marks = [dict(problem) for problem in marks]
    for index, name, _ in {doubt.box.whole for doubt in doubts}:
        feedback = key.words("wait.box")
        marks[index][name] = replace(marks[index][name], status="unreadable", diagnosis=None, feedback=feedback)
    return marks, doubts


def _earns(mark: Mark, at: int) -> bool:
    # Where each box passes and the whole does not, any of them may be the misread one.
    return mark.is_full or (mark.boxes[at] and not all(mark.boxes))


def _component(box: Box) -> int | None:
    part = PARTS[box.part]
    axes = part.axes[::-1] if part.lists_vectors else part.axes
    return box.at[axes.index("k")] if "k" in axes else None


def _in_their_signs(sheet: Sheet, part: Box, mark: Mark) -> list[float]:
    """The expected values. A vector that was misread throughout is turned the way that its readings point."""
    if not PARTS[part.part].is_basis:
        return list(mark.expected)
    components = [_component(box) for box in boxes_of(sheet, part)]
    agreement: dict[int | None, float] = defaultdict(float)
    for component, value, expected, earns in zip(components, mark.values, mark.expected, mark.boxes, strict=True):
        agreement[component] += math.inf if earns and abs(expected) > 0.01 else (value or 0) * expected
    return [-x if agreement[component] < 0 else x for component, x in zip(components, mark.expected, strict=True)]


def _unsure_of_sign(sheet: Sheet, marks: Marks) -> set[Box]:
    """A box with the wrong sign may be the one that was read rightly, and the rest of its vector not."""

    unsure: set[Box] = set()
    for part in parts_of(sheet):
        mark = marks[part.problem][part.part]
        entries = zip(boxes_of(sheet, part), mark.values, mark.boxes, mark.expected, strict=True)
        flipped = {
            _component(box)
            for box, value, earns, expected in entries
            if value and not earns and math.isclose(value, -expected, rel_tol=0.1)
        } - {None}
        # Later parts take their signs from the eigenvectors.
        bases = [] if PARTS[part.part].is_basis else [name for name in marks[part.problem] if PARTS[name].is_basis]
        for name in (part.part, *bases) if flipped else ():
            unsure |= {box for box in boxes_of(sheet, Box(part.problem, name)) if _component(box) in flipped}
    return unsure


def _written(value: float, tolerance: float) -> str:
    """With a digit more than the tolerance asks for, and at least four."""
    if not math.isfinite(value):
        return ""
    if abs(value) < 1e-12:
        return "0"
    digits = math.floor(math.log10(abs(value))) + 2 + math.ceil(-math.log10(max(tolerance, 1e-12)))
    return np.format_float_positional(value, max(digits, 4), unique=False, fractional=False, trim="-")
