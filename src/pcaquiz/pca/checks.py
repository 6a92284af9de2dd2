"""Whether a given can support the parts asked of it, and whether it would show the known mistakes."""

from collections.abc import Collection

import numpy as np

from pcaquiz.errors import QuizError, unknown
from pcaquiz.pca.given import MAX_MAGNITUDE, Given
from pcaquiz.pca.mistakes import MISTAKES
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.parts import PARTS, standard_value
from pcaquiz.pca.spectrum import Array
from pcaquiz.pca.tolerance import Tolerances, within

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


def shows_mistakes(given: Given, names: Collection[str], tolerance: float) -> bool:
    """Whether no known mistake gives the right answer to a whole part, and no extra decimals are needed."""
    work = Numeric.of(given)
    tolerances = Tolerances(work, names, tolerance)
    if tolerances.capped:
        return False
    bases = work.spectrum.signed
    # Every 2×2 problem has signs that make P symmetric. A student who picks those cannot transpose it.
    if given.size == 2:
        work = work.knowing(P=bases[bases[:, 0, 1] * bases[:, 1, 0] < 0])
    for name in names:
        part, right = PARTS[name], getattr(work, name)
        if part.is_basis:
            # The other mistakes change a column's length, place or direction on any matrix.
            wrong = np.concatenate([work.P.mT, work.other_matrix().spectrum.vectors[None]])
            if _all(within(part, wrong[:, None], bases, tolerances.of[name]), 2).any():
                return False
            continue
        for mistake in MISTAKES[name]:
            wrong = mistake.formula(work)
            if wrong is not None and _all(within(part, wrong, right, tolerances.of[name]), len(part.axes)).any():
                return False
    return True


def _all(matches: Array, axes: int) -> Array:
    return np.asarray(matches.all(axis=tuple(range(-axes, 0))))
