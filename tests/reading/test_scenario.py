from fractions import Fraction

import pytest
import yaml
from plain import scenario

import bayesdraw
from bayesdraw import InputError
from bayesdraw.reading.scenario import nodes
from bayesdraw.reading.scenario.bundled import paths

COIN = "hypotheses:\n  fair: {heads: 1, tails: 1}\n"


def priors(text):
    return bayesdraw.run(scenario(text), draws=0, exact=True).summary.posterior


def family(values, more=""):
    return f"hypotheses:\n  - for: {values}\n    urn: [a]\n{more}"


def urn(text, more=""):
    return f"hypotheses:\n  - name: h\n    urn: {text}\n{more}"


@pytest.mark.parametrize(
    ("text", "chances"),
    [
        ("{yes: 3, no: 1, on: 2}", {"yes": "1/2", "no": "1/6", "on": "1/3"}),
        ("{010: 010, 1:30: 5, +: 5}", {"010": "1/2", "1:30": "1/4", "+": "1/4"}),
        ("[red, blue, red]", {"red": "2/3", "blue": "1/3"}),
        ("{a: 0.33, b: 0.33, c: 33%}", {"a": "1/3", "b": "1/3", "c": "1/3"}),
        ("{3: 1, 1..3: 1, 5..4: 9}", {"3": "1/2", "1": "1/4", "2": "1/4"}),
        ("{AA: 1, Aa: 2, aa: 1}", {"AA": "1/4", "Aa": "1/2", "aa": "1/4"}),
        ('{"18-25": 1, $5: 1}', {"18-25": "1/2", "$5": "1/2"}),
        ("{1..4: 1}\nseen_as: {1..3: low}", {"low": "3/4", "4": "1/4"}),
        ("{a: 1, b: 1}\nseen_as: {a: b, b: c}", {"b": "1/2", "c": "1/2"}),
        ("{n\u0303: 1,\xa0b: 1}", {"ñ": "1/2", "b": "1/2"}),
    ],
)
def test_urns(text, chances):
    found = bayesdraw.run(scenario(urn(text)), draws=0, exact=True).summary.next
    assert list(found.items()) == [(label, Fraction(p)) for label, p in chances.items()]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (family("{p: 0..0.3 step 0.1}"), ["p=0", "p=0.1", "p=0.2", "p=0.3"]),
        (family("{p: 0..1 step 1/3}"), ["p=0", "p=1/3", "p=2/3", "p=1"]),
        (family("{n: 1..3, k: 2..n}"), ["n=2 k=2", "n=3 k=2", "n=3 k=3"]),
        (
            family("{a: 1..2, b: [9, 0..1]}", "    where: a != b"),
            ["a=1 b=9", "a=1 b=0", "a=2 b=9", "a=2 b=0", "a=2 b=1"],
        ),
        (family("{k: [1, 2]}", "    name: ${k}x $k% $kk $"), ["1x 1% $kk $", "2x 2% $kk $"]),
        ("hypotheses: {vote: {for: 6, against: 4}, tie: {urn: &u [for, against]}, same: *u}", ["vote", "tie", "same"]),
    ],
)
def test_names(text, names):
    assert list(priors(text)) == names


