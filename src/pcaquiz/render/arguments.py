"""Three arguments for why the principal axes are eigenvectors, in a sheet's own numbers."""

from itertools import combinations, combinations_with_replacement

from pcaquiz.pca.surds import Matrix, dot, tidy
from pcaquiz.render.blocks import Formula, Heading
from pcaquiz.render.eigen_steps import AND, Steps, diagonalized
from pcaquiz.render.numbers import matrix_of
from pcaquiz.render.view import View, listed


def arguments(v: View) -> Steps:
    for name, steps in (
        ("variance", _largest_variance),
        ("squares", _least_squares),
        ("uncorrelated", _no_correlation),
    ):
        if name != "squares" or v.given.data:
            yield Heading(3, v.text(f"why.{name}-title"))
            yield from steps(v)


def _quadratic_form(v: View, matrix: Matrix) -> str:
    pairs = sorted(combinations_with_replacement(range(v.d), 2), key=lambda pair: pair[0] != pair[1])
    return v.tex.sum(
        (matrix[i][i], f"p_{i + 1}^2") if i == j else (2 * matrix[i][j], f"p_{i + 1} p_{j + 1}") for i, j in pairs
    )


def _largest_variance(v: View) -> Steps:
    e, tex = v.short, v.tex
    entries = [f"p_{i + 1}" for i in range(v.d)]
    yield v.para("why.variance-goal", entries=listed("p", v.d))
    yield Formula(rf"V = \mathbf{{p}}^\top {v.S} \mathbf{{p}} = {_quadratic_form(v, e.sigma)}")
    yield v.para("why.variance-lagrange")
    left = matrix_of([tex.sum(zip(row, entries, strict=True))] for row in e.sigma)
    yield Formula(rf"{left} = \lambda {matrix_of([p] for p in entries)}")
    yield v.para("why.variance-result", largest=tex.equals(e.eigenvalues[0]))
    if any(part.needs == "direction" for part in v.parts):
        yield v.para("why.variance-compare", along=tex.equals(e.variance_along))
    yield v.para("why.variance-second", second=tex.equals(e.eigenvalues[1]))
    if v.d == 3:
        yield v.para("why.variance-third", third=tex.equals(e.eigenvalues[2]))


def _least_squares(v: View) -> Steps:
    e, tex, m = v.short, v.tex, v.given.m
    yield v.para("why.squares-goal")
    yield Formula(rf"E(\mathbf{{p}}) = \mathbf{{p}}^\top M \mathbf{{p}} = {_quadratic_form(v, e.error_matrix)}")
    if v.d == 2 and e.characteristic[-1]:
        yield v.para("why.squares-plane", factor=tex(tidy(m * e.characteristic[-1])))
    yield v.para("why.squares-result", m=m, trace=tex(e.trace))
    largest = e.eigenvalues[0]
    yield Formula(
        rf"E(\mathbf{{p}}_1) {tex.sign(largest)} {m} \left({tex(e.trace)} - {tex.factor(largest)}\right)"
        f" {tex.equals(tidy(m * (e.trace - largest)))}"
    )


def _no_correlation(v: View) -> Steps:
    e, tex = v.short, v.tex
    yield v.para("why.uncorrelated-goal")
    for k, (w, value) in enumerate(zip(e.directions, e.eigenvalues, strict=True)):
        image = [dot(row, w) for row in e.sigma]
        sign = tex.sign(*image, *w)
        yield Formula(
            rf"{tex.matrix(e.sigma)} {tex.column(w)} {sign} {tex.column(image)} "
            rf"{sign} {tex.factor(value)} {tex.column(w)}"
            rf"{AND}{v.S} \mathbf{{p}}_{k + 1} = \lambda_{k + 1} \mathbf{{p}}_{k + 1}"
        )
    pairs = " = ".join(rf"\operatorname{{cov}}(z_{i + 1}, z_{j + 1})" for i, j in combinations(range(v.d), 2))
    yield v.para("why.uncorrelated-result", pairs=pairs)
    yield diagonalized(v)
