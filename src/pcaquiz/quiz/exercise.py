"""Exercise files: what to generate or give, what to ask, and how to mark it."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import asdict, replace

from pcaquiz.errors import QuizError, unknown
from pcaquiz.files import about, decode, one_line, read_bytes
from pcaquiz.parts.checks import check_asked, check_solvable
from pcaquiz.parts.mistakes import SHARES
from pcaquiz.parts.tolerance import DEFAULT_TOLERANCE
from pcaquiz.pca.given import Divisor, Given, as_text, check_given
from pcaquiz.words import Words

Level = Literal["easy", "standard", "hard"]
Source = Literal["covariance", "data", "correlation", "repeated"]
Points = Annotated[int, Meta(ge=0, le=10_000)] | Annotated[float, Meta(ge=0, le=10_000)]
_Mean = Annotated[int, Meta(ge=-(10**6), le=10**6)]
_Deviation = Annotated[int, Meta(ge=1, le=1000)]

_BUNDLED = Path(str(files("pcaquiz.exercises")))


class Recipe(Struct, forbid_unknown_fields=True, frozen=True):
    """The [generate] table."""

    size: Literal[2, 3] = 2
    level: Level = "standard"
    source: Source = "covariance"
    divisor: Divisor = "n"
    observations: Annotated[int, Meta(ge=1, le=5)] = 2
    components: int = 1
    means: tuple[tuple[_Mean, _Mean], ...] = ()
    deviations: tuple[Annotated[tuple[_Deviation, ...], Meta(min_length=1, max_length=6)], ...] = ()


class Rules(Struct, forbid_unknown_fields=True, frozen=True):
    """The [marking] table."""

    tolerance: Annotated[float, Meta(ge=1e-9, le=1e6)] = DEFAULT_TOLERANCE
    follow_through: bool = True
    shares: dict[str, Annotated[float, Meta(ge=0, le=1)]] = field(default_factory=dict)


class Exercise(Struct, omit_defaults=True, forbid_unknown_fields=True, frozen=True):
    title: str
    parts: dict[str, Points]
    introduction: str = ""
    variables: tuple[str, ...] = ()
    generate: Recipe | None = None
    given: Given | None = None
    marking: Rules = field(default_factory=Rules)

    def translated(self, words: Words) -> "Exercise":
        return replace(
            self,
            title=words.translate(self.title),
            introduction=words.translate(self.introduction),
            variables=tuple(map(words.translate, self.variables)),
        )

    def adjusted(self, level: str | None, divisor: str | None) -> "Exercise":
        """With the level and divisor of the command line, where it is generated."""
        if self.generate is None:
            return self
        changes = {name: value for name, value in (("level", level), ("divisor", divisor)) if value}
        _check_choices(changes)
        return replace(self, generate=replace(self.generate, **changes))


def bundled_names() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.toml"))


def exercise_path(name: str) -> Path:
    if name.lower() in bundled_names():
        return _BUNDLED / f"{name.lower()}.toml"
    if Path(name).suffix or Path(name).is_file():
        return Path(name)
    raise QuizError(f"{unknown('exercise', name, bundled_names())} (`pcaquiz list` shows them all)")


def load_exercise(name: str) -> Exercise:
    path = exercise_path(name)
    with about(name):
        text = path.read_text("utf-8") if path.parent == _BUNDLED else decode(read_bytes(path))
        try:
            return exercise_from(tomllib.loads(text))
        except (ValueError, RecursionError) as error:
            raise QuizError(f"not valid TOML: {error}") from None


def exercise_from(tables: dict[str, Any]) -> Exercise:
    _check_keys(tables)
    try:
        exercise = msgspec.convert(tables, Exercise)
    except msgspec.ValidationError as error:
        raise QuizError(str(error).replace("$.", "").replace("Object missing", "missing the")) from None
    check_exercise(exercise)
    given = exercise.given and Given(**{k: as_text(v) for k, v in asdict(exercise.given).items()})
    return replace(
        exercise,
        given=given,
        title=one_line(exercise.title),
        introduction=one_line(exercise.introduction),
        variables=tuple(map(one_line, exercise.variables)),
    )


def _check_keys(tables: dict[str, Any]) -> None:
    structs: dict[str, type[Struct]] = {"": Exercise, "generate": Recipe, "given": Given, "marking": Rules}
    for name, struct in structs.items():
        table = tables.get(name) if name else tables
        if not isinstance(table, dict):
            continue
        for key in table:
            if key in struct.__struct_fields__:
                continue
            for home, other in structs.items():
                if key in other.__struct_fields__:
                    place = f"under [{home}]" if home else "at the top of the file, above every [table]"
                    raise QuizError(f"'{key}' belongs {place}")
            raise unknown(f"[{name}] key" if name else "key", key, struct.__struct_fields__)
        _check_choices(table)


def _check_choices(table: dict[str, Any]) -> None:
    for key, kind in (("level", Level), ("source", Source), ("divisor", Divisor)):
        if key in table and table[key] not in get_args(kind):
            raise unknown(key, str(table[key]), get_args(kind))


def check_exercise(exercise: Exercise) -> None:
    if not any(exercise.parts.values()):
        raise QuizError("[parts] must give points to at least one part, as in: eigenvalues = 2")
    for code in exercise.marking.shares:
        if code not in SHARES:
            raise unknown("diagnosis", code, SHARES)
    if exercise.given and not exercise.generate:
        size = exercise.given.size
        check_given(exercise.given)
        check_asked(exercise.given, exercise.parts)
        check_solvable(exercise.given, exercise.parts)
    elif exercise.generate and not exercise.given:
        size = exercise.generate.size
        _check_recipe(exercise.generate, list(exercise.parts))
    else:
        raise QuizError("an exercise needs either [generate] or [given], and not both")
    if len(exercise.variables) not in (0, size):
        raise QuizError(f"'variables' needs {size} names, one for each variable")


def _check_recipe(recipe: Recipe, names: list[str]) -> None:
    for name in names:
        if name in ("mean", "covariance", "error_matrix") and recipe.source != "data":
            raise QuizError(f"the part '{name}' needs a data table; put source = \"data\" under [generate]")
    row: list[Any] = [1] * recipe.size
    check_asked(Given(data=[row], direction=row, z=row, u=row), names)
    if recipe.source == "repeated" and recipe.size != 3:
        raise QuizError('source = "repeated" needs size = 3')
    if not 1 <= recipe.components < recipe.size:
        raise QuizError(f"'components' must be from 1 to {recipe.size - 1}")
    for key in ("means", "deviations"):
        if len(getattr(recipe, key)) not in (0, recipe.size):
            raise QuizError(f"'{key}' needs {recipe.size} lists, one for each variable")
    if any(low > high or low == high == 0 for low, high in recipe.means):
        raise QuizError("each of 'means' must be [lowest, highest], and hold a number other than 0")
    if recipe.deviations and recipe.source != "correlation":
        raise QuizError("'deviations' needs source = \"correlation\"")
