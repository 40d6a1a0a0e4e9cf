"""bayesdraw beside what a user would write instead. Run as: make bench [JOBS="csv study"]"""

import re
import statistics
import sys
import tempfile
from pathlib import Path

from timing import BAYESDRAW, timed, write_lines, write_people

PAIRS = 7
FILES = {
    "close.yaml": "urn: {heads: 1, tails: 1}\nhypotheses:\n"
    "- {for: {p: 0.49..0.51 step 0.0002}, urn: {heads: p, tails: 1 - p}}",
    "billion.yaml": "replacement: no\nurn: 50%\nhypotheses:\n"
    "- {name: $k%, for: {k: 49..51}, urn: {red: k * 1e7, blue: 1e9 - k * 1e7}}",
    "million.yaml": "hypotheses:\n- {for: {p: 0..1 step 1e-6}, urn: {heads: p, tails: 1 - p}}",
}


def says(pattern):
    return lambda path: re.search(pattern, path.read_text())


def has_rows(count):
    def check(path):
        with path.open("rb") as file:
            lines = sum(block.count(b"\n") for block in iter(lambda: file.read(2**20), b""))
            file.seek(-300, 2)
            return lines == count + 1 and 0 <= float(file.read().split(b",")[-1]) <= 1

    return check


def wrong_share(path):
    return abs(float(re.search(r"wrong +([0-9.]+)%", path.read_text())[1]) - 5.446) < 0.3


TABLES = says(r"(?s)Draw 200: .*3 red")
# Name, our arguments, the peer, the check on both outputs, and the goals: a ratio, and our megabytes.
JOBS = [
    ("tables-pandas", "run urn.yaml --draws 200 --seed 1", "tables_pandas", TABLES, 8, 100),
    ("tables-rich", "run urn.yaml --draws 200 --seed 1", "tables_rich", TABLES, 4, 100),
    ("csv-urn", "run urn.yaml --draws 1000000 --seed 1 --csv", "csv_urn", has_rows(7_000_000), 2, 100),
    ("csv-close", "run close.yaml --draws 50000 --seed 1 --csv", "csv_close", has_rows(5_050_000), 1, 100),
    ("final-urn", "run urn.yaml --draws 1e8 --seed 1 --final", "final_urn", says('probable: "?3 red'), 4, 100),
    ("final-without", "run billion.yaml -n 1e7 --seed 1 --final", "final_without", says('probable: "?50%'), 3, 100),
    ("million", "run million.yaml --observe heads=140,tails=110", "million", says(r'probable: "?p=0\.56\b'), 2, 230),
    ("data", "run urn.yaml --data draws.txt --final", "data draws.txt", says("(?s)10,000,000 draws.*3 red"), 1.5, 100),
    ("by", "run urn.yaml --data people.csv --by person --final --csv", "by people.csv", has_rows(70_000), 1.5, 150),
    ("study-trials", "study urn.yaml --draws 200 --trials 100000 --seed 1", "study", wrong_share, 2, 100),
    ("study-exact", "study urn.yaml --draws 200", "study", wrong_share, 3, 100),
]


def main(wanted):
    jobs = [job for job in JOBS if not wanted or any(word in job[0] for word in wanted)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in FILES.items():
            (folder / file).write_text(text)
        if any(job[0] == "data" for job in jobs):
            write_lines(folder / "draws.txt", ["red"] * 3 + ["green"] * 2 + ["blue"], 10**7)
        if any(job[0] == "by" for job in jobs):
            write_people(folder / "people.csv", people=10_000, trials=500)
        print("| Job | Ours, s | Peer, s | Ratio | Goal | Our MB | Goal | Peer's MB |\n|---" + "|--:" * 7 + "|")
        for job, ours, peer, check, ratio_goal, memory_goal in jobs:
            peers = str(Path(__file__).with_name("peers.py").absolute())
            commands = [BAYESDRAW, *ours.split()], [sys.executable, peers, *peer.split()]
            for command in commands:  # this also warms the caches, numba's among them
                timed(command, folder)
                if not check(folder / "out"):
                    sys.exit(f"{' '.join(command)} did not do the job")
            pairs = [[timed(command, folder) for command in commands] for _ in range(PAIRS)]
            ratio = statistics.median(theirs[0] / mine[0] for mine, theirs in pairs)
            seconds = [statistics.median(pair[side][0] for pair in pairs) for side in (0, 1)]
            peaks = [max(pair[side][1] for pair in pairs) for side in (0, 1)]
            print(
                f"| {job} | {seconds[0]:.2f} | {seconds[1]:.2f} | {ratio:.1f} | {ratio_goal}"
                f"{' (missed)' * (ratio < ratio_goal)} | {peaks[0]:.0f} | {memory_goal}"
                f"{' (missed)' * (peaks[0] > memory_goal)} | {peaks[1]:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
