"""Any input gives a result or one of our errors. `make fuzz` runs many more examples."""

import re
from pathlib import Path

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
