"""Random draws, written in every layout and arriving at any pace."""

import random
from collections import Counter
from itertools import accumulate, cycle
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain import scenario

import bayesdraw
from bayesdraw.reading.data import sheets

LABELS = {"coin": ["heads", "tails"], "die": list("123456"), "bit": ["0", "1"], "urn": ["red", "not red", "blue"]}
SCENARIOS = {kind: scenario(f"hypotheses: {{h: [{', '.join(labels)}]}}") for kind, labels in LABELS.items()}
SCENARIOS["arms"] = bayesdraw.load("ab-test")
EXTRAS = {
    "trial": lambda rng, row: row + 1,
    "id": lambda rng, row: 1000 + 7 * row,
    "person": lambda rng, row: f"P{row // 10}",
    "block": lambda rng, row: row // 4 + 1,
    "ms": lambda rng, row: rng.randint(1, 900),
    "mass": lambda rng, row: round(rng.random(), 2),
    "day": lambda rng, row: f"2024-03-{row % 28 + 1:02}",
    "remark": lambda rng, row: rng.choice(["", "", "late", "fell, twice", "NA"]),
}
LAYOUTS = ["lines", "sequences", "tallies", "log", "counted", "named counts", "batches", "total", "running", "out of"]
LAYOUTS += ["long", "long total", "long running", "subtotals"]
SAYS_LONG = {"column": "result", "count": "count"}


def tally_text(counts):
    return ",".join(f"{label}={count}" for label, count in counts.items())


