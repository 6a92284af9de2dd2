"""The three parts that ask what a result means. The expected values are worked by hand."""

import pytest
from helpers import mark, problems, save_exercise

import pcaquiz

# Eigenvalues 6, 1, so the first share is 6/7. The first vector is (2, 1)/√5, with correlations 0.980 and 0.775.
LEVEL = {"covariance": [[5, 2], [2, 2]]}
# Eigenvalues 12, 9, 6, with shares 4/9, 3/9, 2/9. The first vector is (1, -2, 2)/3.
CONTRAST = {"covariance": [[8, -2, 0], [-2, 9, -2], [0, -2, 10]]}


@pytest.mark.parametrize(
    ("given", "part", "right"),
    [
        (LEVEL, "components_to_keep", 1),
        (LEVEL | {"share": "0.9"}, "components_to_keep", 2),
        (LEVEL | {"share": "6/7"}, "components_to_keep", 1),
        (CONTRAST | {"share": "0.75"}, "components_to_keep", 2),
        (CONTRAST, "components_to_keep", 3),
        (LEVEL, "strongest_variable", 1),
        (CONTRAST, "strongest_variable", 2),
        (LEVEL, "interpretation", 1),
        ({"covariance": [[5, -2], [-2, 2]]}, "interpretation", 2),
        (CONTRAST, "interpretation", 3),
    ],
)
def test_only_the_right_number_earns_at_any_tolerance(given, part, right):
    earned = [n for n in (0, 1, 1.5, 2, 3, 4) if mark(given, {"tolerance": 2}, **{part: n})[part].points]
    assert earned == [right]


def test_they_follow_from_the_students_own_numbers():
    marks = mark(LEVEL, eigenvalues=[6, 2], explained=[0.75, 0.25], components_to_keep=2)
    assert marks["components_to_keep"].status == "follow_through"
    marks = mark(LEVEL, eigenvalues=[6, 1], eigenvectors=[[0.894, -0.447], [-0.447, 0.894]], interpretation=2)
    assert marks["interpretation"].status == "follow_through"
    marks = mark(LEVEL, variable_correlations=[[0.68, -0.2], [0.775, 0.632]], strongest_variable=2)
    assert marks["strongest_variable"].status == "follow_through"


@pytest.mark.parametrize("name", ["interpret-2x2", "interpret-3x3"])
def test_no_one_answer_serves_most_of_a_class(name):
    for part in ("components_to_keep", "strongest_variable", "interpretation"):
        sheets = problems(name, 120)
        for guess in (1, 2, 3, 4):
            right = sum(mark(_fields(problem.given), **{part: guess})[part].points for problem in sheets)
            assert right <= 0.7 * len(sheets), (part, guess)


def _fields(given):
    return {"covariance": given.covariance, "share": given.share}


def test_a_tie_in_a_teachers_own_problem_is_refused():
    exercise = save_exercise("own.toml", {"covariance": [[2, 1], [1, 2]]}, {"strongest_variable": 1})
    with pytest.raises(pcaquiz.QuizError, match="no one answer"):
        pcaquiz.make([exercise])


def test_a_solution_ends_by_reading_its_result():
    names = 'variables = ["rain (mm)", "sun (h)", "wind"]'
    pcaquiz.make([save_exercise("own.toml", CONTRAST, {"eigenvalues": 1}, extra=names)], formats=["md"])
    (path,) = [path for path in pcaquiz.make().folder.glob("solutions/*.md") if path.stem != "marking-key"]
    last = path.read_text("utf-8").splitlines()[-1]
    assert all(said in last for said in ("44.4%", "77.8%", "“sun” moves against “rain” and “wind”", "closely is “sun”"))


@pytest.mark.parametrize("typed", ["2", "(2)", "x2", "x_2", "x₂", "$x_{2}$", "２番", "2個"])
def test_a_choice_as_students_type_it(typed):
    assert mark(CONTRAST, strongest_variable=typed)["strongest_variable"].status == "correct"
