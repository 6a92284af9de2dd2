"""An exercise on a teacher's data file."""

import shutil

import numpy as np
import pytest
from helpers import save

import pcaquiz

ROWS = [[f"{20 + (7 * n) % 11}.{n % 10}", str(3 + (5 * n) % 7)] for n in range(12)]
CSV = "Plant,height,site,width,age\n" + "".join(f"p{n},{h},A,{w},{n * n}\n" for n, (h, w) in enumerate(ROWS))
COLUMNS = 'data = "plants.csv"\ncolumns = ["height", "width"]\n'


def exercise(given, csv=CSV):
    save("week3/plants.csv", csv)
    return save("week3/plants.toml", f"title = 'x'\n[given]\n{given}\n[parts]\ncovariance = 1\neigenvalues = 2")


def tables(key):
    return [np.array(sheet.problems[0].given.data, dtype=float).tolist() for sheet in key.sheets]


def test_the_named_columns_are_the_problem_and_name_its_variables():
    made = pcaquiz.make([exercise(COLUMNS)], formats=["md"])
    assert tables(made.key) == [np.array(ROWS, dtype=float).tolist()]
    assert made.key.exercises["plants"].variables == ("height", "width")
    assert "'age'" in " ".join(made.warnings)


def test_each_student_has_their_own_rows_and_late_ones_need_only_the_key():
    before = tables(pcaquiz.make([exercise(COLUMNS + "sample = 5")], students=20, formats=["md"]).key)
    shutil.rmtree("week3")
    after = tables(pcaquiz.make(students=30, formats=["md"]).key)
    assert after[:20] == before
    assert len({str(table) for table in after}) == 30
    assert all(len(table) == 5 and row in np.array(ROWS, dtype=float).tolist() for table in after for row in table)
    assert {result.points for result in pcaquiz.grade("quiz/solutions/answers.json").results} == {3}


def test_no_sample_is_a_special_case_or_anothers_rows_again():
    # Of the ten sets of three rows, three hold the doubled point twice and two more lie on a line. Two pairs are alike.
    path = exercise('data = "plants.csv"\nsample = 3', "x,y\n0,0\n0,0\n2,1\n4,2\n1,7\n")
    for table in tables(pcaquiz.make([path], students=3, formats=["md"]).key):
        assert np.linalg.matrix_rank(np.cov(np.transpose(table))) == 2
    with pytest.raises(pcaquiz.QuizError, match="only 3 different samples"):
        pcaquiz.make(students=4)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ('data = "none.csv"', "none.csv"),
        ('data = "plants.csv"\ncolumns = ["height", "weight"]', "weight"),
        ('data = "plants.csv"\ncolumns = "height"', "must be a list"),
        ('data = [[1, 2], [3, 5]]\ncolumns = ["a", "b"]', "needs a data file"),
        (COLUMNS + "sample = 12", "fewer than the data's 12 rows"),
        (COLUMNS + "sample = 2", "more than the 2 variables"),
        (COLUMNS + "sample = 'five'", "sample"),
        (COLUMNS + "samples = 5", "did you mean 'sample'"),
    ],
)
def test_a_bad_data_exercise_names_the_fix(given, message):
    with pytest.raises(pcaquiz.QuizError, match=f"plants.toml: .*{message}"):
        pcaquiz.make([exercise(given)])
