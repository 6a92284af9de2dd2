"""Small integer data tables whose covariance matrix is exactly a given one."""

from functools import cache
from itertools import product
from random import Random

import numpy as np

from pcaquiz.pca.given import Divisor
from pcaquiz.pca.spectrum import Array

LARGEST_DEVIATION = 9
# Rows, and the divisor's value. These serve the most matrices while staying short enough to work by hand.
_SIZES = {"n": (6, 6), "n-1": (5, 4)}


@cache
def _halves(count: int) -> tuple[Array, Array, Array]:
    halves = np.array(list(product(range(-LARGEST_DEVIATION, LARGEST_DEVIATION + 1), repeat=count)))
    return halves, halves.sum(axis=1), (halves * halves).sum(axis=1)


@cache
def _columns(rows: int, squared_length: int) -> Array:
    """Every integer column that sums to zero and has this squared length, found by joining two halves."""
    top, top_sum, top_square = _halves(3)
    bottom, bottom_sum, bottom_square = _halves(rows - 3)
    have, want = bottom_sum * 4096 + bottom_square, -top_sum * 4096 + squared_length - top_square
    order = np.argsort(have, kind="stable")
    first, last = np.searchsorted(have[order], want), np.searchsorted(have[order], want, side="right")
    counts = last - first
    offsets = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    return np.c_[np.repeat(top, counts, axis=0), bottom[order[np.repeat(first, counts) + offsets]]]


@cache
def _sorted_columns(rows: int, squared_length: int) -> Array:
    columns = _columns(rows, squared_length)
    return columns[(np.diff(columns) >= 0).all(axis=1)]


def deviations_for(matrix: Array, divisor: Divisor, random: Random) -> Array | None:
    """Centred data with this covariance matrix and distinct, non-zero rows, if there is any."""
    rows, m = _SIZES[divisor]
    products = m * matrix
    if products.max() > rows * LARGEST_DEVIATION**2:
        return None
    later = [_columns(rows, int(products[k, k])) for k in range(1, len(matrix))]
    # The rows' order is free, so the first column may as well be sorted.
    firsts = list(_sorted_columns(rows, int(products[0, 0])))
    random.shuffle(firsts)
    for first in firsts:
        fitting = [columns[columns @ first == products[0, k]] for k, columns in enumerate(later, 1)]
        if len(fitting) == 2:
            second, third = np.nonzero(fitting[0] @ fitting[1].T == products[1, 2])
            fitting = [fitting[0][second], fitting[1][third]]
        tables = np.stack([np.broadcast_to(first, fitting[0].shape), *fitting], axis=-1)
        # As one number each, and sorted together with zero, equal rows are neighbours.
        rows_and_zero = np.sort(np.c_[tables @ 32 ** np.arange(len(matrix)), np.zeros(len(tables))])
        tables = tables[np.diff(rows_and_zero).all(axis=1)]
        if len(tables):
            return tables[random.randrange(len(tables))][random.sample(range(rows), rows)]
    return None
