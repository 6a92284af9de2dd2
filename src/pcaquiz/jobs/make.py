"""Making a quiz, or adding students and formats to one."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pcaquiz.collect.results import Progress, no_progress
from pcaquiz.errors import QuizError, checked_words, unknown
from pcaquiz.files import locked, one_line
from pcaquiz.generate.sheets import add_sheets
from pcaquiz.jobs.outputs import (
    ANSWER_TABLE,
    DEFAULT_FORMATS,
    FORMATS,
    MARKERS,
    Folder,
    write_answer_table,
    write_outputs,
)
from pcaquiz.quiz.exercise import Exercise, bundled_names, exercise_path, load_exercise
from pcaquiz.quiz.key import MAX_SHEETS, Key, load_key, save_key
from pcaquiz.quiz.people import Person
from pcaquiz.quiz.roster import newcomers, read_roster
from pcaquiz.render.formats import Renderer

DEFAULT_EXERCISES = ("cov-2x2", "cov-3x3")


@dataclass
class Made:
    folder: Path
    key: Key
    # How many of the key's sheets this run added.
    added: int
    formats: list[str]
    warnings: list[str]


def make(
    exercises: Sequence[str | Path] = (),
    *,
    students: int | None = None,
    roster: str | Path | None = None,
    seed: int | None = None,
    formats: Sequence[str] = (),
    lang: str | None = None,
    level: str | None = None,
    divisor: str | None = None,
    out: str | Path = "quiz",
    templates: str | Path | None = None,
    progress: Progress = no_progress,
) -> Made:
    """Write a quiz into `out`. The sheets of a quiz that is already there stay as they are."""
    folder, formats = Path(out), list(dict.fromkeys(name.strip().lower() for name in formats))
    _check(students, roster, seed, formats, lang)
    key_path = folder / "key.json"
    people = read_roster(Path(roster)) if roster else None
    requested = [(str(name), load_exercise(str(name)).adjusted(level, divisor)) for name in exercises]
    with locked(folder):
        key = load_key(key_path) if key_path.exists() else _new_key(seed, lang)
        renderer = Renderer(key.words, Path(templates) if templates else None)
        if not key.sheets and not requested:
            requested = [(name, load_exercise(name).adjusted(level, divisor)) for name in DEFAULT_EXERCISES]
        names = _settle_exercises(key, requested)
        if difference := _difference(key, names, seed, lang, level, divisor):
            raise QuizError(f"{folder} holds a different quiz ({difference}); choose another folder with --out")
        before = len(key.sheets)
        joining = newcomers(people, key.sheets) if people else [Person()] * ((students or 1) - before)
        if before + len(joining) > MAX_SHEETS:
            raise QuizError(f"the quiz would be beyond the limit of {MAX_SHEETS:,} sheets")
        warnings = []
        if joining:
            if not all(name in key.exercises for name, _ in names):
                raise QuizError(f"{key_path} does not hold its exercises; name them to add sheets")
            warnings = add_sheets(key, [name for name, _ in names], progress(joining, "Drawing"))
            save_key(key, key_path)
        formats = formats or DEFAULT_FORMATS + [name for name, file in MARKERS.items() if (folder / file).exists()]
        target = Folder(folder, key, renderer)
        if not write_answer_table(target) and joining:
            warnings.append(f"{folder / ANSWER_TABLE} has been edited, so it was kept; it lacks the new sheets.")
        write_outputs(target, formats, progress)
    return Made(folder, key, len(joining), formats, warnings)


def _check(students: int | None, roster: object, seed: int | None, formats: list[str], lang: str | None) -> None:
    if students is not None and roster:
        raise QuizError("give --students or --roster, not both")
    if students is not None and not 1 <= students <= MAX_SHEETS:
        raise QuizError(f"--students must be from 1 to the limit of {MAX_SHEETS:,} sheets")
    if seed is not None and abs(seed) >= 2**63:
        raise QuizError("--seed must have at most 18 digits")
    for name in formats:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
    checked_words(lang or "en")


def _new_key(seed: int | None, lang: str | None) -> Key:
    return Key(lang=lang or "en", seed=secrets.randbelow(10**12) if seed is None else seed, sheets=[])


def _settle_exercises(key: Key, requested: list[tuple[str, Exercise]]) -> list[tuple[str, Exercise | None]]:
    """Each problem's name in the key, and the definition that was asked for. The key takes any that it lacks."""
    if not requested:
        return [(problem.exercise, None) for problem in key.sheets[0].problems]
    named: dict[str, Exercise] = {}
    names: list[tuple[str, Exercise | None]] = []
    for source, exercise in requested:
        name, exercise = one_line(exercise_path(source).stem), exercise.translated(key.words)
        while named.setdefault(name, exercise) != exercise:
            name += "+"
        key.exercises.setdefault(name, exercise)
        # A bundled exercise may change with an upgrade, and is still the same quiz.
        names.append((name, None if source.lower() in bundled_names() else exercise))
    return names


def _difference(
    key: Key,
    names: list[tuple[str, Exercise | None]],
    seed: int | None,
    lang: str | None,
    level: str | None,
    divisor: str | None,
) -> str | None:
    held = [problem.exercise for problem in key.sheets[0].problems] if key.sheets else None
    if held is None:
        return None
    if held != [name for name, _ in names]:
        return f"its exercises are {', '.join(held)}"
    if seed is not None and key.seed not in (None, seed):
        return f"its seed is {key.seed}"
    if lang not in (None, key.lang):
        return f"its language is {key.lang}"
    for name, exercise in names:
        stored = key.exercises.get(name)
        if stored and (exercise or stored.adjusted(level, divisor)) != stored:
            return f"its {name} has other settings"
    return None
