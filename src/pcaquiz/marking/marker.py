"""Marking one problem, part by part, in the order of the work.

Each answer is held against three versions of the work: the true one (in the student's signs and
basis), the one from their right but rounded answers, and the one from all their answers.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pcaquiz.marking import guards
from pcaquiz.marking.answer import Answer, read_answer
from pcaquiz.pca.mistakes import MISTAKES, SHARES, Mistake
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.parts import Part, components, in_working_order, standard_value
from pcaquiz.pca.spectrum import SIGNS, Array
from pcaquiz.pca.tolerance import DEFAULT_TOLERANCE, Tolerances, within
from pcaquiz.quiz.exercise import Rules
from pcaquiz.quiz.key import Problem


@dataclass
class Verdict:
    """What was found in one part. The arrays have an entry for each component."""

    part: Part
    answer: Answer
    answered: Array
    right: Array
    followed: Array
    copied: Array
    credit: Array
    # The true work, and the student's own, as they stood when this part was reached.
    truth: Numeric
    own: Numeric
    mistakes: list[tuple[str, Array]] = field(default_factory=list)

    @property
    def status(self) -> str:
        if self.answer.faults:
            return "unreadable"
        if self.right.all():
            return "correct"
        if (self.right | self.followed).all():
            return "follow_through"
        if np.isnan(self.answer.values).all():
            return "blank"
        return "partial" if self.credit.any() else "wrong"


class Marker:
    def __init__(self, problem: Problem, rules: Rules) -> None:
        self.problem, self.rules = problem, rules
        self.truth = Numeric.of(problem.given)
        self.tolerances = Tolerances(self.truth, problem.parts, rules.tolerance)
        self.rounded: dict[str, Array] = {}
        self.typed: dict[str, Array] = {}
        self.guide: Array | None = None
        self.took_other_matrix = False
        self.verdicts: dict[str, Verdict] = {}

    @np.errstate(all="ignore")
    def mark(self, answers: Mapping[str, Any], decimal_commas: Callable[[], bool]) -> dict[str, Verdict]:
        for part in in_working_order(self.problem.parts):
            answer = read_answer(answers.get(part.name), part, part.shape(self.problem.given), decimal_commas)
            if part.is_share:
                answer.values = _as_shares(answer.values, standard_value(part, self.truth))
            self.verdicts[part.name] = verdict = self._judge(part, answer)
            self._remember(verdict)
        return self.verdicts

    def _judge(self, part: Part, answer: Answer) -> Verdict:
        values = answer.values
        test = _Test(part, values, self.tolerances.of[part.name])
        truth, rounded, *own = self._works(part, values)
        right = test.best(test.candidates(truth))
        none = np.zeros_like(right)
        answered = test.passes(~np.isnan(values))[0]
        verdict = Verdict(part, answer, answered, right, none, none, right * 1.0, truth, (own or [truth])[0])
        if right.all() or not answered.any():
            return verdict
        expected = np.concatenate([test.candidates(truth), test.candidates(rounded, part.routes)])
        verdict.right = test.best(expected)
        for work in own:
            following = test.candidates(work, part.routes)
            # Unless the earlier mistakes reach this part, a second try would only mix two choices of signs.
            if not np.array_equal(following, expected[-len(following) :], equal_nan=True):
                verdict.followed = verdict.followed | test.best(following, scaled=True) & ~verdict.right
        if source := self.verdicts.get(part.copies or ""):
            repeats = guards.copied_columns(values, source.answer.values)
            verdict.copied = verdict.followed & repeats & (source.credit == 0)
            verdict.followed = verdict.followed & ~verdict.copied
        verdict.credit = (verdict.right | verdict.followed) * 1.0
        self._diagnose(verdict, test, [truth, rounded, *own])
        if not verdict.right.all():
            void = np.full_like(right, guards.is_filler(values))
            if part.is_basis:
                void |= guards.repeated_columns(values, verdict.credit)
            verdict.mistakes = [(c, at) for c, at in verdict.mistakes if not (void[at].all() and SHARES[c])]
            verdict.right, verdict.followed = verdict.right & ~void, verdict.followed & ~void
            verdict.credit[void] = 0
        return verdict

    def _works(self, part: Part, values: Array) -> list[Numeric]:
        """The true work, the rounded work and, after an earlier mistake, the student's own."""
        guide = values if part.is_basis else self.guide
        if part.implies and (repeated := self.truth.spectrum.repeated):
            chosen = np.full(self.truth.sigma.shape, np.nan) if guide is None else guide
            if np.isnan(chosen[:, repeated]).any(axis=0).all():
                return self._in_implied_basis(part.implies(self.truth, np.nan_to_num(values)), chosen)
        return self._guided(guide)

    def _guided(self, guide: Array | None) -> list[Numeric]:
        given, standardize = self.truth.given, self.truth.standardize
        works = [Numeric(given, standardize, known, guide) for known in ({}, dict(self.rounded))]
        if self.rules.follow_through and not all(verdict.right.all() for verdict in self.verdicts.values()):
            works.append(Numeric(given, standardize, dict(self.typed), guide))
            if self.took_other_matrix:
                works.append(works[-1].other_matrix())
        return works

    def _in_implied_basis(self, implied: Array, chosen: Array) -> list[Numeric]:
        repeated = self.truth.spectrum.repeated
        guide = chosen.copy()
        guide[:, repeated] = self.truth.spectrum.bases(implied)[0][:, repeated]
        return self._guided(guide)

    def _diagnose(self, verdict: Verdict, test: "_Test", works: list[Numeric]) -> None:
        open_ = verdict.answered & (verdict.credit == 0) & ~verdict.copied
        if not open_.any():
            return
        found = [(mistake, matches) for mistake in MISTAKES[verdict.part.name] if (matches := test.of(mistake, works))]
        while open_.any():
            options = [(m.code, _explained(m, np.concatenate(matches), open_, verdict)) for m, matches in found]
            code, explained = max(options, key=lambda option: option[1].sum(), default=("", ~open_ & open_))
            if not explained.any():
                return
            verdict.mistakes.append((code, explained))
            verdict.credit[explained] = self.rules.shares.get(code, SHARES[code])
            self.took_other_matrix |= code == "wrong_matrix"
            open_ = open_ & ~explained

    def _remember(self, verdict: Verdict) -> None:
        part, values = verdict.part, verdict.answer.values
        if part.is_basis:
            chosen = np.where(verdict.answered, values, np.nan)
            self.guide = chosen if self.guide is None else np.where(verdict.answered, values, self.guide)
        if verdict.right.all():
            self.rounded[part.name] = self.typed[part.name] = values
        elif verdict.answered.any():
            member = components(part.split, values.shape)
            right, followed, answered = (
                (x @ member).reshape(values.shape) for x in (verdict.right, verdict.followed, verdict.answered)
            )
            usable = right | followed | answered & ~guards.trivial(part, values, self.tolerances.of[part.name])
            for known, kept in ((self.rounded, right), (self.typed, usable)):
                if kept.any():
                    known[part.name] = np.where(kept, values, np.nan)


