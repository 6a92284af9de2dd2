"""What a sheet asks: the given, each part's question, and its answer boxes."""

from collections.abc import Iterator
from functools import cache, lru_cache

from pcaquiz.marking.marks import rounded
from pcaquiz.parts import PARTS, Shape, needs_notation
from pcaquiz.pca.surds import Matrix, Vector
from pcaquiz.quiz.key import part_letter
from pcaquiz.quiz.mathematics import split_text
from pcaquiz.render.blocks import Block, Box, Figure, Formula, Grid, Heading, Paragraph, Table, Text, inline
from pcaquiz.render.figures import scatter
from pcaquiz.render.numbers import POWERS, bracketed, given_tex, matrix_of
from pcaquiz.render.view import MEAN, View
from pcaquiz.words import Words


def points_text(words: Words, points: float) -> str:
    return words("sheet.point" if points == 1 else "sheet.points", points=rounded(points))


def with_own_text(text: Text) -> Text:
    """The teacher's words may hold mathematics. Each split has an odd length, so text and TeX still alternate."""
    return tuple(new for at, piece in enumerate(text) for new in ((piece,) if at % 2 else split_text(piece)))


def problem_heading(view: View, index: int, aside: str | None = None) -> Heading:
    points = points_text(view.words, sum(view.problem.parts.values()))
    title = view.text("sheet.problem", number=index + 1, title=view.exercise.title)
    return Heading(2, with_own_text(title), aside or points)


def part_heading(view: View, name: str, aside: str | None = None) -> Heading:
    return _part_heading(view.words, part_letter(view.problem, name), name, view.problem.parts[name], aside)


@lru_cache(maxsize=256)
def _part_heading(words: Words, letter: str, name: str, points: float, aside: str | None) -> Heading:
    return Heading(3, (f"({letter}) {words(f'part.{name}')}",), points_text(words, points) if aside is None else aside)


def _vector(vector: Vector) -> str:
    return bracketed(", ".join(map(given_tex, vector))) + r"^\top"


def _table(rows: Matrix, first: int = 0) -> Table:
    head = [("",), *(inline(f"x_{i + 1}") for i in range(len(rows[0])))]
    return Table(head, [[inline(point(i)), *(inline(given_tex(x)) for x in row)] for i, row in enumerate(rows, first)])


def point(index: int) -> str:
    return rf"\mathbf{{x}}^{{({index + 1})}}"


def given_blocks(view: View) -> Iterator[Block]:
    given, exact, words = view.given, view.short, view.words
    opening = view.exercise.introduction
    if names := view.exercise.variables:
        legend = view.text(f"given.variables-{view.d}", **{f"name{i + 1}": name for i, name in enumerate(names)})
        yield Paragraph(with_own_text((opening + (opening and words("language.space")) + legend[0], *legend[1:])))
    elif opening:
        yield Paragraph(split_text(opening))
    if exact.data:
        yield view.para("given.data", n=len(exact.data), divisor=given.divisor)
        yield _table(exact.data)
    else:
        covariance = f"{view.C} = {matrix_of(map(given_tex, row) for row in exact.covariance)}"
        shows_mean = given.mean or given.observations or given.z or given.u
        mean = rf"{MEAN} = {matrix_of([given_tex(x)] for x in exact.mean)}, \qquad " if shows_mean else ""
        yield view.para("given.mean-and-covariance" if mean else "given.covariance")
        yield Formula(mean + covariance)
    if given.observations and (view.first_point or not exact.data):
        yield view.para("given.new-observations" if exact.data else "given.observations")
        yield _table(exact.points, view.first_point)
    if given.standardize:
        yield view.para("given.standardize")


def question(view: View, name: str) -> Paragraph:
    exact = view.short
    vector = {"direction": exact.direction, "z": exact.z, "u": exact.u}.get(PARTS[name].needs or "")
    k = view.given.components
    key = view.words.either(f"ask.{name}", "one" if k == 1 else "several")
    points = _points(view.first_point, len(exact.points))
    return view.para(key, points=points, divisor=view.given.divisor, k=k, vector=_vector(vector) if vector else "")


def asked(view: View, name: str) -> list[Paragraph]:
    return [question(view, name)]


@cache
def _points(first: int, count: int) -> str:
    names = [point(first + i) for i in range(count)]
    return ", ".join(names if count < 4 else (names[0], r"\ldots", names[-1]))


def notation(view: View) -> Iterator[Block]:
    """Defines P and Λ for a problem that uses them without asking for them first."""
    if needs_notation(list(view.problem.parts)):
        yield view.para("given.notation")


def grid(view: View, index: int, name: str) -> Grid:
    return _grid(index, name, PARTS[name].shape(view.given), view.x, view.first_point, view.words)


@lru_cache(maxsize=256)
def _grid(index: int, name: str, shape: Shape, letter: str, first_point: int, words: Words) -> Grid:
    part = PARTS[name]

    def labels(axis: str, count: int) -> list[str]:
        if axis == "c":
            return [power or "1" for power in POWERS[-count:]]
        if axis == "n":
            return [point(first_point + i) for i in range(count)]
        symbol = part.symbol if axis == "k" else part.variable(letter)
        return [f"{symbol}_{i + 1}" for i in range(count)]

    def box(*at: int) -> Box:
        place = "vector-entry" if part.lists_vectors else ("answer", "value", "entry")[len(at)]
        where = words(f"place.{place}", row=at and at[0] + 1, column=at and at[-1] + 1)
        label = words("place.box", number=index + 1, part=words(f"part.{name}"), place=where)
        return Box(".".join(map(str, (index, name, *at))), label)

    if not shape:
        return Grid(index, name, [], [part.symbol], [[box()]])
    if len(shape) == 1:
        return Grid(index, name, labels(part.axes, shape[0]), [], [[box(j) for j in range(shape[0])]])
    rows = [[box(i, j) for j in range(shape[1])] for i in range(shape[0])]
    return Grid(index, name, labels(part.axes[1], shape[1]), labels(part.axes[0], shape[0]), rows)


def question_blocks(view: View, index: int, with_figure: bool = False) -> Iterator[Block]:
    yield problem_heading(view, index)
    yield from given_blocks(view)
    if with_figure and view.d == 2 and view.short.data:
        drawing = scatter(view.numeric.given.data)
        yield Figure(drawing, view.text("figure.scatter"), view.words("figure.scatter"))
    yield from notation(view)
    for name in view.problem.parts:
        yield part_heading(view, name)
        yield from asked(view, name)
        yield grid(view, index, name)
