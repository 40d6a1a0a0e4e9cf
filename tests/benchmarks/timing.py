"""Timing whole processes. This stays free of numpy, since a child's peak memory starts from its parent's."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

BAYESDRAW = str(Path(sys.executable).with_name("bayesdraw"))
# Both sides get Python's defaults: cached bytecode, buffered output and the best BLAS kernel.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("OPENBLAS_", "PYTHON"))}


def timed(command, folder, stdin=None):
    """Seconds and peak megabytes. The output goes to the file `out` in the folder."""
    out = folder / "out"
    out.unlink(missing_ok=True)
    with out.open("wb") as output, (folder / "err").open("wb") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdin=stdin, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{(folder / 'err').read_text()}")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def write_lines(path, choices, count, header=""):
    rng = random.Random(1)
    with path.open("w") as file:
        file.write(header)
        for start in range(0, count, 10_000):
            lines = rng.choices(choices, k=min(10_000, count - start))
            file.write("".join(line.replace("#", str(start + i)) + "\n" for i, line in enumerate(lines)))


def write_people(path, people, trials, interleaved=False):
    """A log with each person's trials together, or else with every person's first trial, then the second, and so on."""
    rng, everyone = random.Random(1), list(range(people))
    with path.open("w") as file:
        file.write("person,trial,ball\n")
        for part in range(trials if interleaved else people):
            if interleaved:
                rows = [(person, part + 1) for person in rng.sample(everyone, people)]
            else:
                rows = [(part, trial + 1) for trial in range(trials)]
            balls = rng.choices(["red", "not red"], k=len(rows))
            file.write("".join(f"P{who},{trial},{ball}\n" for (who, trial), ball in zip(rows, balls, strict=True)))
