"""Using the report in a browser."""

from pathlib import Path


def open_report(page):
    page.goto(Path("results/report.html").resolve().as_uri())


def saved(page):
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(download.value.suggested_filename)
    return download.value.suggested_filename
