"""The eigenvalues of a symmetric matrix in floats, and all the bases that count as its eigenvectors."""

from functools import lru_cache
from itertools import combinations, permutations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Every choice of a sign for each column, with "no flip" first; and every order, with "unchanged" first.
SIGNS = {d: np.array(list(product((1.0, -1.0), repeat=d)))[:, None, :] for d in (2, 3)}
ORDERS = {d: np.array(list(permutations(range(d)))) for d in (2, 3)}
_SAME_DIRECTION = 0.0101


def lengths(columns: Array) -> Array:
    return np.sqrt((columns * columns).sum(axis=-2))


def unit(columns: Array) -> Array:
    return columns / np.maximum(lengths(columns), 1e-300)[..., None, :]


class Spectrum:
    """Eigenvalues, largest first, and the standard eigenvectors as columns.

    A standard eigenvector has its first non-zero entry positive. In the eigenspace of a repeated
    eigenvalue, each standard vector ends in as many zeros as it can.
    """

    def __init__(self, matrix: Array) -> None:
        rising, vectors = np.linalg.eigh(np.where(np.isfinite(matrix), matrix, 0))
        values = rising.tolist()[::-1]
        noise = 1e-13 * max(abs(values[0]), abs(values[-1]))
        spaces = [[0]]
        for k in range(1, len(values)):
            if values[k - 1] - values[k] <= noise:
                spaces[-1].append(k)
            else:
                spaces.append([k])
        self.repeated = next((space for space in spaces if len(space) > 1), [])
        self.values = np.array([values[s[0]] * (abs(values[s[0]]) > noise) for s in spaces for _ in s])
        vectors = vectors[:, ::-1]
        if self.repeated:
            vectors[:, self.repeated] = _ending_in_zeros(vectors[:, self.repeated])
        signs = [next(1.0 if x > 0 else -1.0 for x in v if abs(x) > 1e-10) for v in vectors.T.tolist()]
        self.vectors: Array = vectors * signs
        self.signed: Array = self.vectors * SIGNS[len(values)]

    def bases(self, toward: Array | None) -> Array:
        """A stack of right bases: every choice of signs, with a repeated eigenspace turned `toward` some columns."""
        if toward is None or not self.repeated:
            return self.signed
        space = self.vectors[:, self.repeated]
        overlap = space.T @ np.nan_to_num(toward[:, self.repeated], posinf=0, neginf=0)
        count = len(self.repeated)
        stack = []
        # Fit fewer columns too, so that one wrong vector does not pull the basis away from a right one.
        for kept in (pick for n in range(count, 0, -1) for pick in combinations(range(count), n)):
            left, _, right = np.linalg.svd(overlap * [k in kept for k in range(count)])
            turned = self.vectors.copy()
            turned[:, self.repeated] = space @ left @ right
            stack.append(turned * SIGNS[len(turned)])
        return np.concatenate(stack)

    def bases_like(self, guide: Array | None) -> Array:
        """The right bases that share a student's choices. A blank or wrong column chooses nothing."""
        if guide is None:
            return self.signed
        directions = unit(guide)
        stack = self.bases(directions)
        agree = (abs(stack - directions) <= _SAME_DIRECTION).all(axis=1).sum(axis=1)
        return stack[agree == max(agree.tolist())]


def _ending_in_zeros(space: Array) -> Array:
    # Gram-Schmidt on the projections of the last axis, the one before, and so on.
    rest, found = space @ space.T, []
    for axis in reversed(range(len(space))):
        if rest[axis, axis] > 1e-12:
            found.append(rest[:, axis] / np.sqrt(rest[axis, axis]))
            rest = rest - np.outer(found[-1], found[-1])
    return np.array(found[: space.shape[1]][::-1]).T


def spectrum_of(matrix: Array) -> Spectrum:
    return _cached(matrix.tobytes(), len(matrix))


@lru_cache(maxsize=8192)
def _cached(entries: bytes, d: int) -> Spectrum:
    return Spectrum(np.frombuffer(entries).reshape(d, d))
