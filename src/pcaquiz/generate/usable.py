"""How many of a pool's matrices give a fair problem.

Counting takes too long for `list`, so the bundled exercises' counts are stored, and a test counts them again.
To store them anew: python -m pcaquiz.generate.usable
"""

import tomllib
from random import Random
from typing import get_args

from pcaquiz.generate.matrices import pool
from pcaquiz.generate.problems import fair_problem
from pcaquiz.quiz.exercise import BUNDLED, Exercise, Level, bundled_names, load_exercise

_STORED = BUNDLED / "_usable.toml"
# With this many found, the estimate's standard error is at most 1/√400, or 5%.
_ENOUGH = 400


def count_usable(exercise: Exercise) -> str:
    """The count where it is small. Otherwise an estimate from a random sample, to two figures and marked with ~."""
    assert exercise.generate
    matrices, random, found = pool(exercise.generate), Random(0), 0
    for tried, at in enumerate(random.sample(range(len(matrices)), len(matrices)), 1):
        found += fair_problem(matrices[at], exercise, exercise.generate, random) is not None
        if found == _ENOUGH:
            return f"~{float(f'{found / tried * len(matrices):.2g}'):,.0f}"
    return str(found)


def counts_of(name: str) -> list[str]:
    """For each level."""
    return [count_usable(load_exercise(name).adjusted(level, None)) for level in get_args(Level)]


def stored_counts() -> dict[str, list[str]]:
    return tomllib.loads(_STORED.read_text("utf-8"))


if __name__ == "__main__":
    lines = [f"{name} = {counts_of(name)}\n" for name in bundled_names()]
    _STORED.write_text("".join(["# Written by: python -m pcaquiz.generate.usable\n", *lines]), "utf-8")
