"""Marking one problem, part by part, in the order of the work.

Each answer is held against three versions of the work: the true one (in the student's signs and
basis), the one from their right but rounded answers, and the one from all their answers.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from pcaquiz.marking import guards
from pcaquiz.marking.comparison import Comparison
from pcaquiz.parts import Part, components, in_working_order, standard_value
from pcaquiz.parts.mistakes import MISTAKES, SHARES, Mistake
from pcaquiz.parts.tolerance import Tolerances
from pcaquiz.pca.lazy import lazy
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import Array
from pcaquiz.quiz.exercise import Rules
from pcaquiz.quiz.key import Problem
from pcaquiz.reading.answer import Answer, read_answer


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
    def share(self) -> float:
        return sum(self.credit.tolist()) / len(self.credit)

    @lazy
    def status(self) -> str:
        if self.answer.faults:
            return "unreadable"
        if all(self.right.tolist()):
            return "correct"
        if (self.right | self.followed).all():
            return "follow_through"
        if np.isnan(self.answer.values).all():
            return "blank"
        return "partial" if self.credit.any() else "wrong"


class Marker:
    def __init__(self, problem: Problem, rules: Rules) -> None:
        self.problem, self.rules = problem, rules
        self.truth = self.guided = Numeric.of(problem.given)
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
            verdict = self._judge(part, answer)
            self.verdicts[part.name] = verdict = self._or_by_rows(verdict) if part.row_credit else verdict
            self._remember(verdict)
        return self.verdicts

    def _or_by_rows(self, columns: Verdict) -> Verdict:
        """A slip in one observation spoils every column. Right rows then earn, up to what one wrong column leaves."""
        most = (self.problem.given.size - 1) / self.problem.given.size
        if columns.share >= most:
            return columns
        rows = self._judge(replace(columns.part, split="row"), columns.answer, diagnose=False)
        if not columns.share < rows.share < 1:
            return columns
        rows.credit *= min(1, most / rows.share)
        return rows

    def _judge(self, part: Part, answer: Answer, diagnose: bool = True) -> Verdict:
        test = Comparison(part, answer.values, self.tolerances.of[part.name], self.truth)
        truth = self._guided_truth(part, answer.values)
        true_values = truth.spectrum.bases(answer.values) if part.is_basis else test.candidates(truth)
        every, none, full = _uniform(test.member.shape[1])
        if test.is_among(true_values):
            return Verdict(part, answer, every, every, none, none, full, truth, truth)
        right = test.best(true_values)
        rounded, *own = self._works_like(truth)
        verdict = Verdict(part, answer, test.answered(), right, none, none, right * 1.0, truth, (own or [truth])[0])
        if verdict.answered.any():
            as_rounded = test.candidates(rounded, part.routes)
            verdict.right = test.best(np.concatenate([true_values, as_rounded]))
            self._follow_through(verdict, test, own, as_rounded)
            if part.is_basis and truth.spectrum.repeated:
                self._require_orthogonal(verdict, test)
            if diagnose:
                self._diagnose(verdict, test, [truth, rounded, *own])
            _void_free_marks(verdict)
        return verdict

    def _guided_truth(self, part: Part, values: Array) -> Numeric:
        """The true work, in the signs and basis that the student has chosen."""
        guide = values if part.is_basis else self.guide
        if part.implies and (repeated := self.truth.spectrum.repeated):
            guide = np.full(self.truth.sigma.shape, np.nan) if guide is None else guide.copy()
            if np.isnan(guide[:, repeated]).any(axis=0).all():
                implied = part.implies(self.truth, np.nan_to_num(values))
                guide[:, repeated] = self.truth.spectrum.bases(implied)[0][:, repeated]
        if guide is not self.guided.guide:
            self.guided = Numeric(self.truth.given, self.truth.standardize, {}, guide)
        return self.guided

    def _works_like(self, truth: Numeric) -> list[Numeric]:
        """The rounded work and, after an earlier mistake, the student's own."""
        works = [truth.knowing(**self.rounded)]
        if self.rules.follow_through and any(verdict.status != "correct" for verdict in self.verdicts.values()):
            works.append(truth.knowing(**self.typed))
            if self.took_other_matrix:
                works.append(works[-1].other_matrix())
        return works

    def _follow_through(self, verdict: Verdict, test: Comparison, own: list[Numeric], as_rounded: Array) -> None:
        for work in own:
            following = test.candidates(work, verdict.part.routes)
            # Unless the earlier mistakes reach this part, a second try would only mix two choices of signs.
            if following.tobytes() != as_rounded.tobytes():
                verdict.followed = verdict.followed | test.best(following, scaled=True) & ~verdict.right
        if own and (source := self.verdicts.get(verdict.part.copies or "")):
            repeats = guards.copied_columns(verdict.answer.values, source.answer.values)
            verdict.copied = verdict.followed & repeats & (source.credit == 0)
            verdict.followed = verdict.followed & ~verdict.copied
        verdict.credit = (verdict.right | verdict.followed) * 1.0

    def _require_orthogonal(self, verdict: Verdict, test: Comparison) -> None:
        values, spectrum = verdict.answer.values, self.truth.spectrum
        skewed = guards.skewed_columns(values, verdict.credit > 0, spectrum, test.tolerance)
        source = self.verdicts.get(verdict.part.copies or "")
        is_charged = self.rules.follow_through and source is not None and "not_orthogonal" in dict(source.mistakes)
        verdict.right = verdict.right & ~skewed
        verdict.followed = np.where(skewed, is_charged, verdict.followed)
        verdict.credit = (verdict.right | verdict.followed) * 1.0

    def _diagnose(self, verdict: Verdict, test: Comparison, works: list[Numeric]) -> None:
        open_ = verdict.answered & (verdict.credit == 0) & ~verdict.copied
        if not open_.any():
            return
        found = []
        for mistake in MISTAKES[verdict.part.name]:
            if (matches := test.of(mistake, works)) is not None:
                found.append((mistake, matches))
                # No later mistake could explain more.
                if (_explained(mistake, matches, open_) == open_).all():
                    break
        while open_.any():
            options = [(m.code, _explained(m, matches, open_)) for m, matches in found]
            code, explained = max(options, key=lambda option: option[1].sum(), default=("", ~open_ & open_))
            if not explained.any():
                return
            verdict.mistakes.append((code, explained))
            verdict.credit[explained] = self.rules.shares.get(code, SHARES[code])
            self.took_other_matrix |= code == "wrong_matrix"
            open_ = open_ & ~explained

    def _remember(self, verdict: Verdict) -> None:
        part, values = verdict.part, verdict.answer.values
        is_correct = verdict.status == "correct"
        if part.is_basis:
            self.guide = (
                values
                if is_correct
                else np.where(verdict.answered, values, np.nan if self.guide is None else self.guide)
            )
        if is_correct:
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


