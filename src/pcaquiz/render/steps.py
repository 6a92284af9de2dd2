"""The worked step of each part, with the sheet's own numbers."""

from collections.abc import Callable
from itertools import combinations

from pcaquiz.parts import PARTS
from pcaquiz.pca.short_forms import transpose
from pcaquiz.pca.surds import Matrix, Vector, divide, dot, root, total
from pcaquiz.render import eigen_steps
from pcaquiz.render.blocks import Formula, Table, inline
from pcaquiz.render.eigen_steps import AND, Steps, diagonalized, length_of, over_lengths, unit_vector
from pcaquiz.render.numbers import is_short, matrix_of
from pcaquiz.render.questions import point
from pcaquiz.render.view import MEAN, View

# A sum with more terms than this is not written out.
_LONGEST_SUM = 6


def _by_observation(v: View, head: list[str], rows: Matrix, first: int | None = None) -> Table:
    numbered = enumerate(rows, v.first_point if first is None else first)
    return Table(
        [("",), *map(inline, head)], [[inline(point(i)), *[inline(v.tex.both(x)) for x in row]] for i, row in numbered]
    )


def _each(pattern: str, d: int) -> list[str]:
    return [pattern.replace("#", str(k + 1)) for k in range(d)]


def _mean(v: View) -> Steps:
    sums = [total(column) for column in transpose(v.short.data)]
    yield v.para("step.mean", n=len(v.short.data))
    yield Formula(rf"{MEAN} = \frac{{1}}{{{len(v.short.data)}}} {v.tex.column(sums)} {v.tex.equals(v.short.mean)}")


def _covariance(v: View) -> Steps:
    e, m = v.short, v.given.m
    deviations = e.less_mean(e.data)
    yield v.para("step.deviations")
    yield _by_observation(v, _each(r"x_# - \bar{x}_#", v.d), deviations, first=0)
    yield v.para("step.covariance", divisor=v.given.divisor, m=m)
    if len(deviations) <= _LONGEST_SUM and all(type(x) is int for row in deviations for x in row):
        terms = v.tex.products(*transpose(deviations)[:2])
        yield Formula(rf"{v.C}_{{12}} = \frac{{{terms}}}{{{m}}} {v.tex.equals(e.covariance[0][1])}")
    yield Formula(rf"{v.C} = \frac{{1}}{{{m}}} {v.tex.matrix(e.products)} {v.tex.equals(e.covariance)}")


def _correlation(v: View) -> Steps:
    e, tex = v.short, v.tex
    deviations = [root(1, x) for x in e.variances]
    yield v.para("step.correlation")
    yield Formula(AND.join(f"s_{i + 1} {tex.equals(s)}" for i, s in enumerate(deviations)))
    entries = [
        rf"r_{{{i + 1}{j + 1}}} {tex.sign(deviations[i], deviations[j])} "
        rf"\frac{{{tex(e.covariance[i][j])}}}{{{tex(deviations[i])} \cdot {tex(deviations[j])}}}"
        for i, j in combinations(range(v.d), 2)
    ]
    yield Formula(AND.join(entries))
    yield Formula(f"R {tex.equals(e.correlation)}")


def _variance_along(v: View) -> Steps:
    e, tex = v.short, v.tex
    norm, image = dot(e.direction, e.direction), [dot(row, e.direction) for row in e.sigma]
    yield v.para("step.variance_along", w=tex.in_line(e.direction))
    yield Formula(unit_vector(v, r"\mathbf{p}", e.direction) + rf"{AND}{v.S} \mathbf{{w}} {tex.equals(image)}")
    yield Formula(
        rf"V = \frac{{\mathbf{{w}}^\top {v.S} \mathbf{{w}}}}{{\mathbf{{w}}^\top \mathbf{{w}}}} {tex.sign(*image)} "
        rf"\frac{{{tex.products(e.direction, image)}}}{{{tex(norm)}}} {tex.equals(e.variance_along)}"
    )


