"""bayesdraw beside what a user would write instead. Run as: make bench [JOBS="csv study"]"""

import re
import shlex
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
    "fine.yaml": "urn: p=0.3\nhypotheses:\n- {for: {p: 0..1 step 1e-5}, urn: {heads: p, tails: 1 - p}}",
    "bias.yaml": "hypotheses: {fair: {1..20: 1}, any bias: {unknown: {1..20: 1}}}",
    "line.yaml": "hypotheses: {good: {bad: 1%, fine: 99%}, poor: {bad: 1.2%, fine: 98.8%}}",
    "d20.yaml": "urn: {1..20: 1}",
}
DATA = {
    "draws.txt": lambda path: write_lines(path, ["red"] * 3 + ["green"] * 2 + ["blue"], 10**7),
    "people.csv": lambda path: write_people(path, people=10_000, trials=500),
    "mixed.csv": lambda path: write_people(path, people=10_000, trials=500, interleaved=True),
}
ROLLS = {face: 80 + 2 * face + 100 * (face == 20) for face in range(1, 21)}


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
    ("csv-close", "run close.yaml --draws 50000 --seed 1 --csv", "csv_close", has_rows(5_050_000), 2, 100),
    ("final-urn", "run urn.yaml --draws 1e8 --seed 1 --final", "final_urn", says('probable: "?3 red'), 4, 100),
    ("final-without", "run billion.yaml -n 1e7 --seed 1 --final", "final_without", says('probable: "?50%'), 3, 100),
    ("million", "run million.yaml --observe heads=140,tails=110", "million", says(r'probable: "?p=0\.56\b'), 2, 230),
    (
        "million-bell",
        "run million.yaml --observe heads=140,tails=110 --prior 'exp(-(p - 0.5)^2 / 0.02)'",
        "million bell",
        says(r'probable: "?p=0\.554605\b'),
        2,
        230,
    ),
    (
        "until",
        "run fine.yaml --until 0.95 --final --draws 10000 --seed 1",
        "until",
        says(r'(?s)10,000 draws.*probable: "?p=0\.(29|3\b|30)'),
        2,
        100,
    ),
    ("data", "run urn.yaml --data draws.txt --final", "data draws.txt", says("(?s)10,000,000 draws.*3 red"), 1.5, 100),
    ("by", "run urn.yaml --data people.csv --by person --final --csv", "by people.csv", has_rows(70_000), 1.5, 150),
    ("by-mixed", "run urn.yaml --data mixed.csv --by person --final --csv", "by mixed.csv", has_rows(70_000), 1.5, 150),
    ("study-trials", "study urn.yaml --draws 200 --trials 100000 --seed 1", "study", wrong_share, 2, 100),
    ("study-exact", "study urn.yaml --draws 200", "study", wrong_share, 3, 100),
    (
        "d20",
        "run bias.yaml --observe " + ",".join(f"{face}={count}" for face, count in ROLLS.items()),
        "d20 " + " ".join(map(str, ROLLS.values())),
        says(r"(?s)2\.68e-0?7.*0\.09074 to 0\.1165"),
        1.5,
        100,
    ),
    (
        "ab-test",
        "run ab-test --observe A/yes=4500,A/no=40500,B/yes=4620,B/no=40380",
        "ab_test",
        says(r"(?s)0\.0999 to 0\.1055.*0\.9075"),
        1.5,
        100,
    ),
    ("plan", "plan line.yaml", "plan", says(r"(?s)Draw 29,411.*With 322 bad"), 1.5, 100),
    ("prob", "prob d20.yaml 'sum >= 3300' --draws 300", "prob", says(r"0\.06724"), 10, 100),
]


def main(wanted):
    jobs = [job for job in JOBS if not wanted or any(word in job[0] for word in wanted)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in FILES.items():
            (folder / file).write_text(text)
        for file, write in DATA.items():
            if any(file in job[1] for job in jobs):
                write(folder / file)
        print("| Job | Ours, s | Peer, s | Ratio | Goal | Our MB | Goal | Peer's MB |\n|---" + "|--:" * 7 + "|")
        for job, ours, peer, check, ratio_goal, memory_goal in jobs:
            peers = str(Path(__file__).with_name("peers.py").absolute())
            commands = [BAYESDRAW, *shlex.split(ours)], [sys.executable, peers, *peer.split()]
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
