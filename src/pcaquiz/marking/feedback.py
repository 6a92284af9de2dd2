"""A verdict in words, with the student's own numbers."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pcaquiz.files import one_line
from pcaquiz.marking.verdict import Verdict
from pcaquiz.marking.work import Work
from pcaquiz.parts.base import Check, components
from pcaquiz.pca.spectrum import Mask
from pcaquiz.words import Words


def show(value: Any) -> str:
    """Numbers as a student would write them."""
    if not isinstance(value, np.ndarray) or not value.ndim:
        x = float(value)
        text = f"{x:.3g}" if 1e-9 < abs(x) < 0.01 or abs(x) > 1e12 else f"{x:.3f}".rstrip("0").rstrip(".")
        return {"nan": "?", "-0": "0"}.get(text, text)
    if len(value) > 6:
        return f"{show(value[:6])[:-1]}, …)"
    return f"({', '.join(map(show, value.tolist()))})"


def feedback(verdict: Verdict, work: Work, words: Words) -> str:
    if verdict.status in ("correct", "blank"):
        return ""
    with np.errstate(all="ignore"):
        return words("language.space").join(dict.fromkeys(_sentences(verdict, work, words)))


def _sentences(verdict: Verdict, work: Work, words: Words) -> Iterator[str]:
    for text, fault in verdict.answer.faults[:3]:
        yield words("feedback.unreadable", text=one_line(text[:60]), cause=fault.say(words))
    wrong = verdict.test.answered & ~verdict.right & ~verdict.followed & ~verdict.copied
    for code, at in verdict.mistakes:
        wrong = wrong & ~at
        yield _about(verdict, work, at, words, words.either(f"mistake.{code}", verdict.part.name))
    if wrong.any():
        yield _about(verdict, work, wrong, words, "feedback.wrong")
        own = (work.own or [work.truth])[0]
        check = (
            Check("rounding", {})
            if _is_only_coarse(work, verdict)
            else verdict.part.failed_check(verdict.test.values, int(wrong.argmax()), own)
        )
        if check:
            yield words(f"check.{check.key}", S="Σ", **{name: show(value) for name, value in check.numbers.items()})
        yield words(f"how.{verdict.part.name}", S="Σ")
    for key, at in (("copied", verdict.copied), ("followed", verdict.followed)):
        if at.any():
            yield _about(verdict, work, at, words, f"feedback.{key}")
    if not verdict.test.answered.all() and not verdict.answer.faults:
        yield _about(verdict, work, ~verdict.test.answered, words, "feedback.incomplete")


def _about(verdict: Verdict, work: Work, at: Mask, words: Words, key: str) -> str:
    """A message about the components `at`. Only the facts that it mentions are worked out."""
    truth, among_all = work.truth, all(at.tolist())
    groups = list(components(verdict.test.split, verdict.test.values.shape)[at][:6])
    yours = [_entries(verdict, group) for group in groups]
    matrices = ["feedback.covariance", "feedback.correlation"]
    facts: dict[str, Callable[[], object]] = {
        "which": lambda: words.join(list(dict.fromkeys(_place(verdict, group, words, among_all) for group in groups))),
        "yours": lambda: words("language.comma").join(map(show, yours)),
        "length": lambda: words.join(list(dict.fromkeys(show(np.vdot(x, x) ** 0.5) for x in yours))),
        "S": lambda: "Σ",
        "mean": lambda: show(truth.mean),
        "n": lambda: len(truth.given.data),
        "m": lambda: truth.given.m,
        "matrix": lambda: words(matrices[truth.standardize]),
        "other": lambda: words(matrices[not truth.standardize]),
    }
    return words(key, **{name: fact() for name, fact in facts.items() if f"%({name})" in words.messages[key]})


def _entries(verdict: Verdict, group: Mask) -> Any:
    entries = verdict.test.values.ravel()[group]
    if verdict.test.split in ("column", "row"):
        return entries
    return entries[1] if verdict.test.split in ("off-diagonal", "coefficient") else entries[0]


def _place(verdict: Verdict, group: Mask, words: Words, among_all: bool) -> str:
    part, shape = verdict.part, verdict.test.values.shape
    if not shape:
        return words("place.answer")
    cells = group.nonzero()[0].tolist()
    gaps = [cell for cell in cells if math.isnan(verdict.test.values.flat[cell])]
    cell = gaps[0] if gaps else cells[verdict.test.split in ("off-diagonal", "coefficient")]
    row, column = divmod(cell, shape[1]) if len(shape) == 2 else (cell, cell)
    kind = "vector" if part.lists_vectors else verdict.test.split if verdict.test.split in ("column", "row") else None
    key = f"place.{kind or ('value', 'entry')[len(shape) - 1]}"
    return words(key + "-all" * among_all, row=row + 1, column=column + 1)


def _is_only_coarse(work: Work, verdict: Verdict) -> bool:
    """Whether the answer is the true one rounded to one decimal."""
    true = verdict.part.standard(work.truth)
    values = verdict.test.values
    return bool((abs(abs(values) - abs(true).round(1)) < 1e-9).all() and (abs(abs(values) - abs(true)) > 0.01).any())