def _error_matrix(v: View) -> Steps:
    e, tex, m = v.short, v.tex, v.given.m
    yield v.para("step.error_matrix", m=m)
    yield Formula(
        rf"E(\mathbf{{p}}) = {m} \left(\operatorname{{tr}} {v.S} - \mathbf{{p}}^\top {v.S} \mathbf{{p}}\right)"
        rf" = \mathbf{{p}}^\top \left({m} \left({tex(e.trace)} I - {v.S}\right)\right) \mathbf{{p}}"
    )
    inside = [[-x for x in row] for row in e.shifted(e.trace)]
    yield Formula(f"M {tex.sign(*inside[0])} {m} {tex.matrix(inside)} {tex.equals(e.error_matrix)}")


def _angle(v: View) -> Steps:
    x, y = v.short.directions[0]
    yield v.para("step.angle", direction=v.tex.in_line([x, y]))
    slope = rf"\arctan \frac{{{v.tex(y)}}}{{{v.tex(x)}}}" if x != 0 else ""
    yield Formula(rf"\theta {slope and v.tex.sign(x, y)} {slope} {v.tex.equals(v.value('angle'))}^\circ")


def _scores(v: View) -> Steps:
    e, tex = v.short, v.tex
    yield v.para("step.standardize" if v.given.standardize else "step.centre")
    yield _by_observation(v, _each("y_#" if v.given.standardize else r"x_# - \bar{x}_#", v.d), e.centred)
    yield v.para("step.scores")
    if all(map(is_short, [*e.directions[0], *e.centred[0]])) and e.norms[0] != 1:
        working = rf"= \frac{{{tex.products(e.directions[0], e.centred[0])}}}{{{length_of(tex, e.norms[0])}}}"
    else:
        working = f"{tex.sign(*e.eigenvectors[0], *e.centred[0])} {tex.products(e.eigenvectors[0], e.centred[0])}"
    yield Formula(f"z_1 {working} {tex.equals(e.scores[0][0])}")
    yield _by_observation(v, _each("z_#", v.d), e.scores)


def _score_covariance(v: View) -> Steps:
    yield v.para("step.score_covariance")
    yield diagonalized(v)


def _roots(v: View) -> str:
    return ", ".join([rf"\sqrt{{{v.tex(x)}}}" for x in v.short.eigenvalues])


def _standardized_scores(v: View) -> Steps:
    yield v.para("step.standardized_scores", roots=_roots(v))
    yield _by_observation(v, _each("u_#", v.d), v.short.standardized_scores)


def _loadings(v: View) -> Steps:
    yield v.para("step.loadings", roots=_roots(v))
    yield Formula(rf"A = P \sqrt{{\Lambda}} {v.tex.equals(v.short.loadings)}")
    yield v.para("step.loadings-standardized" if v.given.standardize else "step.loadings-unscaled")


def _variable_correlations(v: View) -> Steps:
    deviations = ", ".join(rf"\sqrt{{{v.tex(row[i])}}}" for i, row in enumerate(v.short.sigma))
    yield v.para("step.variable_correlations", roots=deviations)
    symbol = rf"\left(\operatorname{{cor}}({v.x}_i, z_k)\right)"
    yield Formula(f"{symbol} {v.tex.equals(v.short.variable_correlations)}")


def _going_back(v: View, shown: str, matrix: Matrix, vector: Vector, point: Vector) -> Steps:
    origin = "" if v.given.standardize else f"{v.tex.column(v.short.origin)} + "
    sign = v.tex.sign(*(x for row in matrix for x in row))
    yield Formula(rf"\mathbf{{{v.x}}} {sign} {origin}{shown} {v.tex.column(vector)}")
    yield Formula(rf"\mathbf{{{v.x}}} {v.tex.equals(point)}")


def _from_scores(v: View) -> Steps:
    e = v.short
    yield v.para("step.from_scores")
    yield from _going_back(v, matrix_of(over_lengths(v, transpose(e.directions))), e.P, e.z, e.from_scores)


