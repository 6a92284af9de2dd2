"""Adding sheets to a key. The sheets that it already holds are never touched."""

import hashlib
from collections.abc import Iterable
from random import Random

import msgspec

from pcaquiz.files import about
from pcaquiz.generate.problems import Dealer
from pcaquiz.quiz.key import Key, Problem, Sheet
from pcaquiz.quiz.people import Person

# No vowels, so no words; and none of B G I L O S Z 0 1, which handwriting confuses.
_LETTERS, _DIGITS = "CDFHJKMNPQRTVWXY", "23456789"
# A letter and then a digit, so that no spreadsheet takes a code for a number or a date.
_PLACES = [_LETTERS, _DIGITS] + [_LETTERS + _DIGITS] * 5


def add_sheets(key: Key, names: list[str], people: Iterable[Person]) -> list[str]:
    """Give each person a sheet with the named exercises. Returns the warnings."""
    dealers = {}
    for name in names:
        exercise = key.exercises[name]
        if exercise.generate:
            held = [p.given for sheet in key.sheets for p in sheet.problems if p.exercise == name]
            random = Random(f"{key.seed} {name} {len(key.sheets)}")
            dealers[name] = Dealer(exercise, exercise.generate, random, held)
    codes = {sheet.sheet.upper() for sheet in key.sheets}
    quiz = msgspec.json.encode([key.seed, key.lang, key.exercises])
    for person in people:
        problems = []
        for name in names:
            with about(name):
                exercise = key.exercises[name]
                problems.append(Problem(name, exercise.given or next(dealers[name]), exercise.parts))
        code = _code(quiz + msgspec.json.encode([len(key.sheets), person.id, problems]), codes)
        others = {kind: value for kind, value in person.ids.items() if kind != "id"}
        key.sheets.append(Sheet(code, person.id, problems, person.name, others))
    return [
        f"{name} has {len(dealer.uses):,} usable matrices at this level, so matrices now repeat. "
        "No two problems are the same."
        for name, dealer in dealers.items()
        if dealer.repeats
    ]


def _code(content: bytes, taken: set[str]) -> str:
    """A code drawn from all that makes the sheet, so that another quiz gets other codes even with the same seed."""
    while True:
        content = hashlib.sha256(content).digest()
        code = "".join(place[byte % len(place)] for place, byte in zip(_PLACES, content, strict=False))
        if code not in taken:
            taken.add(code)
            return code
