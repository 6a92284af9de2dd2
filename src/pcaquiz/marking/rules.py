"""The rules of docs/marking.md, in its order. Each takes the verdict so far and gives the next."""

from dataclasses import replace

import numpy as np

from pcaquiz.marking.verdict import Named, Verdict
from pcaquiz.marking.work import Work, candidates
from pcaquiz.parts.base import Mistake, Part
from pcaquiz.parts.basis import parallel
from pcaquiz.parts.mistakes import SHARES
from pcaquiz.pca.spectrum import Array, Mask, lengths, unit


def true_values(part: Part, values: Array, work: Work) -> Array:
    return work.truth.spectrum.bases(values) if part.is_basis else part.stack(work.truth)


def tolerance(verdict: Verdict, work: Work) -> Verdict:
    stack = np.concatenate(
        [true_values(verdict.part, verdict.test.values, work), candidates(verdict.part, work.rounded)]
    )
    right = verdict.test.best(stack)
    return replace(verdict, right=right, credit=right * 1.0)


def follow_through(verdict: Verdict, work: Work) -> Verdict:
    followed, copied = verdict.followed, verdict.copied
    for own in work.own:
        following = candidates(verdict.part, own)
        if not np.array_equal(following, candidates(verdict.part, work.rounded), equal_nan=True):
            followed = followed | verdict.test.best(following, scaled=True) & ~verdict.right
    if work.own and (source := work.verdict_on(verdict.part.copies)):
        ours, theirs = lengths(verdict.test.values), lengths(np.atleast_2d(source.test.values))
        copied = followed & (abs(ours - theirs) <= 0.02 * np.maximum(theirs, 1)) & (source.credit == 0)
        followed = followed & ~copied
    return replace(verdict, followed=followed, copied=copied, credit=(verdict.right | followed) * 1.0)


def orthogonal(verdict: Verdict, work: Work) -> Verdict:
    values, spectrum = verdict.test.values, work.truth.spectrum
    if not (verdict.part.is_basis and spectrum.repeated):
        return verdict
    inside = (verdict.credit > 0) & (lengths(spectrum.vectors[:, spectrum.repeated].T @ unit(values)) > 0.9)
    skewed = np.triu((abs(values.T @ values) > 4 * verdict.test.tolerance) & inside & inside[:, None], 1).any(axis=0)
    source = work.verdict_on(verdict.part.copies)
    is_charged = work.rules.follow_through and source is not None and "not_orthogonal" in dict(source.mistakes)
    right, followed = verdict.right & ~skewed, np.where(skewed, is_charged, verdict.followed)
    return replace(verdict, right=right, followed=followed, credit=(right | followed) * 1.0)


def diagnoses(verdict: Verdict, work: Work) -> Verdict:
    part, test = verdict.part, verdict.test
    open_ = test.answered & (verdict.credit == 0) & ~verdict.copied
    if test.split != part.split or not open_.any():
        return verdict
    found = []
    for m in part.mistakes:
        values = [part.stacked(m.gives(w, part.stack)) for w in (work.truth, work.rounded, *work.own) if m.applies(w)]
        if values:
            found.append((m, test.matches(np.concatenate(values), scaled=True)))
    credit, named = verdict.credit.copy(), []
    while open_.any() and found:
        code, explained = max(((m.code, _explained(m, x, open_)) for m, x in found), key=lambda o: o[1].sum())
        if not explained.any():
            break
        named.append(Named(code, explained))
        credit[explained] = work.rules.shares.get(code, SHARES[code])
        open_ = open_ & ~explained
    return replace(verdict, credit=credit, mistakes=tuple(named))


def _explained(mistake: Mistake, matches: Mask, open_: Mask) -> Mask:
    counts = (matches & open_).sum(axis=1)
    enough = (counts >= (1 if mistake.local else 2)) | matches.all(axis=1)
    row = (counts * enough).argmax()
    return np.asarray(matches[row] & open_ & enough[row])


def no_work(verdict: Verdict, work: Work) -> Verdict:
    if verdict.right.all():
        return verdict
    values, credit = verdict.test.values, verdict.credit
    is_identity = values.ndim == 2 and np.array_equal(values, np.eye(len(values)))
    void = np.full(len(credit), is_identity or not (abs(values) > 0).any())
    if verdict.part.is_basis:
        void &= not (verdict.right | verdict.followed).all()
        rank = np.argsort(np.argsort(-credit, kind="stable"))
        void |= (parallel(values) & (rank[:, None] < rank) & (credit[:, None] > 0)).any(axis=0)
    mistakes = tuple(m for m in verdict.mistakes if not (void[m.at].all() and SHARES[m.code]))
    return replace(
        verdict,
        right=verdict.right & ~void,
        followed=verdict.followed & ~void,
        credit=credit * ~void,
        mistakes=mistakes,
    )


RULES = (tolerance, follow_through, orthogonal, diagnoses, no_work)
