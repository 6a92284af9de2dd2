"""Times whole processes against `python -c "import numpy, sympy"`, and exits with 1 if a target is missed.

It needs Linux or macOS, and TeX for the PDF rows.
"""

import argparse
import compileall
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
MOST_MEGABYTES, MOST_GROWTH = 500, 12
UNIT = "python -c 'import numpy, sympy'"
SCRIPT = "python -c 'from pcaquiz import *; %s'"
MAKE, GRADE = "pcaquiz make {exercises} --roster roster.csv --out new", "pcaquiz grade --key quiz"


class Job(NamedTuple):
    command: str
    # The most units that the smaller class may take.
    target: float | None = None
    sizes: tuple[int, ...] = (120, 1200)
    # A folder that the job starts from, as a copy named new.
    start: str | None = None


JOBS = {
    "--help": Job("pcaquiz --help", 0.6, (120,)),
    "list": Job("pcaquiz list", 1.5, (120,)),
    "make, one sheet": Job("pcaquiz make --out new", 2, (120,)),
    "practice": Job("pcaquiz practice", None, (120,)),
    "solve --matrix": Job("pcaquiz solve --matrix '5 2; 2 2'", None, (120,)),
    "solve --data, 10,000 rows": Job("pcaquiz solve --data data.csv", 5, (120,)),
    "make": Job(MAKE, 4),
    "make from Python": Job(SCRIPT % 'make("{exercises}".split(), students={size}, out="new")'),
    "make pdf": Job(f"{MAKE} --format pdf", 8),
    "make pdf, Japanese": Job(f"{MAKE} --format pdf --lang ja", 18),
    **{f"make {lms}": Job(f"{MAKE} --format {lms}") for lms in ("moodle", "stack", "canvas")},
    "grade": Job(f"{GRADE} pages"),
    "grade --out": Job(f"{GRADE} pages --out new", 4),
    "grade --out from Python": Job(SCRIPT % 'publish(grade("pages", key="quiz"), "new")'),
    "grade --out, Markdown": Job(f"{GRADE} markdown --out new"),
    "grade --out, XLSX to gradebook": Job(f"{GRADE} table.xlsx --out new --gradebook export.csv"),
    "grade --out, all round too far": Job("pcaquiz grade --key own rounded.json --out new", 4),
    "grade --out, one adjustment": Job(f"{GRADE} appeal.csv --out new", 2.5, start="graded"),
    "make cov-3x3 moodle": Job("pcaquiz make cov-3x3 --format moodle --students {size} --out new", 7, (1000, 10_000)),
    "grade --json": Job(f"{GRADE} answers.json --json", 5, (1000, 10_000)),
}


def timed(command, folder, start=None):
    """Seconds, and the peak memory of the largest process in MB."""
    shutil.rmtree(folder / "new", ignore_errors=True)
    if start:
        shutil.copytree(folder / start, folder / "new")
    program, *arguments = shlex.split(command)
    quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    began = time.perf_counter()
    process = subprocess.Popen([Path(sys.executable).with_name(program), *arguments], cwd=folder, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(jobs, exercises, rounds, scratch):
    """For each job and size, the least seconds and the peak memory."""
    folders = {size: scratch / str(size) for job in jobs.values() for size in job.sizes}
    for size, folder in folders.items():
        folder.mkdir()
        # In a process of its own, since a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, HERE / "classes.py", str(size), *exercises], cwd=folder, check=True)
    runs, units = {(name, size): [] for name, job in jobs.items() for size in job.sizes}, []
    # Round by round, so that a slow minute falls on every job alike.
    for name, size in list(runs) * rounds:
        command = jobs[name].command.format(size=size, exercises=" ".join(exercises))
        units.append(timed(UNIT, scratch)[0])
        runs[name, size].append(timed(command, folders[size], jobs[name].start))
    # Other work on the machine only ever adds time. Each job's best is held against the unit's best of as many runs.
    found = {run: (min(s for s, _ in times), max(mb for _, mb in times)) for run, times in runs.items()}
    return statistics.median(min(units[at :: len(runs)]) for at in range(len(runs))), found


def report(jobs, unit, found):
    """Returns whether every target was met."""
    print(f"A unit is {unit:.2f} s.\n\n| Job | Seconds | Units | Target | Ten times the class | Peak MB | |")
    verdicts = []
    for name, job in jobs.items():
        seconds = found[name, job.sizes[0]][0]
        larger, memory = found[name, job.sizes[-1]]
        is_quick = seconds <= (job.target or float("inf")) * unit
        verdicts.append(is_quick and larger <= MOST_GROWTH * seconds and memory <= MOST_MEGABYTES)
        growth = f"× {larger / seconds:.1f}" if len(job.sizes) > 1 else ""
        cells = [name, f"{seconds:.2f}", f"{seconds / unit:.1f}", job.target or "", growth, f"{memory:.0f}"]
        print("|", " | ".join(map(str, [*cells, "" if verdicts[-1] else "MISSED"])), "|")
    return all(verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="in place of the default quiz")
    parser.add_argument("--only", default="", help="the jobs whose names hold this")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--small", action="store_true", help="leave out the larger classes")
    options = parser.parse_args()
    chosen = {name: job for name, job in JOBS.items() if options.only in name}
    if options.small:
        chosen = {name: job._replace(sizes=job.sizes[:1]) for name, job in chosen.items()}
    # As after a normal install, where numpy and sympy are byte-compiled too.
    compileall.compile_dir(HERE.parents[1] / "src", quiet=1)
    with tempfile.TemporaryDirectory() as name:
        sys.exit(not report(chosen, *measure(chosen, options.exercises, options.rounds, Path(name))))
