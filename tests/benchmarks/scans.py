"""How well scans are read: python tests/benchmarks/scans.py [SHEETS] [--tuning]

Each sheet of the default quiz is filled in twice with MNIST digits: once with right answers, and once with a near miss
in every box. Half of the sheets are scanned, and half are photographed.
"""

import io
import resource
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np
import paper
import student

import pcaquiz
from pcaquiz.collect.inbox import Inbox
from pcaquiz.scan.reader import Scans


def right_answers(sheet, rng):
    """Each box's name, and its text to three decimal places."""
    texts = {}
    for index, problem in enumerate(sheet.problems):
        for part, value in student.answers(problem, np.random.default_rng(rng.getrandbits(32))).items():
            for at, number in np.ndenumerate(value):
                texts[".".join(map(str, (index, part, *at)))] = f"{round(number, 3) + 0:.3f}".removesuffix(".000")
    return texts


def is_close(text, right):
    """Within the default tolerance."""
    try:
        return abs(float(text) - float(right)) <= 0.01001
    except ValueError:
        return False


def near_miss(right, rng):
    """A wrong answer that a single misread mark would make right: mostly one digit, or else the sign or the point."""
    while True:
        at = rng.randrange(len(right))
        wrong = rng.choice(
            [
                *[right[:at] + str(rng.randrange(10)) + right[at + 1 :] if right[at].isdigit() else right] * 8,
                right.removeprefix("-") if right.startswith("-") else f"-{right}",
                right.replace(".", ""),
            ]
        )
        if not is_close(wrong, right):
            return wrong


def entry(answers, box):
    index, part, *at = box.split(".")
    return np.array(answers[int(index)][part], dtype=object)[tuple(map(int, at))]


def measure(folder, count, held_out=True):
    """Counts of right and wrong boxes, of those whose reading would earn with no one looking, and of time."""
    key = pcaquiz.make(students=count, seed=7 + held_out, formats=["pdf"], out=folder).key
    inbox, tally = Inbox(key), Counter()
    scans = Scans(inbox, paper.MODEL)
    for number, sheet in enumerate(key.sheets):
        rng = Random(f"{number} {held_out}")
        right = right_answers(sheet, rng)
        blank = paper.pages_of(Path(folder, "worksheets", f"{sheet.sheet}.pdf"))
        for kind, texts in (("right", right), ("wrong", {box: near_miss(text, rng) for box, text in right.items()})):
            pen = paper.Pen(rng.getrandbits(32), held_out)
            pages = pen.fill([page.copy() for page in blank], ["1234567", *texts.values()])
            if number % 2:
                files = [paper.photographed(page, pen.rng) for page in pages]
            else:
                files = [paper.stack_of([paper.scanned(page, pen.rng) for page in pages])]
            inbox.submissions.clear()
            started, started_cpu = time.perf_counter(), time.process_time()
            for file in files:
                scans.read(sheet.sheet, io.BytesIO(file))
            tally.update(seconds=time.perf_counter() - started, cpu=time.process_time() - started_cpu, pages=len(pages))
            tally[kind] += len(texts)
            for page in inbox.submissions:
                for box in set(page.scan.pictures) - set(page.scan.doubted):
                    reading = entry(page.answers, box)
                    tally[f"{kind} earns"] += is_close(reading, right[box])
                    tally["taken for empty"] += reading == ""
    tally["pages rejected"] = len(inbox.rejected)
    return tally


if __name__ == "__main__":
    sheets = int(next((argument for argument in sys.argv[1:] if argument.isdigit()), 100))
    with TemporaryDirectory() as scratch:
        tally = measure(scratch, sheets, held_out="--tuning" not in sys.argv)
    print(f"right boxes that settle alone: {tally['right earns']:,} of {tally['right']:,}", end=" ")
    print(f"({tally['right earns'] / tally['right']:.1%}; at least 95%)")
    print(f"wrong boxes that earn: {tally['wrong earns']} of {tally['wrong']:,} (at most 1 in 1,000)")
    print(f"written boxes taken for empty: {tally['taken for empty']}")
    print(f"pages rejected: {tally['pages rejected']} of {tally['pages']}")
    print(f"seconds a page: {tally['seconds'] / tally['pages']:.2f}, of CPU: {tally['cpu'] / tally['pages']:.2f}")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