class _Test:
    """Holds one answer against stacks of values, component by component."""

    def __init__(self, part: Part, values: Array, tolerance: Array) -> None:
        self.part, self.values, self.tolerance = part, values, tolerance
        self.member = components(part.split, values.shape).T
        self.scale = 0.0

    def candidates(self, work: Numeric, routes: Iterable[Callable[[Numeric], Any]] = ()) -> Array:
        stacks = [self.stacked(getattr(work, self.part.name))] + [self.stacked(route(work)) for route in routes]
        stack = np.concatenate(stacks) if routes else stacks[0]
        self.scale = self.scale or float(abs(stack[0]).max())
        return stack

    def stacked(self, value: Any) -> Array:
        stack = np.reshape(value, (-1, *self.values.shape))
        if self.part.is_basis:
            return (stack[:, None] * SIGNS[len(self.values)]).reshape(-1, *self.values.shape)
        return np.concatenate([stack, -stack]) if self.part.name == "characteristic" else stack

    def passes(self, entries: Array) -> Array:
        """From a verdict for each entry to one for each component."""
        return ~(~np.reshape(entries, (-1, len(self.member))) @ self.member)

    def matches(self, stack: Array, scaled: bool) -> Array:
        tolerance = self.tolerance
        if scaled and self.part.name != "angle" and not self.part.is_basis:
            # Rounding errors grow with the numbers, which a mistake makes larger or smaller.
            sizes = abs(stack).reshape(len(stack), -1).max(axis=1) / (self.scale or np.inf)
            scaled_tolerance = tolerance * sizes.reshape(-1, *[1] * self.values.ndim)
            tolerance = np.fmax(scaled_tolerance, np.minimum(tolerance, 2 * DEFAULT_TOLERANCE))
        return self.passes(within(self.part, self.values, stack, tolerance) & np.isfinite(stack))

    def best(self, stack: Array, scaled: bool = False) -> Array:
        matches = self.matches(stack, scaled)
        return matches[matches.sum(axis=1).argmax()]

    def of(self, mistake: Mistake, works: list[Numeric]) -> list[Array]:
        """For each value that the mistake could give, the components that match it. Empty if none does."""
        values = [np.reshape(v, (-1, *self.values.shape)) for w in works if (v := mistake.formula(w)) is not None]
        if not values or not (stack := np.concatenate(values)).size:
            return []
        matches = self.matches(np.concatenate([stack, -stack]) if self.part.split == "coefficient" else stack, True)
        return [matches] if matches.any() else []


def _explained(mistake: Mistake, matches: Array, open_: Array, verdict: Verdict) -> Array:
    """The open components that the mistake accounts for, where the evidence is enough."""
    counts = (matches & open_).sum(axis=1)
    enough = (counts >= (1 if mistake.local else 2)) | (matches | verdict.followed).all(axis=1)
    row = (counts * enough).argmax()
    return matches[row] & open_ & enough[row]


def _as_shares(values: Array, truth: Array) -> Array:
    """Shares that were typed as percentages without the sign. Beside those, 0.5 may be either."""
    if not (abs(values) > 1.5).any():
        return values
    return np.where((abs(values) <= 1) & (abs(values - truth) < abs(values / 100 - truth)), values, values / 100)
