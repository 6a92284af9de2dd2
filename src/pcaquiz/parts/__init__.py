"""The table of parts. Answer boxes, blank files, LMS fields and marking all read it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import Any, Literal

import numpy as np

from pcaquiz.pca.given import Given
from pcaquiz.pca.lazy import lazy
from pcaquiz.pca.numeric import Numeric
from pcaquiz.pca.spectrum import Array

Formula = Callable[[Numeric], Any]
Shape = tuple[int, ...]
Split = Literal["entry", "column", "row", "pair", "off-diagonal", "coefficient"]


@dataclass(frozen=True)
class Part:
    # The attribute of both solvers that holds the value.
    name: str
    # A letter for each axis: v variables, k components, n observations, c coefficients.
    axes: str
    # The components that earn credit one by one.
    split: Split = "entry"
    # The field of the given that the part cannot be asked without.
    needs: str | None = None
    # Other right ways to the value, which differ once earlier answers are rounded or wrong.
    routes: tuple[Formula, ...] = ()
    # For a part that follows the student's P: the columns that an answer implies, when P was left blank.
    implies: Callable[[Numeric, Array], Array] | None = None
    # The earlier part that this one may merely repeat.
    copies: str | None = None
    # Whether each typed row is a vector, which the solver holds as a column.
    lists_vectors: bool = False
    # A way to write the whole answer that means something for this part alone.
    shorthand: Literal["polynomial", "roots"] | None = None

    @property
    def is_symmetric(self) -> bool:
        return self.axes in ("vv", "kk")

    @lazy
    def is_basis(self) -> bool:
        return self.name in ("eigenvectors", "P")

    @lazy
    def is_share(self) -> bool:
        return self.name in ("explained", "cumulative")

    @lazy
    def row_credit(self) -> bool:
        """Whether right observations can earn in place of right columns."""
        return self.axes == "nk"

    def shape(self, given: Given) -> Shape:
        d = given.size
        return tuple([len(given.points) if axis == "n" else d + (axis == "c") for axis in self.axes])

    def turned(self, value: Array) -> Array:
        """Between the layout that is typed and the solver's: eigenvectors are typed as rows but held as columns."""
        return value.T if self.lists_vectors else value


def _by_shortcut(w: Numeric) -> Any:
    x = w.given.data
    return (x.T @ x - len(x) * np.outer(w.mean, w.mean)) / w.given.m


def _by_cosine(w: Numeric) -> Any:
    return np.degrees(np.arccos(w.P[..., 0, 0]) * np.sign(w.P[..., 1, 0]))


def _by_sine(w: Numeric) -> Any:
    return np.degrees(np.arcsin(w.P[..., 1, 0]) * np.sign(w.P[..., 0, 0]))


def _by_dropped_scores(w: Numeric) -> Any:
    return (w.scores[..., w.given.components :] ** 2).sum(axis=(-2, -1))


def _by_dropped_eigenvalues(w: Numeric) -> Any:
    whole_table = np.array_equal(w.given.points, w.given.data)
    return w.given.m * w.eigenvalues[w.given.components :].sum() if whole_table else np.nan


def _from_scores(w: Numeric, answer: Array) -> Array:
    return w.centred.T @ answer


# In the order of the work: each part uses only those above it.
_TABLE = [
    Part("mean", "v", needs="data"),
    Part("covariance", "vv", "pair", "data", (_by_shortcut,)),
    Part("correlation", "vv", "off-diagonal"),
    Part("variance_along", "", needs="direction"),
    Part("error_matrix", "vv", "pair", "data"),
    Part("characteristic", "c", "coefficient", shorthand="polynomial"),
    Part("eigenvalues", "k", routes=(lambda w: w.spectrum.values,), shorthand="roots"),
    Part("eigenvectors", "kv", "column", lists_vectors=True),
    Part("P", "vk", "column", copies="eigenvectors"),
    Part("angle", "", routes=(_by_cosine, _by_sine)),
    Part("scores", "nk", "column", "points", implies=_from_scores),
    Part("score_covariance", "kk", "column", routes=(lambda w: np.diag(w.eigenvalues),), copies="eigenvalues"),
    Part("standardized_scores", "nk", "column", "points", implies=_from_scores),
    Part("loadings", "vk", "column", implies=lambda w, answer: answer),
    Part(
        "variable_correlations",
        "vk",
        "column",
        implies=lambda w, answer: answer * np.sqrt(w.sigma.diagonal())[:, None],
        copies="loadings",
    ),
    Part("from_scores", "v", needs="z", implies=lambda w, x: np.outer(x - w.origin, w.given.z)),
    Part("from_factors", "v", needs="u", implies=lambda w, x: np.outer(x - w.origin, w.given.u)),
    Part("explained", "k", routes=(lambda w: w.eigenvalues / w.sigma.trace(),)),
    Part(
        "cumulative",
        "k",
        routes=(
            lambda w: w.eigenvalues.cumsum() / w.eigenvalues.sum(),
            lambda w: w.eigenvalues.cumsum() / w.sigma.trace(),
        ),
    ),
    Part("reconstruction", "nv", "row", "points"),
    Part("reconstruction_error", "", needs="points", routes=(_by_dropped_scores, _by_dropped_eigenvalues)),
]
PARTS = {part.name: part for part in _TABLE}


def in_working_order(names: Iterable[str]) -> list[Part]:
    asked = set(names)
    return [part for part in _TABLE if part.name in asked]


@cache
def components(split: Split, shape: Shape) -> Array:
    """A row for each component, saying which of the flattened entries belong to it."""
    cells = np.arange(int(np.prod(shape))).reshape(shape)
    groups: list[Any]
    match split:
        case "entry":
            groups = list(cells.flat)
        case "column":
            groups = list(cells.T)
        case "row":
            groups = list(cells)
        case "pair":
            groups = [cells[[i, j], [j, i]] for i, j in combinations_with_replacement(range(len(cells)), 2)]
        # The ones on a correlation matrix's diagonal, and a leading 1, earn nothing by themselves.
        case "off-diagonal":
            groups = [cells[np.ix_(pair, pair)] for pair in combinations(range(len(cells)), 2)]
        case "coefficient":
            groups = [[0, k] for k in cells[1:]]
    member = np.zeros((len(groups), cells.size), dtype=bool)
    for row, group in zip(member, groups, strict=True):
        row[group] = True
    return member


def standard_value(part: Part, work: Numeric) -> Array:
    """The true value with the standard eigenvectors, in the solver's layout."""
    value = np.asarray(getattr(work, part.name))
    return value[0] if value.ndim > len(part.axes) else value
