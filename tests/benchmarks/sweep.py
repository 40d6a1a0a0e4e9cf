"""Every other feature, at a usual size and at ten times that. Run as: make sweep [JOBS="until json"]"""

import sys
import tempfile
from pathlib import Path

from timing import BAYESDRAW, timed, write_lines

# In each, N is the size.
FILES = {
    "near": "urn: b\nhypotheses: {a: {H: 0.5, T: 0.5}, b: {H: 0.50001, T: 0.49999}}",
    "numbered": "hypotheses: [{for: {n: 1..N}, urn: {1..n: 1}}]",
    "serials": "hypotheses: {some: {1..1e9: 1}, more: {1..2e9: 1}}",
    "pair": "hypotheses: [{for: {a: 1..N / 1000, b: 1..1000}, urn: {x: a, y: b, z: 500}}]",
    "grid": "hypotheses: [{for: {p: 0..1 step 1/N}, urn: {heads: p, tails: 1 - p}}]",
    "uneven": "urn: any\nhypotheses: {fair: {1..20: 1}, any: {unknown: {1..20: 1}}}",
    "die": "hypotheses: {fair: {1..6: 1}, loaded: {1..5: 4, 6: 6}}",
    "listed": "hypotheses: [{for: {n: 0..N - 1}, urn: {x: n, y: 50}}]",
    "tanks": "replacement: no\nhypotheses: [{for: {n: 1..N}, urn: {1..n: 1}}]",
    "third": "urn: a\nhypotheses: {a: {x: 50, y: 40, z: 10}, b: {x: 45, y: 45, z: 10}}",
    "line": "hypotheses: {good: {bad: 100, fine: N - 100}, poor: {bad: 120, fine: N - 120}}",
}
DATA = {
    "table.csv": (["#,2027-01-01,ann,red", '#,2027-01-02,"bo",green'], "id,day,who,ball\n"),
    "counts.csv": (["#,3,4", "#,12,9", "#,0,1"], "batch,red,not red\n"),
    "sides.csv": (["P#,heads,7", "P#,tails,12", "P#,heads,9"], "who,side,count\n"),
    "runs.txt": (["heads tails tails heads", "tails,heads*2"], ""),
    "entries.txt": (["", "", "red", "undo"], ""),
    "people.csv": ([f"P{who},{ball}" for who in range(1000) for ball in ("red", "blue")], "who,ball\n"),
    "visits.csv": (["u#,A,yes", "u#,A,no", "u#,B,yes", "u#,B,no"], "user,variant,bought\n"),
    "prior.csv": (["n=#,0.0012345678901234", "n=#,1.2345678901234e-7"], "hypothesis,prior\n"),
}
TEN_DRAWS = "heart then face then red then ace then not club then pip then black then (king or 2) then spade then not 7"
JOBS = [
    ("tables", "run urn -n N", 1000),
    ("until", "run near.yaml --until 1 --final -n N", 10**6),
    ("until, fine grid", "run grid.yaml --until 0.95 --final", 10**5),
    ("until, condition on a grid", "run grid.yaml --until p>0.5=1 --final -n 1000", 10**4),
    ("every", "run urn --every 10 --csv -n N", 10**5),
    ("wide", "run urn --wide -n N", 10**5),
    ("exact", "run urn --exact --csv -n N", 200),
    ("exact, final", "run grid.yaml --exact --final -n 5000", 100),
    ("json", "run urn --format json -n N", 10**4),
    ("markdown", "run urn --format markdown -n N", 1000),
    ("latex", "run urn --format latex -n N", 1000),
    ("lesson", "run urn --format html -n N", 100),
    ("worksheets", "run urn --worksheet --format latex -n 5 --copies N", 30),
    ("tree", "run urn --view tree -n N", 100),
    ("erring observer", "run witness --final -n N", 10**6),
    ("20 outcomes, CSV", "run loaded-d20 --csv -n N", 10**4),
    ("20 outcomes, final", "run loaded-d20 --final -n N", 10**7),
    ("unknown, tables", "run coin -n N", 100),
    ("unknown, final", "run coin --final -n N", 10**7),
    ("unknown, until", "run coin --truth heads=1,tails=1 --until p>0.6=1 --final -n N", 10**4),
    ("uneven d20, final", "run uneven.yaml --final -n N", 10**6),
    ("numbered, 10 draws", "run numbered.yaml", 10**5),
    ("numbered, final", "run numbered.yaml --final --no-replacement -n 1000", 10**5),
    ("a billion outcomes", "run serials.yaml --final --no-replacement -n N", 10**5),
    ("two parameters", "run pair.yaml --observe x=30,y=20,z=50", 10**5),
    ("many hypotheses, CSV", "run grid.yaml --observe heads=1400,tails=1100 --final --csv", 10**5),
    ("many hypotheses, JSON", "run grid.yaml --observe heads=1400,tails=1100 --format json", 10**5),
    ("smooth prior", "run grid.yaml --observe heads --prior exp(-(p-0.5)^2/0.02)", 10**5),
    ("prior file", "run listed.yaml --observe x --prior prior.csv", 10**5),
    ("sources, final", "run ab-test --final -n N", 10**6),
    ("sources, asked at each draw", "run ab-test --wide --ask P(B/yes)>P(A/yes) -n N", 1000),
    ("sources as data", "run ab-test --final --data - < visits.csv", 10**5),
    ("groups, CSV", "run urn --by who --csv --data people.csv", 10**4),
    ("groups, every", "run urn --by who --every 5 --csv --data people.csv", 10**4),
    ("groups, JSON", "run urn --by who --format json --data people.csv", 10**4),
    ("groups, screen", "run urn --by who --data people.csv", 10**5),
    ("groups, until", "run urn --by who --until 0.95 --data people.csv", 10**5),
    ("plan", "plan line.yaml", 10**4),
    ("plan, sequential", "plan line.yaml --sequential", 1000),
    ("table as data", "run urn --final --data table.csv", 10**5),
    ("counts as data", "run urn --final --data counts.csv", 10**5),
    ("counted outcomes as data", "run fair-coin --final --data sides.csv", 10**5),
    ("sequences as data", "run coin --final --data runs.txt", 10**5),
    ("pipe to CSV", "run urn --csv --data - < table.csv", 10**5),
    ("plot", "run urn --final --plot plot.png -n N", 10**6),
    ("step entries", "step urn < entries.txt", 100),
    ("study, six outcomes", "study die.yaml --trials N", 1000),
    ("study, final", "study urn --final -n N", 1000),
    ("study, grid", "study grid.yaml --trials 1000", 10),
    ("study, tanks", "study tanks.yaml --trials 100", 200),
    ("study, neutral outcome", "study third.yaml -n N", 1000),
    ("Python, groups", "python bayesdraw.run('urn',data='people.csv',by='who').columns()", 10**4),
    ("Python, simulated", "python bayesdraw.run('urn',draws=N,seed=1).posterior", 10**5),
    ("Python, observed", "python bayesdraw.run('urn',observed=['red','blue']*(N//2),final=True).summary", 10**5),
    ("prob, sum", "prob die.yaml sum>=1000 -n N", 30),
    ("prob, many hypotheses", "prob grid.yaml heads then tails", 10**5),
    ("prob, ten draws", f"prob deck {TEN_DRAWS}", 0),
    ("help", "--help", 0),
]


def measure(written, size, folder):
    written, _, piped = written.replace("N", str(size)).partition(" < ")
    words = written.split()
    for name, text in FILES.items():
        (folder / f"{name}.yaml").write_text(text.replace("N", str(size)))
    for name in (name for name in DATA if name in f"{written} {piped}"):
        write_lines(folder / name, DATA[name][0], size, DATA[name][1])
    command = [BAYESDRAW, *words, *["--seed", "1"] * (words[0] in ("run", "step", "study"))]
    if words[0] == "python":
        command = [sys.executable, "-c", f"import bayesdraw; {words[1]}"]
    results = []
    for _ in range(3):
        with (folder / (piped or "die.yaml")).open() as stdin:
            results.append(timed(command, folder, stdin))
    seconds, peak = sorted(results)[1]
    return f"{seconds:.2f} s, {peak:.0f} MB"


def main(wanted):
    print("| Job | Size | At that size | At ten times that |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        for job, written, size in JOBS:
            if not wanted or any(word in job for word in wanted):
                usual, large = measure(written, size, Path(name)), size and measure(written, 10 * size, Path(name))
                print(f"| {job} | {f'{size:,}' if size else ''} | {usual} | {large or ''} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
