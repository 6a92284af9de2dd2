"""Holding one answer against stacks of values, component by component."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pcaquiz.parts import Formula, Part, components, standard_value
from pcaquiz.parts.mistakes import Mistake
from pcaquiz.parts.tolerance import DEFAULT_TOLERANCE, within
from pcaquiz.pca.lazy import lazy
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import SIGNS, Array


class Comparison:
    def __init__(self, part: Part, values: Array, tolerance: Array, truth: Numeric) -> None:
        self.part, self.values, self.tolerance, self.truth = part, values, tolerance, truth
        self.member, self.stacking = components(part.split, values.shape).T, (-1, *values.shape)

    def answered(self) -> Array:
        return self._passes(~np.isnan(self.values))[0]

    def candidates(self, work: Numeric, routes: Iterable[Formula] = ()) -> Array:
        """The values that are right according to this work, with every sign that is free."""
        stack = self._stacked([getattr(work, self.part.name)] + [route(work) for route in routes])
        if self.part.is_basis:
            return (stack[:, None] * SIGNS[len(self.values)]).reshape(self.stacking)
        return stack

    def is_among(self, stack: Array) -> bool:
        """Whether the whole answer matches one of the values. Most do, and this is quicker than `best`."""
        matches = within(self.part, self.values - stack, self.tolerance)
        return any(map(all, matches.reshape(len(stack), -1).tolist()))

    def best(self, stack: Array, scaled: bool = False) -> Array:
        """The components that match, in the value that matches most."""
        matches = self._matches(stack, scaled)
        return matches[0] if len(matches) == 1 else np.array(max(matches.tolist(), key=sum))

    def of(self, mistake: Mistake, works: list[Numeric]) -> Array | None:
        """For each value that the mistake could give, the components that match it. None if nothing does."""
        values = [value for work in works if (value := mistake.formula(work)) is not None and np.size(value)]
        matches = self._matches(self._stacked(values), scaled=True) if values else None
        return matches if matches is not None and matches.any() else None

    def _stacked(self, values: list[Any]) -> Array:
        stacks = [np.asarray(value).reshape(self.stacking) for value in values]
        if self.part.name == "characteristic":
            stacks += [-stack for stack in stacks]
        return np.concatenate(stacks) if len(stacks) > 1 else stacks[0]

    @lazy
    def _scale(self) -> float:
        return float(abs(standard_value(self.part, self.truth)).max()) or np.inf

    def _matches(self, stack: Array, scaled: bool) -> Array:
        tolerance = self.tolerance
        if scaled and self.part.name != "angle" and not self.part.is_basis:
            # Rounding errors grow with the numbers, which a mistake makes larger or smaller.
            sizes = np.where(np.isfinite(stack), abs(stack), 0).max(axis=tuple(range(1, stack.ndim)), keepdims=True)
            tolerance = np.maximum(tolerance * (sizes / self._scale), np.minimum(tolerance, 2 * DEFAULT_TOLERANCE))
        return self._passes(within(self.part, self.values - stack, tolerance))

    def _passes(self, entries: Array) -> Array:
        """From a verdict for each entry to one for each component."""
        return ~(~entries.reshape(-1, len(self.member)) @ self.member)