def _from_factors(v: View) -> Steps:
    e = v.short
    yield v.para("step.from_factors")
    yield from _going_back(v, v.tex.matrix(e.loadings), e.loadings, e.u, e.from_factors)


def _shares(v: View, name: str, tops: Vector, values: Vector) -> Steps:
    e, tex = v.short, v.tex
    yield v.para(f"step.{name}", trace=tex(e.trace))
    shares = []
    for top, share in zip(tops, values, strict=True):
        fraction = rf"\frac{{{tex(top)}}}{{{tex(e.trace)}}}"
        shares.append(tex.both(share) if fraction == tex(share) else f"{fraction} {tex.equals(share)}")
    yield Table([inline(symbol) for symbol in _each("z_#", v.d)], [list(map(inline, shares))])


def _explained(v: View) -> Steps:
    return _shares(v, "explained", v.short.eigenvalues, v.short.explained)


def _cumulative(v: View) -> Steps:
    return _shares(v, "cumulative", [total(v.short.eigenvalues[: k + 1]) for k in range(v.d)], v.short.cumulative)


def _reconstruction(v: View) -> Steps:
    terms = " + ".join(_each(r"z_# \mathbf{p}_#", v.given.components))
    yield v.para("step.reconstruction", terms=terms)
    e, tex, kept = v.short, v.tex, range(v.given.components)
    weights = [divide(e.projections[0][k], e.norms[k]) for k in kept]
    sums = [(1, tex.column(e.origin))] * any(e.origin) + [
        (w, tex.column(e.directions[k])) for k, w in enumerate(weights)
    ]
    yield Formula(rf"\tilde{{\mathbf{{{v.x}}}}} {tex.sign(*weights)} {tex.sum(sums)} {tex.equals(e.reconstruction[0])}")
    yield _by_observation(v, _each(rf"\tilde{{{v.x}}}_#", v.d), v.short.reconstruction)


def _reconstruction_error(v: View) -> Steps:
    e, tex = v.short, v.tex
    yield v.para("step.reconstruction_error", dropped=" + ".join(_each("z_#^2", v.d)[v.given.components :]) or "0")
    terms = f"{tex.sign(*e.errors)} {' + '.join(map(tex, e.errors))}" if 1 < len(e.errors) <= _LONGEST_SUM else ""
    yield Formula(f"E {terms} {tex.equals(e.reconstruction_error)}")


STEPS: dict[str, Callable[[View], Steps]] = {
    "mean": _mean,
    "covariance": _covariance,
    "correlation": _correlation,
    "variance_along": _variance_along,
    "error_matrix": _error_matrix,
    "characteristic": eigen_steps.characteristic,
    "eigenvalues": eigen_steps.eigenvalues,
    "eigenvectors": eigen_steps.eigenvectors,
    "P": eigen_steps.change_of_basis,
    "angle": _angle,
    "scores": _scores,
    "score_covariance": _score_covariance,
    "standardized_scores": _standardized_scores,
    "loadings": _loadings,
    "variable_correlations": _variable_correlations,
    "from_scores": _from_scores,
    "from_factors": _from_factors,
    "explained": _explained,
    "cumulative": _cumulative,
    "reconstruction": _reconstruction,
    "reconstruction_error": _reconstruction_error,
}


def step_blocks(view: View, name: str, shown: set[str]) -> Steps:
    """A part's worked step, after any that it uses and that are not yet `shown`. They are added to `shown`."""
    yield from _earlier_steps(view, name, shown)
    shown.add(name)
    yield from STEPS[name](view)


def _earlier_steps(view: View, name: str, shown: set[str]) -> Steps:
    for earlier in PARTS[name].uses:
        if PARTS[earlier].is_given(view.given):
            yield from _earlier_steps(view, earlier, shown)
        elif earlier not in shown:
            yield from step_blocks(view, earlier, shown)
