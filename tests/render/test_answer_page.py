"""The answer page in a real browser."""

from pathlib import Path

import numpy as np
import pytest
import student
from playwright.sync_api import sync_playwright

import pcaquiz


@pytest.fixture
def page(program):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium-browser", "google-chrome"))
        yield browser.new_page(viewport={"width": 360, "height": 700})
        browser.close()


def test_fill_in_by_keyboard_on_a_phone_reload_save_and_grade(page):
    sheet = pcaquiz.make(["basis-3x3", "projection-2x2", "why-3x3"], formats=["html"]).key.sheets[0]
    address, requests, errors = next(Path("quiz/worksheets").glob("*.html")).resolve().as_uri(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    labels = [box.get_attribute("aria-label") for box in page.locator("input").all()]
    assert len(set(filter(None, labels))) == len(labels)

    work = [student.answers(problem, np.random.default_rng(0), decimals=3) for problem in sheet.problems]
    page.keyboard.press("Tab")
    for text in ["Zoë", "007", *(x for answers in work for value in answers.values() for x in np.ravel(value))]:
        page.keyboard.insert_text(str(text))
        page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "save"
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button").press("Enter")
    download.value.save_as("saved.json")

    (result,) = pcaquiz.grade("saved.json").results
    assert (result.student, result.name, result.points) == ("007", "Zoë", sheet.max_points)
    assert (set(requests), errors) == ({address}, [])
    page.locator("input").last.fill("")
    page.get_by_role("button").click()
    assert "Empty boxes: 1." in page.get_by_role("status").inner_text()
