"""The worked step of each part, with the sheet's own numbers."""

from collections.abc import Callable, Iterator
from itertools import combinations

from pcaquiz.pca.exact import Matrix, transpose
from pcaquiz.pca.surds import divide, dot, root, tidy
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
    sums = [tidy(sum(column)) for column in transpose(v.exact.data)]
    yield v.para("step.mean", n=len(v.exact.data))
    yield Formula(rf"{MEAN} = \frac{{1}}{{{len(v.exact.data)}}} {v.tex.column(sums)} {v.tex.equals(v.exact.mean)}")


def _covariance(v: View) -> Steps:
    e, m = v.exact, v.given.m
    deviations = e.less_mean(e.data)
    yield v.para("step.deviations")
    yield _by_observation(v, _each(r"x_# - \bar{x}_#", v.d), deviations, first=0)
    yield v.para("step.covariance", divisor=v.given.divisor, m=m)
    if len(deviations) <= _LONGEST_SUM and all(type(x) is int for row in deviations for x in row):
        terms = v.tex.products(*transpose(deviations)[:2])
        yield Formula(rf"\Sigma_{{12}} = \frac{{{terms}}}{{{m}}} {v.tex.equals(e.covariance[0][1])}")
    yield Formula(rf"\Sigma = \frac{{1}}{{{m}}} {v.tex.matrix(e.products)} {v.tex.equals(e.covariance)}")


def _correlation(v: View) -> Steps:
    e, tex = v.exact, v.tex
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
    e, tex = v.exact, v.tex
    norm, image = dot(e.direction, e.direction), [dot(row, e.direction) for row in e.sigma]
    yield v.para("step.variance_along", w=tex.in_line(e.direction))
    yield Formula(unit_vector(v, r"\mathbf{p}", e.direction) + rf"{AND}{v.S} \mathbf{{w}} {tex.equals(image)}")
    yield Formula(
        rf"V = \frac{{\mathbf{{w}}^\top {v.S} \mathbf{{w}}}}{{\mathbf{{w}}^\top \mathbf{{w}}}} {tex.sign(*image)} "
        rf"\frac{{{tex.products(e.direction, image)}}}{{{tex(norm)}}} {tex.equals(e.variance_along)}"
    )


def _error_matrix(v: View) -> Steps:
    e, tex, m = v.exact, v.tex, v.given.m
    yield v.para("step.error_matrix", m=m)
    yield Formula(
        rf"E(\mathbf{{p}}) = {m} \left(\operatorname{{tr}} {v.S} - \mathbf{{p}}^\top {v.S} \mathbf{{p}}\right)"
        rf" = \mathbf{{p}}^\top \left({m} \left({tex(e.trace)} I - {v.S}\right)\right) \mathbf{{p}}"
    )
    inside = [[-x for x in row] for row in e.shifted(e.trace)]
    yield Formula(f"M {tex.sign(*inside[0])} {m} {tex.matrix(inside)} {tex.equals(e.error_matrix)}")


def _angle(v: View) -> Steps:
    (x, y), angle = v.exact.directions[0], v.exact.angle
    yield v.para("step.angle", direction=v.tex.in_line([x, y]))
    slope = rf"\arctan \frac{{{v.tex(y)}}}{{{v.tex(x)}}}" if x != 0 else ""
    yield Formula(rf"\theta {slope and v.tex.sign(x, y)} {slope} {v.tex.equals(angle)}^\circ")


def _scores(v: View) -> Steps:
    e, tex = v.exact, v.tex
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
    return ", ".join([rf"\sqrt{{{v.tex(x)}}}" for x in v.exact.eigenvalues])


def _standardized_scores(v: View) -> Steps:
    yield v.para("step.standardized_scores", roots=_roots(v))
    yield _by_observation(v, _each("u_#", v.d), v.exact.standardized_scores)


def _loadings(v: View) -> Steps:
    yield v.para("step.loadings", roots=_roots(v))
    yield Formula(rf"A = P \sqrt{{\Lambda}} {v.tex.equals(v.exact.loadings)}")
    yield v.para("step.loadings-standardized" if v.given.standardize else "step.loadings-unscaled")


def _variable_correlations(v: View) -> Steps:
    deviations = ", ".join(rf"\sqrt{{{v.tex(row[i])}}}" for i, row in enumerate(v.exact.sigma))
    yield v.para("step.variable_correlations", roots=deviations)
    symbol = rf"\left(\operatorname{{cor}}({v.x}_i, z_k)\right)"
    yield Formula(f"{symbol} {v.tex.equals(v.exact.variable_correlations)}")


