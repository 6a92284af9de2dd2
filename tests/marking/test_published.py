"""Published worked examples, set as exercises and answered as printed."""

import pytest
from helpers import model_answers, save, save_exercise

import pcaquiz

SMITH = {
    "data": [
        [2.5, 2.4],
        [0.5, 0.7],
        [2.2, 2.9],
        [1.9, 2.2],
        [3.1, 3.0],
        [2.3, 2.7],
        [2.0, 1.6],
        [1.0, 1.1],
        [1.5, 1.6],
        [1.1, 0.9],
    ],
    "divisor": "n-1",
}
EXAMPLES = {
    # L. Smith's PCA tutorial, as reprinted in Accord.NET's tests
    "smith": (
        SMITH,
        {
            "eigenvalues": "1.28402771, 0.0490833989",
            "eigenvectors": ["-0.677873399, -0.735178656", "-0.735178656, 0.677873399"],
        },
    ),
    # L. Smith's PCA tutorial, as reprinted in Accord.NET's tests
    "smith_scores": (
        SMITH,
        {
            "scores": [
                "0.827970186, -0.175115307",
                "-1.77758033, 0.142857227",
                "0.992197494, 0.384374989",
                "0.274210416, 0.130417207",
                "1.67580142, -0.209498461",
                "0.912949103, 0.175282444",
                "-0.099109437, -0.349824698",
                "-1.14457216, 0.046417258",
                "-0.438046137, 0.017764629",
                "-1.22382056, -0.162675287",
            ]
        },
    ),
    # a widely copied four-point example, from public study notes
    "four_point": (
        {"data": [[4, 11], [8, 4], [13, 5], [7, 14]], "divisor": "n-1"},
        {
            "covariance": ["14, -11", "-11, 23"],
            "eigenvalues": "30.3849, 6.6151",
            "eigenvectors": ["0.5574, -0.8303", "0.8303, 0.5574"],
        },
    ),
    # Johnson and Wichern's 3x3 example, as reprinted in public course notes
    "jw_3x3": (
        {"covariance": [[1, -2, 0], [-2, 5, 0], [0, 0, 2]]},
        {"eigenvalues": "5.83, 2.00, 0.17", "eigenvectors": ["0.383, -0.924, 0", "0, 0, 1", "0.924, 0.383, 0"]},
    ),
    # Lay's weight and height problem, as reprinted in public notes
    "lay_weight_height": (
        {"data": [[120, 61], [125, 60], [125, 64], [135, 68], [145, 72]], "divisor": "n-1"},
        {"covariance": ["100.0, 47.5", "47.5, 25.0"], "eigenvalues": "123.02, 1.98"},
    ),
    # public study notes, worked at two decimals throughout
    "six_point_divisor_n": (
        {"data": [[2, 1], [3, 5], [4, 3], [5, 6], [6, 7], [7, 8]], "divisor": "n"},
        {"covariance": ["2.92, 3.67", "3.67, 5.67"], "eigenvalues": "8.22, 0.38"},
    ),
    # LuchaoQi/machine-learning, PCA/Example.md
    "five_point_exact": (
        {"data": [[-1, -2], [-1, 0], [0, 0], [2, 1], [0, 1]], "divisor": "n"},
        {
            "covariance": ["6/5, 4/5", "4/5, 6/5"],
            "eigenvalues": "2, 2/5",
            "eigenvectors": ["1/sqrt(2), 1/sqrt(2)", "-1/sqrt(2), 1/sqrt(2)"],
        },
    ),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_printed_answers_and_our_own_are_correct(name):
    given, printed = EXAMPLES[name]
    pcaquiz.make([save_exercise("own.toml", given, dict.fromkeys(printed, 2))], formats=["md", "moodle"])
    ours = model_answers()[0]
    report = pcaquiz.grade(save("answers.json", [ours, ours | {"problems": [printed]}]))
    assert [mark.status for result in report.results for *_, mark in result.parts()] == ["correct"] * 2 * len(printed)
