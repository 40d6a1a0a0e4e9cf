"""Any input gives a result or one of our errors. `make fuzz` runs many more examples."""

import io
import re
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import openpyxl
from hypothesis import example, given
from hypothesis import strategies as st

from bayesdraw.reading.scenario.bundled import paths

NUMBERS = "0 1 2 7 -1 0.5 1/3 20% 1e12 1e15 1e18 1e-400 1e400 9223372036854775807 010 1,000 ٣ ²".split()
SIGNS = [*"+-*/^()=<>,;:{}[]#&!|$%'\"\t\n\\", "**", "..", " ", ": ", "- ", " step ", "\r", "\ufeff", "\x1b", "\u2028"]
WORDS = [
    "k",
    "n",
    "p",
    "$k",
    "${n}",
    "red",
    "Heads",
    "tails",
    "H",
    "4",
    "é",
    "abs",
    "min",
    "comb",
    "exp",
    "sqrt",
    "and",
    "or",
    "not",
    "name",
    "urn",
    "for",
    "where",
    "share",
    "prior",
    "count",
    "unknown",
    "add",
    "P(heads)",
]
QUERY = "blue red triangle color shape sun any given then by and or not ( ) = != , | 1..3 ' hypothesis heads".split()
SOURCES = [Path(path).read_text(encoding="utf-8") for name, path in paths().items() if name != "deck"]


def soup(pieces, most=8, joint=""):
    return st.lists(st.sampled_from(pieces), max_size=most).map(joint.join)


def formulas():
    def grown(inner):
        binary = st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "^"]), inner).map(
            lambda t: "({} {} {})".format(*t)
        )
        unary = st.tuples(st.sampled_from(["abs", "exp", "sqrt", "-"]), inner).map(lambda t: "{}({})".format(*t))
        pair = st.tuples(st.sampled_from(["min", "max", "comb"]), inner, inner).map(lambda t: "{}({}, {})".format(*t))
        return binary | unary | pair

    return st.recursive(st.sampled_from([*NUMBERS[:14], "k", "k", "k"]), grown, max_leaves=5)


@st.composite
def damaged_scenarios(draw):
    parts = re.findall(r"\w+|\W", re.sub(r"description: >\n(  .*\n)+", "", draw(st.sampled_from(SOURCES))))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(parts) - 1))
        parts[start : start + draw(st.integers(0, 2))] = [draw(soup(NUMBERS + SIGNS + WORDS, 2))]
    return "".join(parts)


def settled(done):
    """An exception would already have failed the test."""
    return (done.status == 0 and not re.search(r"\bnan\b", done.out)) or (done.status in (1, 2) and done.err.strip())


@given(
    damaged_scenarios() | st.binary(max_size=30), st.sampled_from(["check", "run --seed 1", "run --csv", "study -n 3"])
)
def test_scenarios(bd, write, text, command):
    assert settled(bd(command, write(text)))


@given(
    formulas() | soup(NUMBERS + SIGNS[:9] + WORDS[:4]),
    st.integers(0, 5),
    st.sampled_from(["", "--exact", "--format json"]),
)
def test_formulas(bd, write, formula, slot, flags):
    values = ["1", "3", "1", "1", "3", "1"]
    values[slot] = formula
    write(
        'hypotheses: [{{for: {{k: 0..2, j: ["{}", 5]}}, urn: {{"1..{}": "{}", b: 1}}, prior: "{}", '
        'where: "j < 9 or k < {}"}},]\n'
        'seen_as: {{b: {{b: "{}"}}}}'.format(*values)
    )
    assert settled(bd(f"run s.yaml -n 3 --seed 1 {flags}"))


@given(
    soup(NUMBERS + SIGNS + WORDS) | formulas(),
    st.sampled_from(["observe", "observe", "truth", "prior", "until", "ask", "mass"]),
    st.sampled_from(["urn", "dice", "coin", "coin-grid", "cookies", "fair-coin", "polya"]),
)
def test_arguments(bd, text, flag, name):
    assert settled(bd(f"run {name} --final --seed 1 --{flag}", text))


