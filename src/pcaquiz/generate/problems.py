"""Dealing problems from a pool: no matrix twice while the pool lasts, and never a whole problem twice."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from random import Random
from typing import Any

import msgspec
import numpy as np

from pcaquiz.errors import QuizError
from pcaquiz.generate.data import deviations_for
from pcaquiz.generate.matrices import pool
from pcaquiz.parts import PARTS
from pcaquiz.parts.checks import unfair_parts
from pcaquiz.pca.given import Given
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import Array
from pcaquiz.quiz.exercise import Exercise, Recipe

_TRIES, _BATCH = 4, 20
# If this many matrices give no problem at all, the rest will not either.
_PATIENCE = 500
_MEANS = (10, 30)
_SMALL = (-2, -1, 1, 2, 3)


class Dealer:
    """Gives one exercise's problems, avoiding those that a quiz already holds."""

    def __init__(self, exercise: Exercise, recipe: Recipe, random: Random, held: Iterable[Given]) -> None:
        self.exercise, self.recipe, self.random = exercise, recipe, random
        self.needs = {PARTS[name].needs for name in exercise.parts}
        self.problems: set[bytes] = set()
        self.uses: Counter[bytes] = Counter()
        for given in held:
            self.problems.add(msgspec.json.encode(given))
            self.uses[np.rint(Numeric.of(given).covariance).astype(int).tobytes()] += 1
        self._dealt = self._deal()

    @property
    def repeats(self) -> bool:
        return max(self.uses.values(), default=0) > 1

    def __next__(self) -> Given:
        return next(self._dealt)

    def _deal(self) -> Iterator[Given]:
        matrices = self._shuffled()
        for round_ in count(1):
            due = [matrix for matrix in matrices if self.uses[matrix.tobytes()] < round_]
            for at, given in enumerate(self._fair_draws(due)):
                if given:
                    self.problems.add(msgspec.json.encode(given))
                    self.uses[due[at].tobytes()] += 1
                    yield given
                elif not self.problems and at >= _PATIENCE:
                    break
            if not (matrices := [matrix for matrix in matrices if self.uses[matrix.tobytes()] >= round_]):
                break
        if self.problems:
            raise QuizError(f"it has only {len(self.problems):,} different problems; widen its 'means'")
        raise QuizError("no clean problem fits its [generate] and [marking] tables; try another level or the defaults")

    def _shuffled(self) -> list[Array]:
        matrices = list(pool(self.recipe))
        self.random.shuffle(matrices)
        if self.recipe.source == "correlation":
            # Deal every correlation matrix once before any comes back on other scales.
            seen: Counter[bytes] = Counter()

            def turn(matrix: Array) -> int:
                deviations = np.sqrt(matrix.diagonal())
                seen[key := (matrix / np.outer(deviations, deviations)).round(6).tobytes()] += 1
                return seen[key]

            matrices.sort(key=turn)
        return matrices

    def _fair_draws(self, matrices: list[Array]) -> Iterator[Given | None]:
        """A fair new problem for each matrix that gives one. They are checked a few at a time, which is faster."""
        parts, tolerance = self.exercise.parts, self.exercise.marking.tolerance
        for start in range(0, len(matrices), _BATCH):
            batch = matrices[start : start + _BATCH]
            found: list[Given | None] = [None] * len(batch)
            trying = list(range(len(batch)))
            for _ in range(_TRIES):
                drawn = {at: given for at in trying if (given := self._draw(batch[at]))}
                trying = []
                for at, unfair in zip(drawn, unfair_parts(list(drawn.values()), parts, tolerance), strict=True):
                    if unfair is None and msgspec.json.encode(drawn[at]) not in self.problems:
                        found[at] = drawn[at]
                    # Other means or observations would not mend a fault of the matrix's own.
                    elif unfair is None or unfair.needs:
                        trying.append(at)
            yield from found

    def _draw(self, matrix: Array) -> Given | None:
        recipe, random, d = self.recipe, self.random, len(matrix)
        mean = [_nonzero(random, low, high) for low, high in recipe.means or self._default_means(matrix)]
        fields: dict[str, Any] = {
            "components": recipe.components,
            "standardize": recipe.source == "correlation",
        }
        if recipe.source == "data":
            table = deviations_for(matrix, recipe.divisor, random)
            if table is None:
                return None
            fields |= {"data": (table + mean).tolist(), "divisor": recipe.divisor}
            points = fields["data"][: recipe.observations]
        else:
            fields |= {"covariance": matrix.tolist(), "mean": mean}
            points = [[x + y for x, y in zip(mean, row, strict=True)] for row in self._offsets(matrix)]
        if "points" in self.needs:
            fields["observations"] = points
        for name in ("z", "u"):
            if name in self.needs:
                fields[name] = random.sample(_SMALL, d)
        if "direction" in self.needs:
            fields["direction"] = self._direction(matrix)
        return Given(**fields)

    def _default_means(self, matrix: Array) -> list[tuple[int, int]]:
        floor = max(_MEANS[0], 3 * math.isqrt(matrix.max()))
        return [(floor, floor + _MEANS[1] - _MEANS[0])] * len(matrix)

    def _offsets(self, matrix: Array) -> list[list[int]]:
        """Distinct observations about the mean, within two standard deviations."""
        choices = []
        for variance in matrix.diagonal().tolist():
            s = math.isqrt(variance)
            if self.recipe.source == "correlation":
                choices.append([k * s // 2 for k in (-4, -3, -2, -1, 1, 2, 3, 4) if k * s % 2 == 0])
            else:
                reach = min(2 * s, 6)
                choices.append([k for k in range(-reach, reach + 1) if k])
        drawn: dict[tuple[int, ...], None] = {}
        while len(drawn) < 3 * self.recipe.observations:
            drawn[tuple(map(self.random.choice, choices))] = None
        # Of those drawn, the least unusual for this covariance matrix.
        offsets = np.array(list(drawn))
        distances = (offsets @ np.linalg.inv(matrix) * offsets).sum(axis=1).round(9)
        return offsets[np.sort(distances.argsort(kind="stable")[: self.recipe.observations])].tolist()

    def _direction(self, matrix: Array) -> list[int]:
        """A short direction that is not a principal axis."""
        while True:
            v = np.array([self.random.choice((1, 2, 3)), *self.random.choices(_SMALL, k=len(matrix) - 1)])
            image = matrix @ v
            if math.gcd(*v.tolist()) == 1 and (image @ v) ** 2 != (image @ image) * (v @ v):
                return v.tolist()


def _nonzero(random: Random, low: int, high: int) -> int:
    while not (value := random.randint(low, high)):
        pass
    return value
