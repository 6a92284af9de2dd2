"""Whether a given can support the parts asked of it, and whether it would show the known mistakes."""

from collections.abc import Collection

import numpy as np

from pcaquiz.errors import QuizError, unknown
from pcaquiz.pca.given import MAX_MAGNITUDE, Given
from pcaquiz.pca.mistakes import MISTAKES
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.parts import PARTS, Part, in_working_order, standard_value
from pcaquiz.pca.tolerance import Tolerances, tolerance_of, within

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


def unfair_part(given: Given, names: Collection[str], tolerance: float) -> Part | None:
    """A part on which a known mistake gives the whole right answer, or which needs more decimals than usual."""
    work = turned = Numeric.of(given)
    bases = work.spectrum.signed
    # Every 2×2 problem has signs that make P symmetric. A student who picks those cannot transpose it.
    if given.size == 2:
        turned = work.knowing(P=bases[bases[:, 0, 1] * bases[:, 1, 0] < 0])
    for part in in_working_order(names):
        allowed, tightening = tolerance_of(part, work, tolerance)
        if part.is_basis:
            # The other mistakes change a column's length, place or direction on any matrix.
            wrong = [np.concatenate([turned.P.mT, turned.opposite.spectrum.vectors[None]])[:, None]]
        else:
            wrong = [value for mistake in MISTAKES[part.name] if (value := mistake.formula(turned)) is not None]
        right = bases if part.is_basis else getattr(turned, part.name)
        matches = [within(part, value, right, allowed).reshape(-1, allowed.size) for value in wrong]
        if tightening < 1 or (matches and np.concatenate(matches).all(axis=1).any()):
            return part
    return None
