"""A verdict in words, with the student's own numbers."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

import numpy as np

from pcaquiz.files import one_line
from pcaquiz.marking.marker import Verdict
from pcaquiz.parts import components, standard_value
from pcaquiz.pca.spectrum import Array, lengths, unit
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


def feedback(verdict: Verdict, words: Words) -> str:
    if verdict.status in ("correct", "blank"):
        return ""
    with np.errstate(all="ignore"):
        text = words("language.space").join(dict.fromkeys(_sentences(verdict, words)))
    # A standardized sheet calls its matrix R.
    return text.replace("Σ", "R") if verdict.truth.standardize else text


def _sentences(verdict: Verdict, words: Words) -> Iterator[str]:
    for text, fault in verdict.answer.faults[:3]:
        yield words("feedback.unreadable", text=one_line(text[:60]), cause=fault.say(words))
    wrong = verdict.answered & ~verdict.right & ~verdict.followed & ~verdict.copied
    for code, at in verdict.mistakes:
        wrong = wrong & ~at
        yield _about(verdict, at, words, words.either(f"mistake.{code}", verdict.part.name))
    if wrong.any():
        yield _about(verdict, wrong, words, "feedback.wrong")
        key, numbers = _failed_check(verdict, int(wrong.argmax()))
        if key:
            yield words(f"check.{key}", **{name: show(value) for name, value in numbers.items()})
        yield words(f"how.{verdict.part.name}")
    for key, at in (("copied", verdict.copied), ("followed", verdict.followed)):
        if at.any():
            yield _about(verdict, at, words, f"feedback.{key}")
    if not verdict.answered.all() and not verdict.answer.faults:
        yield _about(verdict, ~verdict.answered, words, "feedback.incomplete")


def _about(verdict: Verdict, at: Array, words: Words, key: str) -> str:
    """A message about the components `at`. Only the facts that it mentions are worked out."""
    truth, among_all = verdict.truth, all(at.tolist())
    groups = list(components(verdict.part.split, verdict.answer.values.shape)[at][:6])
    yours = [_entries(verdict, group) for group in groups]
    matrices = ["feedback.covariance", "feedback.correlation"]
    facts: dict[str, Callable[[], object]] = {
        "which": lambda: words.join(list(dict.fromkeys(_place(verdict, group, words, among_all) for group in groups))),
        "yours": lambda: words("language.comma").join(map(show, yours)),
        "length": lambda: words.join(list(dict.fromkeys(show(np.vdot(x, x) ** 0.5) for x in yours))),
        "mean": lambda: show(truth.mean),
        "n": lambda: len(truth.given.data),
        "m": lambda: truth.given.m,
        "matrix": lambda: words(matrices[truth.standardize]),
        "other": lambda: words(matrices[not truth.standardize]),
    }
    return words(key, **{name: fact() for name, fact in facts.items() if f"%({name})" in words.messages[key]})


def _entries(verdict: Verdict, group: Array) -> Any:
    entries = verdict.answer.values.ravel()[group]
    if verdict.part.split in ("column", "row"):
        return entries
    return entries[1] if verdict.part.split in ("off-diagonal", "coefficient") else entries[0]


def _place(verdict: Verdict, group: Array, words: Words, among_all: bool) -> str:
    part, shape = verdict.part, verdict.answer.values.shape
    if not shape:
        return words("place.answer")
    cells = group.nonzero()[0].tolist()
    gaps = [cell for cell in cells if math.isnan(verdict.answer.values.flat[cell])]
    cell = gaps[0] if gaps else cells[part.split in ("off-diagonal", "coefficient")]
    row, column = divmod(cell, shape[1]) if len(shape) == 2 else (cell, cell)
    kind = "vector" if part.name == "eigenvectors" else part.split if part.split in ("column", "row") else None
    key = f"place.{kind or ('value', 'entry')[len(shape) - 1]}"
    return words(key + "-all" * among_all, row=row + 1, column=column + 1)


def _failed_check(verdict: Verdict, k: int) -> tuple[str, dict[str, Any]]:
    """A check that component k of the answer fails, which the student could have made on their own numbers."""
    name, values, own = verdict.part.name, verdict.answer.values, verdict.own
    sigma, roots = own.sigma, own.spectrum.values

    def differ(left: Any, right: Any) -> bool:
        return bool((abs(left - right) > 0.02 * np.max(abs(right))).any())

    if _is_only_coarse(verdict):
        return "rounding", {}
    if name == "eigenvalues":
        nearest = abs(roots - values[k]).argmin()
        if not differ(values[k], roots[nearest]) and differ(values[k], roots[k]):
            return "place", {"value": values[k], "place": nearest + 1}
        if differ(values.sum(), sigma.trace()):
            return "trace", {"sum": values.sum(), "trace": sigma.trace()}
        return "root", {"value": values[k], "det": np.linalg.det(sigma - values[k] * np.eye(len(sigma)))}
    if verdict.part.is_basis:
        v, value = values[:, k], roots[np.argsort(np.argsort(-own.eigenvalues, kind="stable"))[k]]
        if abs(v @ v - 1) > 0.03 and not differ(unit(values)[:, k] @ sigma, value * unit(values)[:, k]):
            return "length", {"length": lengths(values)[k]}
        for i, j in combinations(range(len(values)), 2):
            is_skewed = k in (i, j) and abs(values[:, i] @ values[:, j]) > 0.03
            if is_skewed and (name == "P" or not differ(sigma @ v, value * v)):
                return "orthogonal", {"i": i + 1, "j": j + 1, "product": values[:, i] @ values[:, j]}
        return "eigenvector", {"left": sigma @ v, "right": value * v, "value": value}
    if name == "scores" and not differ(own.P.mT @ own.P, np.eye(len(sigma))):
        for row, (z, x) in enumerate(zip(values, own.centred, strict=True), 1):
            if differ(z @ z, x @ x):
                return "distance", {"row": row, "yours": z @ z, "wanted": x @ x}
    if name == "loadings" and differ(squares := values[:, k] @ values[:, k], own.eigenvalues[k]):
        return "squares", {"sum": squares, "value": own.eigenvalues[k]}
    if name == "explained" and differ(values.sum(), 1):
        return "shares", {"sum": values.sum()}
    if verdict.part.split in ("pair", "off-diagonal") and differ(values, values.T):
        return "symmetric", {}
    return "", {}


def _is_only_coarse(verdict: Verdict) -> bool:
    """Whether the answer is the true one rounded to one decimal."""
    true = standard_value(verdict.part, verdict.truth)
    values = verdict.answer.values
    return bool((abs(abs(values) - abs(true).round(1)) < 1e-9).all() and (abs(abs(values) - abs(true)) > 0.01).any())
