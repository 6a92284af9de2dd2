"""The worked steps from the matrix to P."""

from collections.abc import Iterator

from pcaquiz.pca.given import principal_minors
from pcaquiz.pca.short_forms import simplest, solutions, transpose
from pcaquiz.pca.surds import Matrix, Value, Vector, by_value, divide, dot, is_rational, root, tidy
from pcaquiz.render.blocks import Block, Formula
from pcaquiz.render.numbers import Numbers, bracketed, is_short, matrix_of, terminating
from pcaquiz.render.view import View

Steps = Iterator[Block]
AND = r", \qquad "
_SWAMPING = 0.99
_SO = r"\quad \Longrightarrow \quad"


def characteristic(v: View) -> Steps:
    e, tex = v.short, v.tex
    rows = [
        [tex.sum([(1, r"\lambda"), (-x, "")]) if i == j else tex(-x) for j, x in enumerate(row)]
        for i, row in enumerate(e.sigma)
    ]
    trace, determinant = tex(e.trace), tex((-1) ** v.d * e.characteristic[-1])
    if v.d == 2:
        yield v.para("step.characteristic-2", trace=trace, det=determinant)
    else:
        minors = " + ".join([tex.factor(tidy(minor)) for minor in principal_minors(e.sigma, 2)])
        total = f"{minors} {tex.sign(e.characteristic[2])} {tex(e.characteristic[2])}"
        yield v.para("step.characteristic-3", trace=trace, minors=total, det=determinant)
    polynomial = f"{tex.sign(*e.characteristic)} {tex.polynomial(e.characteristic)}"
    yield Formula(rf"\det(\lambda I - {v.S}) = {matrix_of(rows, 'vmatrix')} {polynomial}")


def eigenvalues(v: View) -> Steps:
    e, tex = v.short, v.tex
    factors = sorted(e.factors, key=lambda factor: (len(factor[0]), factor[0][1]))
    polynomial = tex.polynomial(e.characteristic)
    if len(factors[0][0]) > 2:
        yield v.para("step.quadratic" if v.d == 2 else "step.cubic")
        yield Formula(f"{polynomial} = 0")
    else:
        product = "".join(
            [f"{bracketed(tex.polynomial(factor))}{f'^{count}' if count > 1 else ''}" for factor, count in factors]
        )
        yield _how_to_factorize(v)
        yield Formula(f"{polynomial} = {product} = 0")
    yield Formula(AND.join([rf"\lambda_{k + 1} {tex.showing(x).equals(x)}" for k, x in enumerate(e.eigenvalues)]))
    yield v.para("step.trace-check", trace=tex(e.trace))
    variances = v.numeric.sigma.diagonal()
    if variances.max() > _SWAMPING * variances.sum():
        yield v.para("step.swamped", number=int(variances.argmax()) + 1)


def _how_to_factorize(v: View) -> Block:
    coefficients = v.short.characteristic
    if v.d == 3 and v.given.standardize:
        shifted = zip((1, coefficients[2] - 3, sum(coefficients)), (r"\mu^3", r"\mu", ""), strict=True)
        return v.para("step.factor-correlation", shifted=v.tex.sum(shifted))
    if v.d == 3 and all(type(c) is int for c in coefficients) and coefficients[-1]:
        return v.para("step.factor-cubic", det=-coefficients[-1])
    return v.para("step.factor")


@by_value
def _relations(tex: Numbers, *direction: Value) -> str:
    """The reduced equations, with the smallest non-zero entry as the free one."""
    free = min((i for i in reversed(range(len(direction))) if direction[i] != 0), key=lambda i: abs(direction[i]))
    return ", \\ ".join(
        [
            f"v_{i + 1} = {tex.sum([(divide(x, direction[free]), f'v_{free + 1}')])}"
            for i, x in enumerate(direction)
            if i != free
        ]
    )


def unit_vector(v: View, symbol: str, direction: Vector) -> str:
    return f"{symbol} {_normalized(v.tex, *direction)}"


@by_value
def _normalized(tex: Numbers, *entries: Value) -> str:
    direction = list(entries)
    norm = dot(direction, direction)
    value = [root(x, 1, norm) for x in direction]
    if norm == 1 or not all(map(is_short, direction)):
        return tex.equals(value)
    decimals = tex.decimals([[x] for x in value])
    return rf"= \frac{{1}}{{{length_of(tex, norm)}}} {tex.column(direction)} {decimals}"