def test_priors_and_shares():
    assert list(priors(family("{n: 1..3}", "    prior: 1/n")).values()) == [Fraction(n, 11) for n in (6, 3, 2)]
    mixed = family("{n: 1..2}", "    prior: [1, 3]\n    share: 2\n  - {name: b, share: 1, urn: [a]}")
    assert list(priors(mixed).values()) == [Fraction(1, 6), Fraction(1, 2), Fraction(1, 3)]
    assert bayesdraw.run(scenario(mixed), draws=1).prior[0] == pytest.approx([1 / 6, 1 / 2, 1 / 3])


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (family("{k: 1..4}", "    prior: [.04, .04, .82, .1]"), None),
        (family("{k: [100,200,300]}"), None),
        (family("{k: 1..3}", "    prior: [0.33, 0.33, 0.33]"), "priors total 0.99"),
        (urn("{a: 0.33, b: 0.33, c: 0.33}"), "probabilities total 0.99"),
        (family("{k: [100, 1,500]}"), "1,500 as two values"),
        (urn("[red*3, blue]"), "'red*3' in a list is one ball"),
        ("hypotheses: {a: [2], b: [2.0]}", "'2' and '2.0'"),
        ("title: Urn #2\n" + COIN, "'#2' as a comment"),
        (COIN + "  trick: {head: 1}", "'heads' and 'head'"),
    ],
)
def test_notes(text, note):
    assert [note in found for found in scenario(text).notes] == ([True] if note else [])


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (urn("[a]", "    prior: 1:30"), 4, "weights of 1 and 30"),
        (urn("[a]", "    prior: 1/0"), 4, "divides by zero"),
        (urn("[a]", "    prior: -1"), 4, "cannot be negative"),
        (urn("[a]", "    prior: 0"), 4, "every prior is 0"),
        (urn("[a]", "    prior: 1\n  - {name: b, urn: [a]}"), 5, "to all or to none"),
        (family("{k: 1..3}", "    prior: [1, 2]"), 4, "2 weights for 3"),
        (family("{k: 1..3}", "  - {name: fair, urn: [a]}"), 2, "share"),
        (urn("{red:3}"), 3, "Write red: 3"),
        (urn("{red: 1,000}"), 3, "Write 1000"),
        (urn("{red: 0,5}"), 3, "Write 0.5"),
        (urn("{red: 0,5, blue: 0,5}"), 3, "Write 0.5"),
        (urn("\n      red: 1,000"), 4, "thousands as 1000"),
        (urn("{red: min(k, 3)}"), 3, '"min(k, 3)"'),
        ("hypotheses:\n  - {name: ${k} red, for: {k: 1..2}, urn: [a]}", 2, '"${k} red"'),
        (urn("{red: }"), 3, "has no value"),
        (urn("{good: 0.98}"), 3, "total 0.98, not 1"),
        (urn("{}"), 3, "hypothesis 'h': the urn has nothing in it"),
        (urn("{1-4: 1}"), 3, "1..4"),
        (urn("{1..6: 1, f: 2}", "    for: {f: [1]}"), 3, "write $f"),
        (urn("{a: 1e12, b: 1}"), 3, "1,000,000,000,000 balls"),
        (urn("{black: 100%}", "replacement: no"), 3, "needs counts"),
        (urn("{a: 0.5, b: 0.5}", "replacement: no"), 3, "needs counts"),
        (urn("[a]", "replacement: no\nseen_as: {a: {a: 0.9, b: 0.1}}"), 5, "errs needs replacement"),
        ("hypotheses:\n  - for: {k: 0..7}\n    urn: {red: k, blue: 6 - k}", 3, "hypothesis 'k=7'"),
        (family("{k: 0..1, step: 0.1}"), 2, "inside the range"),
        (family("{k: 0.1..0.9}"), 2, "Add a step"),
        (urn("{1...6: 1}"), 3, "1..6"),
        (urn("{$j: 1}", "    for: {k: [1]}"), 3, "$j is not a parameter"),
        (family("{k: 6..0}"), 2, "k has no values"),
        (family("{k: 0..1 step 0}"), 2, "more than 0"),
        (family("{k: [1, 1.0]}"), 2, "named 'k=1'"),
        (family("{a: 1..99, b: 1..99}", "    name: $a$b"), 4, "two hypotheses are named"),
        (COIN + "  trick: {Heads: 1}", 3, "letter case"),
        (COIN + "  trick: {prior: 1, heads: 1}", 3, "among the balls"),
        (COIN + "urn: fiar", 3, "Did you mean 'fair'?"),
        (COIN + "observed:\n  - heads\n  - tials", 5, "Did you mean 'tails'?"),
        (COIN + "replacement: maybe", 3, "true or false"),
        (COIN + "seed: -1", 3, "0 or more"),
        (COIN + "  b: {<<: {a: 1}}", 3, "<<"),
        ("hypothesis:\n  a: [x]", 1, "Did you mean 'hypotheses'?"),
        ("hypotheses:\n\tfair: [a]", 2, "tab"),
        ("```yaml\n" + COIN + "```", 1, "code fence"),
        ("", 1, "empty"),
        (COIN + "---\n" + COIN, 4, "second document"),
        (urn("{a: 9**9**9}"), 3, "10,000 digits"),
        (family("{k: 1..1e9}"), 2, "5,000,000 hypotheses"),
        (family("{a: 1..1000, b: 1..1000, c: 1..1000}"), 2, "5,000,000 hypotheses"),
        ("urn: " + "[" * 100_000, 1, "50 levels"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40)), 18, "1 MB"),
        ("urn: &a [*a]", 1, "anchor"),
        ("urn:\n  - {color: red, shape: dot}\n  - {color: blue}", 3, "no shape"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_faults_name_their_line(text, line, words):
    with pytest.raises(InputError) as caught:
        scenario(text + "\n")
    assert str(caught.value).startswith(f"s.yaml:{line}: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "title: Six\nurn: {red: 3, green: 2, blue: 1}\nhypotheses: {half: {red: 3, not red: 3}}\n",
            "s.yaml:2: the urn holds green and blue, which no hypothesis allows\n"
            "    2 | urn: {red: 3, green: 2, blue: 1}\n"
            'If they count as "not red", add:  seen_as: {green: not red, blue: not red}\n',
        ),
        (
            COIN + "replacment: false\n",
            "s.yaml:3: 'replacment' is not a key of a scenario\n    3 | replacment: false\n"
            "Did you mean 'replacement'?\n",
        ),
        (
            "urn:\n  red: 1\n  red: 2\n",
            "s.yaml:3: 'red' is given twice\n    2 |   red: 1\n    3 |   red: 2\nKeep one of them.\n",
        ),
        (
            "hypotheses:\n- {name: a, urn: [x]}\n- {name: a, urn: [y]}\n",
            "s.yaml:3: two hypotheses are named 'a'\n    2 | - {name: a, urn: [x]}\n    3 | - {name: a, urn: [y]}\n"
            "Give each its own name.\n",
        ),
        (b"title: x\nurn: [\xf1]\n", "s.yaml:2: this is not UTF-8 text\nSave it as UTF-8.\n"),
        ("#" * 2**21, "s.yaml: the scenario is past the limit of 1 MB\n"),
    ],
    ids=range(6),
)
def test_whole_messages(bd, write, text, message):
    assert bd("run", write(text)) == (1, "", message)


