"""Times whole processes against `python -c "import numpy, sympy"`. Run it as: python tests/benchmarks/speed.py

It exits with 1 if a target is missed. It needs Linux or macOS; the PDF line needs TeX.
"""

import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
PCAQUIZ = str(Path(sys.executable).with_name("pcaquiz"))
# The obvious way to read answers: nothing but sympy's parser on each entry, with no marking.
BASELINE = """
import json, sys
from sympy import parse_expr
def read(x):
    return [read(y) for y in x] if isinstance(x, list) else float(parse_expr(str(x)))
for submission in json.load(open(sys.argv[1])):
    [read(value) for problem in submission["problems"] for value in problem.values()]
"""


def timed(command):
    """Seconds, and peak memory in MB."""
    shutil.rmtree("quiz", ignore_errors=True)
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def prepare(count):
    """Submissions typed as text: half exact and half in decimals, with a mistake in every fourth."""
    sys.path.insert(0, str(Path(__file__).parent.parent))
    import numpy as np
    import student

    import pcaquiz

    folder, rng = Path(f"class{count}"), np.random.default_rng(0)
    key = pcaquiz.make(students=count, seed=1, formats=["moodle"], out=folder).key
    submissions = json.loads((folder / "solutions/answers.json").read_text())
    slips = [slips for _, family, _, slips in student.MISTAKES if family == "cov"]
    for n, (sheet, submission) in enumerate(zip(key.sheets, submissions, strict=True)):
        if n % 2:
            how = {"decimals": 3, "slips": slips[n // 4 % len(slips)] if n % 4 == 1 else None}
            submission["problems"] = [student.answers(problem, rng, **how) for problem in sheet.problems]
        submission["problems"] = [
            {k: np.array(v).astype(str).tolist() for k, v in p.items()} for p in submission["problems"]
        ]
    (folder / "answers.json").write_text(json.dumps(submissions))


def main():
    # As after a normal install, where numpy and sympy are byte-compiled too.
    compileall.compile_dir(Path(__file__).parents[2] / "src", quiet=1)
    # In a process of its own, since a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, __file__, "prepare"], check=True)
    make, grade = [PCAQUIZ, "make", "cov-3x3", "--format", "moodle", "--students"], [PCAQUIZ, "grade", "--json"]
    # Each job's command, the most that it may take, and the job that this is a multiple of.
    jobs = {
        "unit": ([sys.executable, "-c", "import numpy, sympy"], None, None),
        "--help": ([PCAQUIZ, "--help"], 0.6, "unit"),
        "bare make": ([PCAQUIZ, "make"], 2, "unit"),
        "moodle 100": ([*make, "100"], None, None),
        "moodle 1,000": ([*make, "1000"], 6, "unit"),
        "moodle 10,000": ([*make, "10000"], 12, "moodle 1,000"),
        "grade 1,000": ([*grade, "class1000/answers.json"], 5, "unit"),
        "grade 10,000": ([*grade, "class10000/answers.json"], 12, "grade 1,000"),
        "parse_expr 1,000": ([sys.executable, "-c", BASELINE, "class1000/answers.json"], None, None),
        "md,tex,html 100": ([PCAQUIZ, "make", "--students", "100"], None, None),
    }
    if shutil.which("pdflatex"):
        jobs["pdf 30"] = ([PCAQUIZ, "make", "cov-3x3", "--format", "pdf", "--students", "30"], None, None)
    # Round by round, so that a slow minute falls on every job alike.
    rounds = [{name: timed(command) for name, (command, *_) in jobs.items()} for _ in range(ROUNDS)]
    seconds = {name: statistics.median(times[name][0] for times in rounds) for name in jobs}
    missed = False
    for name, (_, most, of) in jobs.items():
        memory = max(times[name][1] for times in rounds)
        line = f"{name:17} {seconds[name]:6.2f} s {seconds[name] / seconds['unit']:6.2f} units {memory:5.0f} MB"
        if most:
            met = seconds[name] <= most * seconds[of] and memory <= 500
            line += f"   {seconds[name] / seconds[of]:.2f} × {of}, at most {most}: {'met' if met else 'MISSED'}"
            missed |= not met
        print(line)
    sys.exit(missed)


if __name__ == "__main__":
    if sys.argv[1:] == ["prepare"]:
        prepare(1000)
        prepare(10_000)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            main()
