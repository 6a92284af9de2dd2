"""A machine's reading of paper may give marks, but never takes them."""

from dataclasses import replace

from pcaquiz.collect.boxes import Box, boxes_of, parts_of, typed_in, with_entries
from pcaquiz.collect.record import Answers
from pcaquiz.collect.results import Doubt
from pcaquiz.marking.marks import Mark, mark_sheet
from pcaquiz.quiz.key import Key, Sheet
from pcaquiz.reading.grammar import Unreadable


def settle_readings(
    key: Key, sheet: Sheet, answers: Answers, marks: list[dict[str, Mark]], doubted: set[str], decided: set[Box]
) -> tuple[list[dict[str, Mark]], list[Doubt]]:
    """The marks with no box counted that waits for the teacher, and those boxes. `marks` trusts every reading."""
    doubts: list[Doubt] = []
    for part in parts_of(sheet):
        mark, boxes = marks[part.problem][part.part], list(boxes_of(sheet, part))
        waiting = [
            Doubt(box, str(typed), "")
            for box in boxes
            if box not in decided and part not in decided and (typed := typed_in(answers, box)) is not None
            if box.name in doubted or (typed and not mark.is_full)
        ]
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
