"""What keeps follow-through and per-component credit from giving marks for nothing."""

from typing import Any

import numpy as np

from pcaquiz.parts import Part
from pcaquiz.pca.spectrum import Array, Spectrum, lengths, unit

# Columns closer than about 5 degrees count as parallel.
_PARALLEL = 0.996


def trivial(part: Part, values: Array, tolerance: Array) -> Array:
    """The entries of an earlier answer that would make later steps trivial, or impossible."""
    small = abs(values) <= tolerance
    found: Any = small.all()
    if part.is_basis:
        directions = unit(values)
        on_an_axis = (abs(directions) > 0.02).sum(axis=0) < 2
        found = on_an_axis | (lengths(values) < 0.1) | (_parallel(values).sum(axis=0) > 1)
    elif part.name in ("covariance", "correlation"):
        d = len(values)
        is_diagonal = small[~np.eye(d, dtype=bool)].all()
        is_lopsided = (abs(values - values.T) > tolerance).any()
        is_flat = (abs(unit(values).T @ unit(values)) > 1 - 1e-9).sum() > d
        found = is_diagonal | is_lopsided | is_flat | (values.diagonal() <= 0).any()
    elif part.name in ("eigenvalues", "explained"):
        found = (values == 0) | (abs(values - values[0]) <= tolerance).all()
    elif part.name == "characteristic":
        # Scaled to a leading 1, a polynomial with all its roots alike is fixed by its second coefficient.
        alike = np.poly(np.full(len(values) - 1, -values[1] / values[0] / (len(values) - 1)))
        found = small[1:].all() | small[0] | (abs(values / values[0] - alike) <= tolerance).all()
    elif part.split == "column":
        found = small.all(axis=0)
    return np.broadcast_to(found, values.shape)


def is_filler(values: Array) -> bool:
    """Zeros or an identity matrix, which match some entries of many answers by chance."""
    is_square = values.ndim == 2 and values.shape[0] == values.shape[1]
    return not (abs(values) > 0).any() or (is_square and bool((values == np.eye(len(values))).all()))


def repeated_columns(values: Array, credit: Array) -> Any:
    """The vectors that only repeat the direction of one that earns at least as much."""
    rank = np.argsort(np.argsort(-credit, kind="stable"))
    return (_parallel(values) & (rank[:, None] < rank) & (credit[:, None] > 0)).any(axis=0)


def skewed_columns(values: Array, credited: Array, spectrum: Spectrum, tolerance: Array) -> Any:
    """The vectors of a repeated eigenvalue that are not orthogonal to an earlier one. Each may fit some basis."""
    inside = credited & (lengths(spectrum.vectors[:, spectrum.repeated].T @ unit(values)) > 0.9)
    return np.triu((abs(values.T @ values) > 4 * tolerance) & inside & inside[:, None], 1).any(axis=0)


def copied_columns(values: Array, source: Array) -> Array:
    """Of columns known to follow from an earlier answer, those that leave it as it was."""
    ours, theirs = lengths(values), lengths(np.atleast_2d(source))
    return abs(ours - theirs) <= 0.02 * np.maximum(theirs, 1)


def _parallel(columns: Array) -> Array:
    directions = unit(columns)
    return abs(directions.T @ directions) > _PARALLEL