def _back(v: View, name: str) -> Steps:
    e = v.exact
    matrix, vector = (e.P, e.z) if name == "from_scores" else (e.loadings, e.u)
    shown = matrix_of(over_lengths(v, transpose(e.directions))) if name == "from_scores" else v.tex.matrix(matrix)
    origin = "" if v.given.standardize else f"{v.tex.column(v.exact.origin)} + "
    yield v.para(f"step.{name}")
    sign = v.tex.sign(*(x for row in matrix for x in row))
    yield Formula(rf"\mathbf{{{v.x}}} {sign} {origin}{shown} {v.tex.column(vector)}")
    yield Formula(rf"\mathbf{{{v.x}}} {v.tex.equals(getattr(v.exact, name))}")


def _shares(v: View, name: str, tops: list[str]) -> Steps:
    e, tex = v.exact, v.tex
    yield v.para(f"step.{name}", trace=tex(e.trace))
    shares = []
    for top, share in zip(tops, getattr(e, name), strict=True):
        fraction = rf"\frac{{{top}}}{{{tex(e.trace)}}}"
        shares.append(tex.both(share) if fraction == tex(share) else f"{fraction} {tex.equals(share)}")
    yield Table([inline(symbol) for symbol in _each("z_#", v.d)], [list(map(inline, shares))])


def _cumulative(v: View) -> Steps:
    return _shares(v, "cumulative", [v.tex(tidy(sum(v.exact.eigenvalues[: k + 1]))) for k in range(v.d)])


def _reconstruction(v: View) -> Steps:
    terms = " + ".join(_each(r"z_# \mathbf{p}_#", v.given.components))
    yield v.para("step.reconstruction", terms=terms)
    e, tex, kept = v.exact, v.tex, range(v.given.components)
    weights = [divide(e.projections[0][k], e.norms[k]) for k in kept]
    sums = [(1, tex.column(e.origin))] * any(e.origin) + [
        (w, tex.column(e.directions[k])) for k, w in enumerate(weights)
    ]
    yield Formula(rf"\tilde{{\mathbf{{{v.x}}}}} {tex.sign(*weights)} {tex.sum(sums)} {tex.equals(e.reconstruction[0])}")
    yield _by_observation(v, _each(rf"\tilde{{{v.x}}}_#", v.d), v.exact.reconstruction)


def _reconstruction_error(v: View) -> Steps:
    e, tex = v.exact, v.tex
    yield v.para("step.reconstruction_error", dropped=" + ".join(_each("z_#^2", v.d)[v.given.components :]) or "0")
    terms = f"{tex.sign(*e.errors)} {' + '.join(map(tex, e.errors))}" if 1 < len(e.errors) <= _LONGEST_SUM else ""
    yield Formula(f"E {terms} {tex.equals(e.reconstruction_error)}")


# Each part's step, and the steps whose results it uses.
STEPS: dict[str, tuple[Callable[[View], Steps], tuple[str, ...]]] = {
    "mean": (_mean, ()),
    "covariance": (_covariance, ("mean",)),
    "correlation": (_correlation, ("covariance",)),
    "variance_along": (_variance_along, ("correlation",)),
    "error_matrix": (_error_matrix, ("correlation",)),
    "characteristic": (eigen_steps.characteristic, ("correlation",)),
    "eigenvalues": (eigen_steps.eigenvalues, ("characteristic",)),
    "eigenvectors": (eigen_steps.eigenvectors, ("eigenvalues",)),
    "P": (eigen_steps.change_of_basis, ("eigenvectors",)),
    "angle": (_angle, ("eigenvectors",)),
    "scores": (_scores, ("P",)),
    "score_covariance": (_score_covariance, ("P",)),
    "standardized_scores": (_standardized_scores, ("scores",)),
    "loadings": (_loadings, ("P",)),
    "variable_correlations": (_variable_correlations, ("loadings",)),
    "from_scores": (lambda v: _back(v, "from_scores"), ("P",)),
    "from_factors": (lambda v: _back(v, "from_factors"), ("loadings",)),
    "explained": (lambda v: _shares(v, "explained", list(map(v.tex, v.exact.eigenvalues))), ("eigenvalues",)),
    "cumulative": (_cumulative, ("eigenvalues",)),
    "reconstruction": (_reconstruction, ("scores",)),
    "reconstruction_error": (_reconstruction_error, ("scores",)),
}


def working_for(view: View, name: str, shown: set[str]) -> Iterator[str]:
    """The steps that lead to a part and are not yet shown, ending with its own. They are added to `shown`."""
    for earlier in STEPS[name][1]:
        yield from _needed(view, earlier, shown)
    shown.add(name)
    yield name


def _needed(view: View, name: str, shown: set[str]) -> Iterator[str]:
    if name == "correlation" and not view.given.standardize:
        name = "covariance"
    is_given = name in ("mean", "covariance") and not view.given.data
    if name not in shown and not is_given:
        yield from working_for(view, name, shown)
