"""The student's work so far on one problem, in the versions that an answer is held against."""

from dataclasses import dataclass

import numpy as np

from pcaquiz.marking.verdict import Verdict
from pcaquiz.parts import Part
from pcaquiz.pca.lazy import lazy
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import Array
from pcaquiz.quiz.exercise import Rules


@dataclass(frozen=True)
class Work:
    rules: Rules
    # The true work, in the signs and basis that the student has chosen.
    truth: Numeric
    earlier: tuple[Verdict, ...] = ()

    def facing(self, part: Part, values: Array) -> "Work":
        """The work as it bears on this answer, which may itself choose the basis."""
        truth, repeated = self.truth, self.truth.spectrum.repeated
        if part.is_basis:
            return Work(self.rules, truth.guided_by(values), self.earlier)
        if repeated and (implied := part.implied_basis(truth, np.nan_to_num(values))) is not None:
            guide = np.full(implied.shape, np.nan) if truth.guide is None else truth.guide.copy()
            if np.isnan(guide[:, repeated]).any(axis=0).all():
                guide[:, repeated] = truth.spectrum.bases(implied)[0][:, repeated]
                return Work(self.rules, truth.guided_by(guide), self.earlier)
        return self

    def after(self, verdict: Verdict) -> "Work":
        truth = self.truth
        if verdict.part.is_basis:
            # Each column's sign comes from P, or from the eigenvectors where P is blank.
            before = np.nan if truth.guide is None else truth.guide
            truth = truth.guided_by(np.where(verdict.test.answered, verdict.test.values, before))
        return Work(self.rules, truth, (*self.earlier, verdict))

    def verdict_on(self, name: str | None) -> Verdict | None:
        return next((verdict for verdict in self.earlier if verdict.part.name == name), None)

    @lazy
    def rounded(self) -> Numeric:
        """The work from the student's right answers, as they rounded them."""
        return self.truth.knowing(
            **{v.part.name: v.kept(v.test.entries(v.right)) for v in self.earlier if v.right.any()}
        )

    @lazy
    def own(self) -> list[Numeric]:
        """After an earlier mistake, the work from all their answers."""
        if not self.rules.follow_through or all(verdict.status == "correct" for verdict in self.earlier):
            return []
        known = {}
        for v in self.earlier:
            trivial = v.part.trivial(v.test.values, v.test.tolerance)
            usable = v.test.entries(v.right | v.followed) | v.test.entries(v.test.answered) & ~trivial
            if usable.any():
                known[v.part.name] = v.kept(usable)
        own = self.truth.knowing(**known)
        took_other_matrix = any(code == "wrong_matrix" for v in self.earlier for code, _ in v.mistakes)
        return [own, own.other_matrix()] if took_other_matrix else [own]


def candidates(part: Part, work: Numeric) -> Array:
    """The values that are right according to this work, by any route."""
    return part.flips(np.concatenate([part.stacked(value) for value in (part.formula(work), *part.routes(work))]))
