"""What can be asked. Each part knows its shape, its value, its tolerance and the mistakes that are made in it."""

from collections.abc import Iterable, Sequence

from pcaquiz.parts import basis, loadings, meaning, moments, projection, scores, shares, spectrum
from pcaquiz.parts.base import Part, Shape

__all__ = ["PARTS", "Part", "Shape", "in_working_order", "needs_notation"]

# In the order of the work: each part uses only those before it.
_FAMILIES = (moments, spectrum, basis, scores, loadings, shares, projection, meaning)
_ORDER: list[Part] = [part for module in _FAMILIES for part in module.FAMILY]
PARTS = {part.name: part for part in _ORDER}


def in_working_order(names: Iterable[str]) -> list[Part]:
    asked = set(names)
    return [part for part in _ORDER if part.name in asked]


def needs_notation(names: Sequence[str]) -> bool:
    """Whether a question may speak of P or Λ before the sheet has asked for them."""
    first = next((at for at, name in enumerate(names) if PARTS[name].mentions_P), None)
    return first is not None and not {"eigenvalues", "P"} <= set(names[:first])