@pytest.mark.parametrize("name", paths())
def test_yaml_without_its_c_parser_reads_the_same(bd, monkeypatch, name):
    fast = bd("check", name)
    monkeypatch.setattr(nodes, "_Loader", yaml.BaseLoader)
    assert bd("check", name) == fast


def test_a_byte_order_mark_and_crlf_change_nothing(bd, write):
    assert bd("run --seed 1", write("\ufeff" + COIN.replace("\n", "\r\n"))) == bd("run --seed 1", write(COIN))


def test_finding_a_scenario(bd, write):
    assert bd("run urn.yaml").out.startswith("Six balls. How many are red? (bundled)")
    assert (bd("run urn.yaml").err, bd("run urn --csv --seed 1").err) == ("", "")
    assert "bundled urn.yaml" in bd("run urn.yaml --csv").err
    assert bd("run ./urn.yaml").status == 1
    assert "folder" in bd("run .").err
    assert "Did you mean 'dice'?" in bd("run dices").err
    write(COIN, "urn.yaml")
    assert bd("run urn --observe heads").err == ""


def test_check_goes_on_after_a_bad_file(bd, write):
    done = bd("check", write("urn: {a: -1}"), "witness")
    assert done.status == 1
    assert "blue taxi 3/20 1 blue" in done.words


def test_labels_that_seen_as_names_are_not_taken_for_slips(bd, write):
    content = "hypotheses: {a: [hh], b: [tt]}\nseen_as: {hh: hsame, tt: tsame}"
    assert bd("check", write(content))[::2] == (0, "")
