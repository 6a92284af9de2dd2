"""One part's answer, how it compares with other values, and what has been found about it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from pcaquiz.parts.base import Part, Split, components
from pcaquiz.pca.lazy import lazy
from pcaquiz.pca.numeric import DEFAULT_TOLERANCE
from pcaquiz.pca.spectrum import Array, Mask
from pcaquiz.reading.answer import Answer

Status = Literal["correct", "follow_through", "partial", "wrong", "blank", "unreadable"]


class Comparison:
    """An answer, to be held against stacks of values component by component."""

    def __init__(self, part: Part, split: Split, values: Array, tolerance: Array, true: Array) -> None:
        self.part, self.split, self.values, self.tolerance, self.true = part, split, values, tolerance, true
        self.member = components(split, values.shape)

    @lazy
    def answered(self) -> Mask:
        return self._components(~np.isnan(self.values)).ravel()

    def entries(self, at: Mask) -> Mask:
        """From a choice of components to the entries in them."""
        return (at @ self.member).reshape(self.values.shape)

    def near(self, stack: Array, scaled: bool = False) -> Mask:
        """For each value, the entries that match. `scaled` suits the tolerance to values far from the true one."""
        tolerance = self.tolerance
        if scaled:
            grown = tolerance * self.part.growth(stack, self.true)
            tolerance = np.maximum(grown, np.minimum(tolerance, 2 * DEFAULT_TOLERANCE))
        return self.part.gap(self.values, stack) <= tolerance

    def matches(self, stack: Array, scaled: bool = False) -> Mask:
        """For each value, the components that match."""
        return self._components(self.near(stack, scaled))

    def best(self, stack: Array, scaled: bool = False) -> Mask:
        """The components that match, in the value that matches most."""
        return np.array(max(self.matches(stack, scaled).tolist(), key=sum))

    def _components(self, entries: Mask) -> Mask:
        # A component passes when none of its entries fails.
        return ~(~entries.reshape(-1, self.values.size) @ self.member.T)


class Named(NamedTuple):
    """A known mistake, and the components that it accounts for."""

    code: str
    at: Mask


@dataclass(frozen=True)
class Verdict:
    """The masks and the credit have an entry for each component."""

    answer: Answer
    test: Comparison
    right: Mask
    followed: Mask
    copied: Mask
    credit: Array
    mistakes: tuple[Named, ...] = ()

    @property
    def part(self) -> Part:
        return self.test.part

    @property
    def share(self) -> float:
        return float(sum(self.credit.tolist())) / len(self.credit)

    @lazy
    def status(self) -> Status:
        if self.answer.faults:
            return "unreadable"
        if all(self.right.tolist()):
            return "correct"
        if (self.right | self.followed).all():
            return "follow_through"
        if np.isnan(self.test.values).all():
            return "blank"
        return "partial" if self.credit.any() else "wrong"

    def kept(self, entries: Mask) -> Array:
        """The answer, with gaps for all other entries."""
        return np.where(entries, self.test.values, np.nan)
