"""The pools of clean matrices, enumerated in a fixed order."""

import math
from functools import cache
from itertools import combinations, product

import numpy as np

from pcaquiz.pca.spectrum import Array
from pcaquiz.quiz.exercise import Level, Recipe

# The largest entry of an eigenvector's direction, and of the matrix.
_BOUNDS = {
    2: {"easy": (3, 20), "standard": (5, 40), "hard": (7, 80)},
    3: {"easy": (2, 9), "standard": (3, 12), "hard": (4, 20)},
}
_REPEATED_BOUNDS = {"easy": (2, 14), "standard": (2, 24), "hard": (3, 40)}
# Correlations are multiples of 1/steps.
_STEPS = {"easy": 10, "standard": 20, "hard": 50}
_DEVIATIONS = ((2, 4, 5), (10, 15), (20, 30))
_STRONGEST = 0.95


@cache
def pool(recipe: Recipe) -> Array:
    """Every covariance matrix that the recipe can use, as a stack."""
    if recipe.source == "correlation":
        return _scaled_correlations(recipe.size, recipe.level, recipe.deviations or _DEVIATIONS[: recipe.size])
    if recipe.source == "repeated":
        return _repeated(*_REPEATED_BOUNDS[recipe.level])
    bounds = _BOUNDS[recipe.size]
    matrices = clean_matrices(recipe.size, *bounds[recipe.level])
    if recipe.level == "hard":
        return matrices[~np.isin(_codes(matrices), _codes(clean_matrices(recipe.size, *bounds["standard"])))]
    return matrices


def _codes(matrices: Array) -> Array:
    rows, columns = np.triu_indices(matrices.shape[-1])
    return matrices[:, rows, columns] @ 256 ** np.arange(len(rows))


def _directions(d: int, reach: int) -> Array:
    vectors = product(range(-reach, reach + 1), repeat=d)
    return np.array([v for v in vectors if math.gcd(*v) == 1 and v > (0,) * d])


def _frames(d: int, reach: int) -> list[Array]:
    """Orthogonal sets of d integer directions, each set without its last direction."""
    vectors = _directions(d, reach)
    if d == 2:
        return [v[None] for v in vectors if tuple(v) > (abs(v[1]), -v[0] * np.sign(v[1]))]
    square = vectors @ vectors.T == 0
    triples = (
        (i, j) for i, j in zip(*np.nonzero(np.triu(square)), strict=True) if (square[i, j:] & square[j, j:]).any()
    )
    return [vectors[list(pair)] for pair in triples]


@cache
def clean_matrices(d: int, reach: int, largest: int) -> Array:
    """Σ = λ·I + the sum of gap·vvᵀ/vᵀv over a frame, wherever that is an integer matrix within the bounds."""
    steps = np.arange(-d * largest, d * largest + 1)
    gaps = np.stack(np.meshgrid(*[steps[steps != 0]] * (d - 1)), axis=-1).reshape(-1, d - 1)
    gaps = gaps[gaps[:, 0] != gaps[:, -1]] if d == 3 else gaps
    shapes, lowest = [], []
    for frame in _frames(d, reach):
        norms = (frame * frame).sum(axis=1)
        scale = int(norms.prod())
        outers = np.array([np.outer(v, v) * (scale // norm) for v, norm in zip(frame, norms, strict=True)])
        fitting = gaps
        for i, j in zip(*np.triu_indices(d), strict=True):
            fitting = fitting[fitting @ outers[:, i, j] % scale == 0]
        shapes.append(np.tensordot(fitting, outers, 1) // scale)
        lowest.append(np.minimum(fitting.min(axis=1), 0))
    shape, low = np.concatenate(shapes), np.concatenate(lowest)
    # Shift each shape so that its least eigenvalue is 1, then 2, and so on while it fits.
    shape = shape - low[:, None, None] * np.eye(d, dtype=int)
    shape = shape[abs(shape).max(axis=(1, 2)) < largest]
    matrices = _usable(np.concatenate([shape + least * np.eye(d, dtype=int) for least in range(1, largest)]), largest)
    return matrices[matrices[:, 0, 0] != matrices[:, 1, 1]] if d == 2 else matrices


def _usable(matrices: Array, largest: int) -> Array:
    matrices = matrices[abs(matrices).max(axis=(1, 2)) <= largest]
    i, j = np.triu_indices(matrices.shape[-1], 1)
    covariances = matrices[:, i, j]
    coupled = (covariances != 0).sum(axis=1) >= matrices.shape[-1] - 1
    moderate = (covariances**2 <= _STRONGEST**2 * matrices[:, i, i] * matrices[:, j, j] + 1e-9).all(axis=1)
    kept = matrices[coupled & moderate]
    return kept[np.argsort(_codes(kept))]


def _repeated(reach: int, largest: int) -> Array:
    """μ·I + t·vvᵀ. No entry of v is zero, so the solution needs Gram-Schmidt."""
    matrices = [
        double * np.eye(3, dtype=int) + t * np.outer(v, v)
        for v in _directions(3, reach)
        if v.all()
        for double in range(1, largest + 1)
        for t in range(-largest, largest + 1)
        if t and double + t * (v @ v) > 0
    ]
    return _usable(np.array(matrices), largest)


def clean_correlations(d: int, steps: int) -> Array:
    """Correlation matrices times `steps`, whose eigenvalues are distinct positive multiples of 1/steps."""
    reach = int(_STRONGEST * steps)
    values = np.arange(-reach, reach + 1)
    if d == 2:
        return np.array([[[steps, r], [r, steps]] for r in values if r])
    a, b, c = (x.ravel() for x in np.meshgrid(values, values, values))
    # With λ = steps + μ, the characteristic equation is μ³ − (a² + b² + c²)μ − 2abc = 0.
    roots = [(x, y, -x - y) for x, y in combinations(range(1 - steps, steps), 2) if y < -x - y]
    wanted = [(x * x + x * y + y * y) * 10**7 + x * y * z for x, y, z in roots]
    fits = np.isin((a * a + b * b + c * c) * 10**7 + 2 * a * b * c, wanted) & (np.count_nonzero([a, b, c], 0) >= 2)
    return np.array([[[steps, x, y], [x, steps, z], [y, z, steps]] for x, y, z in np.c_[a, b, c][fits]])


def _scaled_correlations(d: int, level: Level, deviations: tuple[tuple[int, ...], ...]) -> Array:
    steps = _STEPS[level]
    correlations = clean_correlations(d, steps)
    scales = [np.outer(s, s) for s in dict.fromkeys(product(*deviations)) if len(set(s)) > 1]
    scaled = (correlations[:, None] * np.array(scales, dtype=int).reshape(-1, d, d)).reshape(-1, d, d)
    return scaled[(scaled % steps == 0).all(axis=(1, 2))] // steps