cell = st.sampled_from(["heads", "tails", "4", "2", "1", "", "count", "face"]) | soup(NUMBERS + SIGNS + WORDS, 2)
table = st.tuples(st.lists(st.lists(cell, max_size=3), max_size=5), st.sampled_from(",;\t ")).map(
    lambda t: "\n".join(map(t[1].join, t[0]))
)


@given(
    table | st.binary(max_size=20),
    st.sampled_from(["coin", "dice"]),
    st.sampled_from(["", "", "--column 2", "--column face"]),
)
@example("4,,4\nheads", "coin", "--column 2")
def test_data_files(bd, write, content, name, flags):
    assert settled(bd(f"run {name} --final {flags} --data", write(content, "d.csv")))


@given(soup(NUMBERS, 1), soup(NUMBERS + SIGNS, 3), st.sampled_from(["", "--exact"]))
def test_prior_files(bd, ill, well, flags):
    assert settled(bd(f"run medical-test --prior - {flags}", stdin=f"hypothesis,prior\nill,{ill}\nwell,{well}"))


@given(soup(QUERY, 7, " "), st.sampled_from(["five-balls", "five-balls --no-replacement", "trick-coin", "urn", "dice"]))
def test_queries(bd, query, call):
    assert settled(bd(f"prob {call}", query))


@given(
    st.lists(soup([*NUMBERS[:8], *SIGNS[:12], "red", "draw ", "undo", "reset", "plot", "summary"], 2), max_size=6),
    st.booleans(),
)
def test_step(bd, lines, quiz):
    assert bd("step --seed 1" + " --quiz" * quiz, stdin="\n".join(lines)).status == 0


weights = st.sampled_from(["1", "2", "0.5", "1e-9", "1e11", "1e-60", "w", "sqrt(2)"])
contents = st.dictionaries(st.sampled_from(["a", "b", "c", "1..3"]), weights, min_size=1, max_size=3)
entries = st.tuples(
    st.sampled_from(["unknown: {}", "unknown: {}", "urn: [a, b, b]", "add: w - 2, urn: [a, a, b, c]"]),
    contents.map(lambda urn: str(urn).replace("'", "")),
    st.sampled_from(["1", "1", "0"]),
    st.sampled_from(["[1]", "[1, 3]"]),
)
conditions = soup(["p > 0.5", "P(a) <= 1e-30", "P(b) != 1/3", "w = 1", "not 0.2 < P(a) < w"], 2, " or ")
OUTPUTS = ["", "--exact", "--format json", "--wide", "--wide --exact", "--format json --exact", "--mass 1", "--top 1"]


@given(
    st.lists(entries, min_size=1, max_size=2),
    st.sampled_from(
        ["-n 0", "-n 5", "-n 999 --final", "--observe a=1e9", "--observe a=3,b=1e6", "--truth a=1,b=2 -n 3"]
    ),
    conditions,
    st.sampled_from(OUTPUTS),
)
def test_unknowns_and_conditions(bd, write, listed, draws, condition, flags):
    lines = (
        f"- {{name: h{i} $w, share: {share}, for: {{w: {values}}}, {form.format(urn)}}}\n"
        for i, (form, urn, share, values) in enumerate(listed)
    )
    write("hypotheses:\n" + "".join(lines))
    asked, until = (["--ask", condition], ["--until", f"{condition}=0.8"]) if condition else ([], [])
    assert settled(bd(f"run s.yaml --seed 1 {draws} {flags}", *asked, *until))
    assert settled(bd("study s.yaml -n 3", *until))


SHOWN = ["", "--view tree", "--view counts", "--view odds", "--worksheet", "--csv", "--wide", "--format json"]
SHOWN += ["--format html", "--format latex --exact", "--format markdown --worksheet --view tree"]
source_urns = st.sampled_from(
    ["[a, b, b]", "{a: 1}", "{a: 30%, c: 70%}", "1..3", "{unknown: [a, b]}", "{unknown: {a: 0.5, b: 2}}", "{}", "[]"]
)
source_lists = st.dictionaries(st.sampled_from(["A", "B", "B", "a/b", "1"]), source_urns, max_size=3).map(
    lambda urns: "{" + ", ".join(f"{source}: {urn}" for source, urn in urns.items()) + "}"
)
both_sources = st.tuples(source_urns, source_urns).map(lambda urns: "{{A: {}, B: {}}}".format(*urns))
COMPARED = [
    "P(A/a) > P(B/a)",
    "P(A/a) - P(B/a) > 0.1",
    "P(B/b) < 0.5",
    "P(A/a) > P(A/b)",
    "P(a) > 0.5",
    "P(A/a) = P(B/a)",
]


