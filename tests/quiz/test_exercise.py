import pytest
from helpers import model_answers, save

import pcaquiz
from pcaquiz.parts import PARTS
from pcaquiz.quiz.exercise import load_exercise

GIVEN = "[given]\ncovariance = [[5, 2], [2, 2]]\n"
PART = "[parts]\neigenvalues = 1\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GIVEN + "[parts]\neigenvalue = 1", "unknown part 'eigenvalue'; did you mean 'eigenvalues'"),
        (GIVEN + "standardise = true\n" + PART, "did you mean 'standardize'"),
        ("[generate]\nlevel = 'medium'\n" + PART, "choose from easy, standard, hard"),
        ("size = 3\n[generate]\n" + PART, r"'size' belongs under \[generate\]"),
        (GIVEN + "[parts]\nscores = 1", r"'scores' needs 'observations' in \[given\]"),
        (GIVEN + "[parts]\nmean = 1", "'mean' needs 'data'"),
        ("[generate]\n[parts]\ncovariance = 1", 'put source = "data"'),
        ("[generate]\nsize = 3\n[parts]\nangle = 1", "needs two variables"),
        ("[given]\ncovariance = [[1, 1], [1, 1]]\nobservations = [[1, 2]]\n[parts]\nstandardized_scores = 1", "zero"),
        ("[given]\ncovariance = [[1, 0], [0, 1]]\n[parts]\nangle = 1", "ask for 'P' too"),
        (PART, r"either \[generate\] or \[given\]"),
        (GIVEN + "[parts]\neigenvalues = -1", "parts"),
        ("variables = ['a']\n" + GIVEN + PART, "needs 2 names"),
        (GIVEN + PART + "[marking.shares]\nnot_centred = 1", "did you mean 'not_centered'"),
        (GIVEN + "[parts", "not valid TOML"),
    ],
)
def test_a_bad_exercise_names_the_fix(text, message):
    with pytest.raises(pcaquiz.QuizError, match=f"^own.toml: .*{message}"):
        load_exercise(str(save("own.toml", "title = 'x'\n" + text)))


def test_a_float_means_the_decimal_as_written():
    text = "title = 'x'\n[given]\ncovariance = [[0.3, 0.1], [0.1, '3/10']]\n" + PART
    made = pcaquiz.make([save("own.toml", text)], formats=["md"])
    assert made.key.sheets[0].problems[0].given.covariance == [["0.3", "0.1"], ["0.1", "3/10"]]
    assert model_answers()[0]["problems"] == [{"eigenvalues": ["0.4", "0.2"]}]


@pytest.mark.parametrize("size", [2, 3])
def test_a_generated_exercise_may_ask_every_part_in_any_order(size):
    parts = "".join(f"{name} = 0.5\n" for name in reversed(PARTS) if name != "angle" or size == 2)
    text = f"title = 'All'\n[generate]\nsize = {size}\nsource = 'data'\ndivisor = 'n-1'\n[parts]\n{parts}"
    pcaquiz.make([save("all.toml", text)], students=3, seed=1, formats=["md", "html", "moodle", "stack"])
    assert [r.points for r in pcaquiz.grade("quiz/solutions/answers.json").results] == [(26 - size) / 2] * 3


def test_marking_rules_travel_in_the_key():
    path = save("own.toml", "title = 'x'\n" + GIVEN + PART + "[marking]\ntolerance = 0.5")
    code = pcaquiz.make([path], formats=["md"]).key.sheets[0].sheet
    path.unlink()
    assert (
        pcaquiz.grade(save("a.json", {"sheet": code, "problems": [{"eigenvalues": [6.25, 1]}]})).results[0].points == 1
    )