def table_of(layout, labels, batches):
    """The columns that hold the draws, and the keywords that say how."""
    counts = [Counter(batch) for batch in batches]
    if layout == "log":
        return {"result": [draw for batch in batches for draw in batch]}, {"column": "result", "count": "none"}
    if layout in ("counted", "named counts"):
        name, total = "count" if layout == "counted" else "votes", sum(counts, Counter())
        return {"result": list(total), name: list(total.values())}, {"column": "result", "count": name}
    if layout.startswith("long"):
        wide, keywords = table_of(layout.removeprefix("long").strip() or "batches", labels, batches)
        column = [count for row in zip(*wide.values(), strict=True) for count in row]
        return {"result": labels * (len(column) // len(labels)), "count": column}, keywords and keywords | SAYS_LONG
    if layout == "subtotals":
        counts = [counts[0] + counts[1], *counts[:2], sum(counts[2:], Counter()), *counts[2:]]
        return {label: [count[label] for count in counts] for label in labels}, None
    columns = {label: [count[label] for count in counts] for label in labels}
    if layout == "running":
        return {label: list(accumulate(column)) for label, column in columns.items()}, {"running": True}
    if layout == "total":
        return {label: [*column, sum(column)] for label, column in columns.items()}, None
    if layout == "out of":
        columns = {f"c{i}": columns[label] for i, label in enumerate(labels[1:])} | {"size": list(map(len, batches))}
        named = {label: f"c{i}" for i, label in enumerate(labels[1:])}
        return columns, {"count": named, "out_of": "size", "running": False}
    return columns, {"running": False}


def written(seed, kind, layout):
    """A file's text, its draws, and the keywords that settle it."""
    rng, labels = random.Random(seed), LABELS[kind]
    batches = [rng.choices(labels, k=rng.randint(3, 40)) for _ in range(rng.choice([3, 4, 12]))]
    draws = [draw for batch in batches for draw in batch]
    lines = {"lines": draws, "sequences": map(",".join, batches), "tallies": map(tally_text, map(Counter, batches))}
    if layout in lines:
        return "\n".join(lines[layout]), draws, {}
    columns, keywords = table_of(layout, labels, batches)
    items, height = list(columns.items()), len(next(iter(columns.values())))
    for name in rng.sample(list(EXTRAS), rng.randint(0, 4)):
        items.insert(rng.randint(0, len(items)), (name, [EXTRAS[name](rng, row) for row in range(height)]))
    mark = rng.choice([",", ";", "\t", "   "])

    def cell(value):
        return f'"{value}"' if "," in str(value) else str(value) or ("NA" if " " in mark else "")

    rows = [mark.join(map(cell, row)) for row in zip(*([name, *cells] for name, cells in items), strict=True)]
    above = rng.choice([[], [], ["Results of the class", ""], ["# exported"]])
    return rng.choice(["\n", "\r\n"]).join(above + rows), draws, keywords


def read(content, kind, sizes=(2**17,), **keywords):
    """The steps or the error, when the bytes arrive in pieces of these sizes."""
    data = content.encode(errors="surrogateescape")

    def pieces(path):
        for start, stop in zip(accumulate(cycle(sizes), initial=0), accumulate(cycle(sizes)), strict=False):
            if start >= len(data):
                return
            yield data[start:stop]

    with patch.object(sheets, "read_chunks", pieces):
        try:
            found = bayesdraw.run(SCENARIOS[kind], data="-", **keywords)
        except bayesdraw.BayesdrawError as error:
            return str(error)
    return {name: trace.outcomes for name, trace in found.groups.items()} if "by" in keywords else found.outcomes


def total(steps):
    found = Counter()
    for item in ";".join(steps).split(";"):
        label, _, count = item.partition("=")
        found[label] += int(count or 1)
    return found


files = st.integers(0, 10**6), st.sampled_from(list(LABELS)), st.sampled_from(LAYOUTS)


@settings(max_examples=max(300, settings().max_examples))
@given(*files)
def test_a_file_gives_its_draws_or_a_refusal_and_never_other_draws(seed, kind, layout):
    content, draws, keywords = written(seed, kind, layout)
    steps = read(content, kind)
    assert isinstance(steps, str) or total(steps) == Counter(draws)
    if keywords is not None:
        steps = read(content, kind, **keywords)
        assert not isinstance(steps, str), steps
        assert steps == draws if layout in ("lines", "sequences", "log") else total(steps) == Counter(draws)


DAMAGE = ["", "", "\n", ",", '"', "#", "x", "12\n", "\n,,\n", '\n"a\nb",', "\udcff", "NA"]


@settings(max_examples=max(150, settings().max_examples))
@given(*files, st.lists(st.integers(1, 90), min_size=1, max_size=4), st.sampled_from(DAMAGE), st.booleans())
def test_a_pipe_and_a_file_agree(seed, kind, layout, sizes, damage, with_flags):
    content, _, keywords = written(seed, kind, layout)
    place, keywords = random.Random(seed).randint(0, len(content)), keywords if with_flags and keywords else {}
    content = content[:place] + damage + content[place:]
    assert read(content, kind, sizes, **keywords) == read(content, kind, **keywords)


@pytest.mark.parametrize("seed", range(15))
def test_a_short_log_of_many_outcomes_needs_no_flag(seed):
    rng, d20 = random.Random(seed), {"hypotheses": {"h": {"1..20": 1}}}
    rolls = [rng.randint(1, 20) for _ in range(12)]
    log = pd.DataFrame({"who": list("AB") * 6, "roll": rolls, "ms": rng.sample(range(200, 990), 12)}).sort_values("who")
    log.insert(1, "trial", list(range(1, 7)) * 2)
    found = bayesdraw.run(d20, data=log, column="roll").outcomes
    assert found == list(map(str, log.roll))


@pytest.mark.parametrize("kind", LABELS)
@pytest.mark.parametrize("seed", range(15))
def test_an_ordinary_log_needs_no_flag(kind, seed):
    rng = random.Random(seed)
    rows = [(person, trial) for person in range(rng.randint(1, 9)) for trial in range(1, 9 + seed * 2)]
    draws = rng.choices(LABELS[kind], k=len(rows))
    lines = [f"S{p},{t},{draw},{rng.randint(200, 990)}" for (p, t), draw in zip(rows, draws, strict=True)]
    assert read("\n".join(["participant,trial,outcome,time", *lines]), kind) == draws


@settings(max_examples=max(200, settings().max_examples))
@given(st.integers(0, 10**6), st.sampled_from(["log", "long", "batches"]), st.sampled_from(DAMAGE), st.booleans())
def test_a_fault_among_sources_and_groups_is_named_alike_at_any_pace(seed, layout, damage, by):
    rng = random.Random(seed)
    columns, _ = table_of(layout, ["yes", "no"], [rng.choices(["yes", "no"], k=9) for _ in range(6)])
    rows = [["who", "arm", *columns]]
    rows += [[rng.choice("PQ"), rng.choice("AB"), *map(str, row)] for row in zip(*columns.values(), strict=True)]
    content, keywords = "\n".join(map(",".join, rows)), {"by": "who"} if by else {}
    place = rng.randint(0, len(content))
    content = content[:place] + damage + content[place:]
    assert read(content, "arms", [rng.randint(1, 30)], **keywords) == read(content, "arms", **keywords)