def length_of(tex: Numbers, norm: Value) -> str:
    length = root(1, norm)
    return tex(length) if is_rational(length) else rf"\sqrt{{{tex(norm)}}}"


def eigenvectors(v: View) -> Steps:
    e, tex = v.short, v.tex
    for k, value in enumerate(e.eigenvalues):
        if k and value == e.eigenvalues[k - 1]:
            continue
        count, shifted = e.eigenvalues.count(value), e.shifted(value)
        names = " = ".join([rf"\lambda_{j + 1}" for j in range(k, k + count)])
        yield v.para("step.solve", value=f"{names} {tex.sign(value)} {tex.showing(value)(value)}", k=k + 1)
        system = rf"{tex.matrix(shifted)} \mathbf{{v}} = \mathbf{{0}}"
        if count > 1:
            yield from _eigenspace(v, system, shifted)
        elif all(map(is_short, e.directions[k])):
            yield Formula(f"{system} {_SO} {_relations(tex, *e.directions[k])}")
        else:
            yield Formula(system)
        units = [unit_vector(v, rf"\mathbf{{p}}_{j + 1}", e.directions[j]) for j in range(k, k + count)]
        if count == 1 and all(map(is_short, e.directions[k])) and e.norms[k] != 1:
            units.insert(0, rf"\mathbf{{v}} = {tex.column(e.directions[k])}")
        yield Formula(AND.join(units))
    yield v.para("step.signs")


def _eigenspace(v: View, system: str, shifted: list[Vector]) -> Steps:
    tex = v.tex
    row = next(filter(any, shifted), None)
    if row is None or not all(is_short(x) for line in shifted for x in line):
        yield Formula(system)
        yield v.para("step.any-basis")
        return
    equation = tex.sum(zip(simplest(row), ("v_1", "v_2", "v_3"), strict=True))
    yield Formula(f"{system} {_SO} {equation} = 0")
    a, b = solutions(shifted)
    yield v.para("step.gram-schmidt", a=tex.in_line(a), b=tex.in_line(b))
    share = divide(dot(a, b), dot(a, a))
    rest = [tidy(y - share * x) for x, y in zip(a, b, strict=True)]
    yield Formula(
        r"\mathbf{b} - \frac{\mathbf{a}^\top \mathbf{b}}{\mathbf{a}^\top \mathbf{a}} \mathbf{a}"
        rf" = {tex.column(b)} - \frac{{{tex(dot(a, b))}}}{{{tex(dot(a, a))}}} {tex.column(a)} = {tex.column(rest)}"
    )
    yield v.para("step.normalize-both")


def over_lengths(v: View, rows: Matrix) -> list[list[str]]:
    """Column k over the length of direction k, unsimplified as on a blackboard: 2/√6, not √6/3."""
    e = v.short
    if not all(terminating(x, 2) and abs(x) < 1000 for row in (*rows, e.norms) for x in row):
        return [list(map(v.tex, row)) for row in e.scaled(rows, [1] * v.d)]
    lengths = [length_of(v.tex, norm) for norm in e.norms]
    return [
        [
            rf"{'-' * (x < 0)}\frac{{{v.tex(abs(x))}}}{{{length}}}" if x and length != "1" else v.tex(x)
            for x, length in zip(row, lengths, strict=True)
        ]
        for row in rows
    ]


def diagonalized(v: View) -> Formula:
    """PᵀΣP, by way of ΣP."""
    e, tex = v.short, v.tex
    images = [[dot(row, w) for w in e.directions] for row in e.sigma]
    product = f"{tex.sign(*e.P[0], *e.eigenvalues)} P^\\top {matrix_of(over_lengths(v, images))}"
    values: Matrix = [[x if is_rational(x) else float(x) for x in row] for row in e.score_covariance]
    return Formula(rf"P^\top {v.S} P {product} {tex.equals(values)} = \Lambda")


def change_of_basis(v: View) -> Steps:
    e = v.short
    is_exact = all(is_short(x) for row in e.P for x in row) and e.norms != [1] * v.d
    yield v.para("step.P")
    exact = f"= {matrix_of(over_lengths(v, transpose(e.directions)))} " if is_exact else ""
    yield Formula(f"P {exact}{v.tex.decimals(e.P)}")
    yield v.para("step.P-check")
    yield diagonalized(v)
