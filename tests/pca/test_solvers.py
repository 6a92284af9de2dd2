"""The two solvers against each other, and against the definitions."""

from random import Random

import numpy as np
import pytest
import sympy
from helpers import BUNDLED, C, problems
from hypothesis import given
from hypothesis import strategies as st

from pcaquiz.errors import QuizError
from pcaquiz.generate.matrices import pool
from pcaquiz.parts import PARTS, standard_value
from pcaquiz.pca.exact import Exact
from pcaquiz.pca.given import Given, check_given
from pcaquiz.pca.surds import root, tidy
from pcaquiz.quiz.exercise import Recipe
from pcaquiz.reading.notation import read_text
from pcaquiz.render.numbers import Numbers, decimal, typed


def assert_agree(given, names):
    exact = Exact(given)
    for name in names:
        floats = PARTS[name].turned(standard_value(PARTS[name], exact.numeric))
        ours = np.array(getattr(exact, name), dtype=object).astype(float)
        assert ours == pytest.approx(floats, rel=1e-7, abs=1e-7), (given, name)


@pytest.mark.parametrize("size", [2, 3])
def test_they_agree_on_every_matrix_of_the_standard_pools(size):
    for matrix in pool(Recipe(size=size)):
        exact = Exact(Given(covariance=matrix.tolist()))
        assert all(type(x) is int for row in (exact.eigenvalues, *exact.directions) for x in row)
        assert abs(np.array(exact.eigenvalues) - exact.numeric.eigenvalues).max() < 1e-9
        directions = np.array(exact.directions).T / np.sqrt(exact.norms)
        assert abs(directions - exact.numeric.P[0]).max() < 1e-9


@pytest.mark.parametrize("name", BUNDLED)
def test_they_agree_on_every_part_and_P_is_exact(name):
    for problem in problems(name, 60)[:20]:
        assert_agree(problem.given, problem.parts)
        exact = Exact(problem.given)
        P, sigma = sympy.Matrix(exact.P), sympy.Matrix(exact.sigma)
        assert not P.has(sympy.Float)
        assert sympy.expand(P.T * P) == sympy.eye(len(exact.P))
        assert sympy.expand(sigma * P - P * sympy.diag(*exact.eigenvalues)).is_zero_matrix


@pytest.mark.parametrize("seed", range(40))
def test_they_agree_on_unclean_data(seed):
    random = Random(seed)
    d, row = (
        2 + seed % 2,
        lambda: [random.choice([random.randint(1, 9), f"{random.uniform(0, 9):.1f}"]) for _ in range(d)],
    )
    given = Given(
        data=[row() for _ in range(5)], divisor=random.choice(["n", "n-1"]), standardize=seed % 4 > 1,
        components=random.randint(1, d - 1), direction=row(), z=row(), u=row(),
    )  # fmt: skip
    assert_agree(given, [name for name in PARTS if name != "angle" or d == 2])
    work = Exact(given).numeric
    assert work.sigma @ work.P[0] == pytest.approx(work.P[0] * work.eigenvalues)


@pytest.mark.parametrize(
    "matrix",
    [[[3, 0], [0, 3]], [[1, 1], [1, 1]], [[0, 0], [0, 2]], [[2, 0, 0], [0, 2, 0], [0, 0, 2]], [[1, 1, 1]] * 3,
     [[2, 0, 0], [0, 5, 0], [0, 0, 2]], [[1, 0, 0], [0, 2, 1], [0, 1, 2]], [[3, 1, 0], [1, 3, 0], [0, 0, 4]]],
)  # fmt: skip
def test_they_agree_on_degenerate_matrices(matrix):
    assert_agree(Given(covariance=matrix), ["characteristic", "eigenvalues", "P", "loadings", "cumulative"])


def test_short_values_are_exact_and_a_cubic_is_decimal():
    s = sympy.sqrt(2)
    assert Exact(Given(**C)).eigenvalues == [2 + s, 2, 2 - s]
    assert Exact(Given(**C)).eigenvectors[0] == [sympy.S.Half, s / 2, sympy.S.Half]
    # The roots of λ³ - 5λ² + 6λ - 1 are 2 + 2cos(2πk/7).
    values = Exact(Given(covariance=[[2, 1, 0], [1, 2, 1], [0, 1, 1]])).eigenvalues
    assert values == pytest.approx(2 + 2 * np.cos(2 * np.pi * np.array([1, 2, 3]) / 7))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"covariance": [[1, 2], [3, 4]]}, "not symmetric: row 1, column 2 is 2"),
        ({"covariance": [[1, 2], [2, 1]]}, "not positive semidefinite"),
        ({"covariance": [[0, 0], [0, -1]]}, "not positive semidefinite"),
        ({"covariance": [[1, 0], [0]]}, "row 2 has 1 numbers"),
        ({"covariance": [[1]]}, "2 or 3 variables"),
        ({"covariance": [["1/0", 0], [0, 1]]}, "'1/0' is not a number"),
        ({"covariance": [["1e999999999", 0], [0, 1]]}, "not a number"),
        ({"covariance": [["1e101", 0], [0, 1]]}, "limit of 1e100"),
        ({"data": [[1, 2], [1, 3]], "standardize": True}, "variable 1 has no variance"),
        ({"data": [[1, 2]] * 10_001}, "limit of 10,000 data rows"),
        ({"data": [[f"1/{n}", n] for n in range(1, 999)]}, "common denominator"),
    ],
)
def test_a_senseless_given_is_refused(fields, message):
    with pytest.raises(QuizError, match=message):
        check_given(Given(**fields))


FRACTIONS = st.fractions(-500, 500, max_denominator=300)
VALUES = st.lists(st.builds(root, FRACTIONS, st.integers(1, 200), st.integers(1, 20)), min_size=1, max_size=3)


@given(VALUES.map(sum).map(tidy))
def test_any_value_that_we_print_reads_back_as_itself(value):
    assert read_text(str(typed(value)), ()) == pytest.approx(float(value), rel=1e-12, abs=1e-12)
    for text in (Numbers(3)(value), Numbers(3).both(value), decimal(value, 3)):
        assert read_text(text, ()) == pytest.approx(float(value), abs=5.001e-4)


def test_rounding_is_half_up_and_zero_has_no_sign():
    assert [decimal(x, 3) for x in (0.0625, -1.0005, -1e-17, -0.0004, 7)] == ["0.063", "-1.001", "0", "0.000", "7"]
