"""Whether a given can support the parts asked of it, and whether it would show the known mistakes."""

from collections.abc import Collection

import numpy as np

from pcaquiz.errors import QuizError, unknown
from pcaquiz.parts import PARTS, Part, in_working_order, standard_value
from pcaquiz.parts.mistakes import MISTAKES
from pcaquiz.parts.tolerance import Tolerances, tolerance_of, within
from pcaquiz.pca.given import MAX_MAGNITUDE, Given
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import Array

_MOST_DECIMALS = 15


def check_asked(given: Given, names: Collection[str]) -> None:
    """The quick checks, which need no solving."""
    for name in names:
        if name not in PARTS:
            raise unknown("part", name, PARTS)
        needs = PARTS[name].needs
        if needs and not getattr(given, needs):
            field = "observations" if needs == "points" else needs
            raise QuizError(f"the part '{name}' needs '{field}' in [given]; add it, or drop the part")
    if "angle" in names and given.size != 2:
        raise QuizError("the part 'angle' needs two variables; drop it")


@np.errstate(all="ignore")
def check_solvable(given: Given, names: Collection[str]) -> None:
    work = Numeric.of(given)
    for name in names:
        value = standard_value(PARTS[name], work)
        if name == "standardized_scores" and not work.eigenvalues.all():
            raise QuizError("the part 'standardized_scores' divides by an eigenvalue that is zero; drop it")
        if "correlation" in name and not work.deviations.all():
            raise QuizError(f"the part '{name}' divides by a variance that is zero; drop it")
        if not (abs(value) <= MAX_MAGNITUDE).all():
            raise QuizError(f"the part '{name}' is beyond the limit of 1e100 in magnitude; use larger units")
    # Then the answer depends on a choice of basis that only the student's vectors can tell.
    cuts = {"angle": 1, "reconstruction": given.components, "reconstruction_error": given.components}
    for name, k in cuts.items():
        if name in names and {k - 1, k} <= set(work.spectrum.repeated) and not {"P", "eigenvectors"} & set(names):
            raise QuizError(f"with a repeated eigenvalue, '{name}' depends on the basis; ask for 'P' too")
    if Tolerances(work, names).decimals > _MOST_DECIMALS:
        raise QuizError(f"the answers would need more than {_MOST_DECIMALS} decimals; use smaller units")


def unfair_parts(givens: list[Given], names: Collection[str], tolerance: float) -> list[Part | None]:
    """For each given, a part on which a known mistake gives the right answer, or which needs extra decimals."""
    works = [Numeric.of(given) for given in givens]
    turned = [_transposable(work) for work in works]
    found: list[Part | None] = [None] * len(givens)
    # P and the eigenvectors hold the same numbers, so one check serves both.
    for part in in_working_order(set(names) - {"P"} if "eigenvectors" in names else names):
        # Step by step over all the givens, which keeps each step in the processor's cache.
        left = [at for at, unfair in enumerate(found) if unfair is None]
        limits = [tolerance_of(part, works[at], tolerance) for at in left]
        gaps = [_gaps(part, turned[at]) for at in left]
        for at, (allowed, tightening), gap in zip(left, limits, gaps, strict=True):
            if tightening < 1 or (gap and within(part, np.concatenate(gap), allowed.ravel()).all(axis=1).any()):
                found[at] = part
    return found


def _transposable(work: Numeric) -> Numeric:
    """Every 2×2 problem has signs that make P symmetric. A student who picks those cannot transpose it."""
    bases = work.spectrum.signed
    return work.knowing(P=bases[bases[:, 0, 1] * bases[:, 1, 0] < 0]) if work.given.size == 2 else work


def _gaps(part: Part, work: Numeric) -> list[Array]:
    """For each known mistake, a row of its entries' errors under each choice of signs."""
    if part.is_basis:
        # The other mistakes change a column's length, place or direction on any matrix.
        wrong = [np.concatenate([work.P.mT, work.opposite.spectrum.vectors[None]])[:, None]]
        right = work.spectrum.signed
    else:
        wrong = [value for mistake in MISTAKES[part.name] if (value := mistake.formula(work)) is not None]
        right = getattr(work, part.name)
    size = standard_value(part, work).size
    return [(value - right).reshape(-1, size) for value in wrong]