@given(
    st.lists(both_sources | both_sources | source_lists, min_size=1, max_size=3),
    st.sampled_from(["", "replacement: false\n", "add: 1\n", "seen_as: {a: {a: 0.9, b: 0.1}}\n"]),
    st.sampled_from(["-n 0", "-n 5", "-n 3 --from B", "--observe A/a,B/b", "--observe A/a=1e6,B/a=3", "--observe a"]),
    soup(COMPARED, 2, " and "),
    st.sampled_from(SHOWN),
)
def test_sources(bd, write, listed, setting, draws, condition, shown):
    write(setting + "hypotheses:\n" + "".join(f"  h{i}: {{urns: {urns}}}\n" for i, urns in enumerate(listed)))
    asked, until = (["--ask", condition], ["--until", f"{condition}=0.8"]) if condition else ([], [])
    seed = "" if "observe" in draws else "--seed 1"
    assert settled(bd(f"run s.yaml {seed} {draws} {shown}", *asked))
    assert settled(bd("study s.yaml -n 3", *until))
    assert settled(bd("prob s.yaml --from A", "a then a"))
    assert settled(bd("check s.yaml"))


@given(damaged_scenarios(), st.sampled_from(SHOWN), st.sampled_from(["", "-n 2 --seed 1", "-n 2 --seed 1 --copies 2"]))
def test_views(bd, write, text, shown, draws):
    assert settled(bd(f"run {write(text)} {shown} {draws}"))


COLUMNS = st.sampled_from(["who", "arm", "side", "n", "of", "1", "3", "9", "0", "none", ""])
CELLS = ["heads", "tails", "yes", "no", "A", "B", "A/yes", "0", "1", "3", "10", "-1", "2.5", "1e15", "1e30", "", "NA"]
data_flags = st.lists(
    st.tuples(st.sampled_from(["--column=", "--count=", "--count=heads=", "--count=yes=", "--out-of="]), COLUMNS)
    | st.tuples(st.sampled_from(["--by=", "--source=", "--where=arm=", "--where=", "--sheet="]), COLUMNS)
    | st.tuples(st.sampled_from(["--running", "--no-running", "--where=arm=A", "--csv", "--final", "--until=0.9"])),
    max_size=4,
).map(lambda flags: ["".join(flag) for flag in flags])


def headed(cells):
    header = st.lists(st.sampled_from(["who", "arm", "side", "n", "of", "heads", "yes"]), min_size=1, max_size=4)
    return header.flatmap(
        lambda names: st.lists(st.lists(cells, min_size=len(names), max_size=len(names)), max_size=4).map(
            lambda rows: [names, *rows]
        )
    )


@given(headed(st.sampled_from(CELLS)), st.sampled_from(["coin", "ab-test"]), data_flags)
def test_data_flags(bd, write, rows, name, flags):
    write("\n".join(map(",".join, rows)), "d.csv")
    assert settled(bd(f"run {name} --data d.csv", *flags))


typed_cells = st.sampled_from([*CELLS, 0, 1, 7, -1, 2.5, 1e15, 1e300, True, None, date(2020, 1, 2), "=1/0", "#REF!"])


@given(
    headed(typed_cells),
    st.sampled_from(["coin", "dice", "ab-test"]),
    data_flags,
    st.none()
    | st.tuples(st.integers(0, 99), st.integers(0, 400), st.sampled_from([b"", b"<", b'"', b"9" * 30, b"\xff"])),
)
def test_workbooks(bd, rows, name, flags, damage):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    with ZipFile(saved) as whole, ZipFile("d.xlsx", "w") as damaged:
        parts = whole.namelist()
        for part in parts:
            content = whole.read(part)
            if damage and part == parts[damage[0] % len(parts)]:
                at = len(content) * damage[1] // 400
                content = content[:at] + damage[2] + content[at + 1 :]
            damaged.writestr(part, content)
    assert settled(bd(f"run {name} --data d.xlsx", *flags))