@cache
def _uniform(count: int) -> tuple[Array, Array, Array]:
    """All the components, none of them, and full credit for each. Verdicts share them, so they are read-only."""
    return np.broadcast_to(True, count), np.broadcast_to(False, count), np.broadcast_to(1.0, count)


def _void_free_marks(verdict: Verdict) -> None:
    if verdict.right.all():
        return
    values = verdict.answer.values
    void = np.full(len(verdict.right), guards.is_filler(values))
    if verdict.part.is_basis:
        # The identity does follow from a diagonal Σ, with its eigenvalues in the diagonal's order.
        void &= not (verdict.right | verdict.followed).all()
        void |= guards.repeated_columns(values, verdict.credit)
    if void.any():
        verdict.mistakes = [(code, at) for code, at in verdict.mistakes if not (void[at].all() and SHARES[code])]
        verdict.right, verdict.followed = verdict.right & ~void, verdict.followed & ~void
        verdict.credit[void] = 0


def _explained(mistake: Mistake, matches: Array, open_: Array) -> Array:
    """The open components that the mistake accounts for, where the evidence is enough."""
    counts = (matches & open_).sum(axis=1)
    enough = (counts >= (1 if mistake.local else 2)) | matches.all(axis=1)
    row = (counts * enough).argmax()
    return matches[row] & open_ & enough[row]


def _as_shares(values: Array, truth: Array) -> Array:
    """Shares that were typed as percentages without the sign. Beside those, 0.5 may be either."""
    if not (abs(values) > 1.5).any():
        return values
    return np.where((abs(values) <= 1) & (abs(values - truth) < abs(values / 100 - truth)), values, values / 100)
