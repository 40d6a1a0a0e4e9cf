import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain import scenario

import bayesdraw
from bayesdraw import InputError
from bayesdraw.reading import text
from bayesdraw.reading.data.columns import Grid

COIN = scenario("seen_as: {H: heads, T: tails}\nhypotheses: {a: {heads: 1, tails: 1}, b: {heads: 2, tails: 1}}")
DIE = scenario("hypotheses: {d6: {1..6: 1}}")


@pytest.fixture
def read(write):
    def read(content, loaded=COIN, **options):
        return " ".join(bayesdraw.run(loaded, data=write(content, "d.csv"), **options).outcomes)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "heads\ntails\nheads",
        "\ufeffHeads \r\n\r\n# a note\r\nT\r\n heads\r\n",
        "heads\rtails\rheads\r",
        "heads,tails\nheads\n",
        "heads tails heads\n",
        "HTH\n",
        "Heads or tails?\nheads\ntails\nheads\n",
        "Heads or Tails?,,\nTeacher,Ms Lee\ntoss,result,\n1,heads,\n2,tails,\n3,heads,\n",
        "heads*1; tails\nH\n",
        'result\n"heads"\n"tails"\n"heads"\n',
        "My coin tosses\n\nresult\nheads,,\ntails,,\nheads,,\n,,\n",
        "n,face\n5,heads\n7,tails\n9,heads\n",
        "#,face\n1,heads\n2,tails\n# checked\n3,\n4,heads\n",
        "lot,face\n#101,heads\nA7,tails\n#102,heads\n",
        "who,face\n#N/A,heads\nBo,#N/A\n#REF!,tails\nCy,heads\n",
        "#1,heads\n#2,tails\n#3,heads\n",
        "#1, by Ann\nheads\ntails\nheads\n",
        "toss,face\n#1,tails\n2,heads\n3,tails\n#4,tails\n5,heads\n",
        pytest.param("toss,face\n" + "#1,tails\n" * 300 + "2,heads\n3,tails\n4,heads\n", id="many comments"),
        ",face\n0,heads\n1,tails\n2,heads\n",
        "1,heads\n2,tails\n3,heads\n",
        "who,face\nAnn,\nBo,heads\nCy,NA\nDi,tails\nEd,null\nFay,heads\nGus,N/A\n",
        'face   remark\nheads  "fell, twice"\ntails  NA\nheads  "late, again"\n',
        "NaN\nheads\nNA\ntails\nheads\n",
        "who       face\nMean Joe  heads\nBo        tails\nAnn       heads\n",
        '"who" "face"\n"1" "Ann Lee" "heads"\n"2" "Bo" "tails"\n"3" "Cy" "heads"\n',
        "when\tface\n09:00\theads\n09:01\ttails\n09:02\theads\n",
        'Class 3, Monday;;\n;;\n"no";"face";"mass"\n1;"Heads";0,5\n2;"TAILS";0,5\n3;"heads";0,5\n;;\n',
        'face,note\nheads,"one, two"\ntails,"three\n# four"\nheads\n',
    ],
)
@pytest.mark.parametrize("block", [5, 1000], ids=["pipe", "file"])
def test_layouts_of_single_draws(read, monkeypatch, block, content):
    monkeypatch.setattr(text, "_BLOCK", block)
    assert read(content) == "heads tails heads"


@pytest.mark.parametrize(
    ("content", "steps"),
    [
        ("heads=3,tails=1\ntails\nH=1 T=2\n", "heads=3;tails=1 tails heads=1;tails=2"),
        ("face,count\nheads,3\ntails,2.0\nH,1\n", "heads=4;tails=2"),
        ("who,heads,tails\nAnn,7,3\nMean Joe,6,4\n", "heads=7;tails=3 heads=6;tails=4"),
        ("Freq;Face\n3;heads\n", "heads=3"),
        ("tails,heads\n1,3\n0,0\n2,\n", "heads=3;tails=1 tails=2"),
        ("Results\nday,heads,tails,total\nMon,3,1,4\n", "heads=3;tails=1"),
        ('Teacher,Ms Lee\nside,count\nheads,"1,400"\n', "heads=1400"),
        ("who,heads,tails\nAnn,,\nBob,1.4e3,3\n", "heads=1400;tails=3"),
    ],
)
def test_layouts_of_tallies(read, content, steps):
    assert read(content) == steps


@pytest.mark.parametrize(
    ("content", "steps"),
    [
        ("4\n2.0\n+5\n", "4 2 5"),
        ("425\n16\n", "4 2 5 1 6"),
        ("n,face\n" + "".join(f"{n},6\n" for n in range(1, 8)), "6 6 6 6 6 6 6"),
        ("face,count\n1,4\n2,2\n7,0\n", "1=4;2=2"),
        ("day,1,2,3,4,5,6\n1,3,2,0,0,0,1\n", "1=3;2=2;6=1"),
    ],
)
def test_numbers_as_outcomes(read, content, steps):
    assert read(content, DIE) == steps


@pytest.mark.parametrize(
    ("loaded", "content", "line", "words"),
    [
        (COIN, "Teacher,Smith\nname,result\nAnn,heads\nBo,tails\n", 2, "start those above it with #"),
        (COIN, 'n,note,face\n1,"oops,heads\n2,,tails\n3,"x,heads\n', 2, "never closed"),
        (COIN, "not heads\nnot tails\nnot heads\n", 1, "'not' is not an outcome"),
        (COIN, "who heads tails\nann 12 8\nbo 9 3\ncy 9\n", 4, "2 cells"),
        (COIN, "haeds\ntails\n", 1, "Did you mean 'heads'?"),
        (COIN, "heads,tials\nheads,tails\n", 1, "Did you mean 'tails'?"),
        (COIN, "HHTX\nHT\n", 1, "not an outcome"),
        (COIN, "heads\n\nedge\n", 3, "'edge' is not an outcome"),
        (COIN, "face\nedge\nheads\n", 2, "'edge'"),
        (COIN, "n,face\n1,edge\n2,heads\n", 2, "'edge'"),
        (COIN, "who,face\nann,edge\nbo,heads\n", 2, "'edge'"),
        (COIN, "n,face\n1,heads\n2,heads\nn,face\n", 4, "'face'"),
        (COIN, "n,face\n1,heads\n2,heads\n3,heads\ntails\n", 5, "too few cells"),
        (COIN, "n,face\n1,heads\n2,heads,tails\n", 3, "3 cells"),
        (COIN, 'n,face\n1,heads\n2,"tails\n3,heads\n', 3, "never closed"),
        (COIN, "heads,140\ntails,110\n", 1, "count"),
        (COIN, "tosses,heads\n10,6\n20,11\n", 1, "no column for 'tails'"),
        (COIN, "guess,result\nheads,tails\n", 1, "--column"),
        (COIN, "face,count\nheads,2\ntails,2.5\n", 3, "not a count"),
        (COIN, "face,count\nheads,-1\n", 2, "not a count"),
        (COIN, "face;count\nheads;1.000\n", 2, "two ways"),
        (COIN, "draw,outcome,hypothesis,prior,likelihood,numerator,posterior\n1,heads,a,1,1,1,1\n", 1, "repeats"),
        (COIN, b"heads\n\xff\n", 2, "--encoding"),
        (COIN, "heads # Monday\ntails\n", 1, "'#' is not an outcome"),
        (COIN, "Monday: heads\ntails\n", 1, "start it with #"),
        (COIN, "haeds,tails\n3,2\n", 1, "Did you mean 'heads'?"),
        (COIN, "day,H,heads,tails\nMon,3,3,1\n", 1, "other columns also count"),
        (COIN, "who,heads,tails\nAnn,absent,4\n", 2, "not a count"),
        (COIN, "who,heads,tails\nA,3,4\nB,5,2\n,8,6\n", 4, "twice"),
        (COIN, "face,n\nheads,140\ntails,110\n", 1, "--count"),
        (COIN, "side,Count of side\nheads,14\ntails,11\n", 1, "--count"),
        (DIE, 'day,roll\nMon,3\nTue,"1,0"\n', 3, "one number or two draws"),
        (DIE, "3\n1,004\n", 2, "Write 1004"),
        (DIE, "roll face\n1 3\n2 5\n3 2\n", 1, "--column face"),
        (DIE, "trial,roll\n1,7\n2,8\n4,9\n", 1, "each row of 'trial'"),
        (DIE, "roll\n66\n3\n2\n", 2, "draw 1 (66)"),
        (DIE, "9\n4\n", 1, "impossible"),
        (DIE, "4\n12\n", 2, "draw 2 (12)"),
        (DIE, "3,5\n2\n4\n1\n12\n", 5, "draw 6 (12)"),
        (DIE, "n,face\n1,4\n2,2\n", 1, "--column"),
        (DIE, "1,4\n2,2\n3,6\n", 1, "--column 2"),
        (DIE, "1,2,3,4,5,6\n3,2,4,1,5,2\n", 1, "could be draws"),
    ],
)
@pytest.mark.parametrize("block", [5, 1000], ids=["pipe", "file"])
def test_faults_name_their_line(read, monkeypatch, block, loaded, content, line, words):
    monkeypatch.setattr(text, "_BLOCK", block)
    with pytest.raises(InputError) as caught:
        read(content, loaded)
    assert str(caught.value).startswith(f"d.csv:{line}: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("labels", "content", "steps"),
    [
        ("heads, tails", "face,count,note\n,,first day\nheads,140,\ntails,,\n", "heads=140"),
        ("heads, tails", "day,heads,tails,trials\nSum Yee,3,4,7\n", "heads=3;tails=4"),
        ("heads, tails", "name,details\n" + "x,\n" * 15 + "y,heads\n", "heads"),
        ("Y, N", "group,Y,N,n\nA,3,4,7\n", "Y=3;N=4"),
        ("Y, N", "name,answer\nAnn,\nBob,N\n", "N"),
        ("yes, no", "No,Answer\n1,yes\n2,no\n", "yes no"),
        ("H, T", "H/T\nH\nT\n", "H T"),
        ("+, -", '"","x"\n"1","+"\n"2","-"\n', "+ -"),
        ("0, 1", "0,1\n100,110\n", "0=100;1=110"),
        ("0, 1", "value,count,pct\n0,7,70\n1,3,30\n", "0=7;1=3"),
        ("0, 1", "1.000000000000000000e+00\n0.000000000000000000e+00\n", "1 0"),
        ("1..200", "serial,timestamp\n19,1700000000\n19,1700000077\n", "19 19"),
        ("1..6", "3 5\n3 1\n5 5\n", "3 5 3 1 5 5"),
        ("1..200", "019,040\n", "19 40"),
        ("'#1', '#2'", "#1=3;#2=1\n# a note\n#1,#2\n", "#1=3;#2=1 #1 #2"),
    ],
)
@pytest.mark.parametrize("block", [5, 1000], ids=["pipe", "file"])
def test_names_that_resemble_something_else(read, monkeypatch, block, labels, content, steps):
    monkeypatch.setattr(text, "_BLOCK", block)
    assert read(content, scenario(f"hypotheses: {{h: [{labels}]}}")) == steps


def test_counts_under_only_some_faces(read):
    with pytest.raises(InputError, match="no column for '5' and '6'"):
        read("day,1,2,3,4\nMon,10,12,9,11\n", DIE, count={1: 2, 2: 3, 3: 4, 4: 5})


def test_a_very_wide_run_reads_back(bd, write):
    write("hypotheses: [{for: {p: 0..1 step 1/20000}, urn: {H: p, T: 1 - p}}]")
    wide = bd("run s.yaml --observe HT --wide").out
    assert bd("run s.yaml --data - --wide", stdin=wide).out == wide


def test_leading_zeros_are_draws_where_0_is_an_outcome(read):
    assert read("001\n1\n1101\n", scenario("hypotheses: {h: [0, 1]}")) == "0 0 1 1 1 1 0 1"


@pytest.mark.parametrize("joint", [",", " ", ""])
def test_one_long_line(read, joint):
    assert read(joint.join("HTT" * 70_000)) == " ".join(["heads", "tails", "tails"] * 70_000)


def test_column_and_encoding(read):
    content = "señal,result\nheads,tails\n"
    assert read(content.encode("cp1252"), column="Señal", encoding="cp1252") == "heads"
    assert read(content.encode("utf-16"), column=2, encoding="utf-16") == "tails"


def test_the_note(bd, write):
    done = bd("run coin --final --data", write("Tosses of May\nn,face\n1,heads\n\n2,\n# end\n3,tails\n", "d.csv"))
    assert done.err.endswith(
        "Note: read 2 draws from d.csv, column 'face'. Passed over: the title 'Tosses of May', the header 'n,face', "
        "3 rows with no draw, the column 'n'.\n"
    )


rows = st.lists(st.tuples(st.text('ab ,;"\n#', max_size=4), st.sampled_from(["heads", "tails", ""])), max_size=30)


@given(rows, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]), st.integers(1, 60))
def test_any_table_in_any_blocks_gives_its_draws(read, monkeypatch, table, delimiter, quoting, block):
    monkeypatch.setattr(text, "_BLOCK", block)
    content = io.StringIO()
    body = [(1, "x", "heads"), *((n, *row) for n, row in enumerate(table, 2))]
    csv.writer(content, delimiter=delimiter, quoting=quoting).writerows([("n", "note", "face"), *body])
    assert read(content.getvalue()) == " ".join(face for _, _, face in body if face)


@given(st.lists(st.tuples(*[st.text("aé ", max_size=9) | st.text("ab", min_size=30, max_size=34)] * 2), min_size=1))
def test_the_grid_matches_splitting(table):
    grid = Grid("".join(f"{a},{b}\n" for a, b in table), ",", 2)
    assert grid.regular
    assert [(grid.column(0).at(row), grid.column(1).at(row)) for row in range(grid.height)] == [
        (a.strip(), b.strip()) for a, b in table
    ]


@pytest.mark.parametrize(
    ("typed", "steps"),
    [
        ("a,b", ["a,b"]),
        ("x=1", ["x=1"]),
        ("x=1=2", ["x=1=2"]),
        ("x=1*2;C", ["x=1", "x=1", "c"]),
        ('"a,b",c', ["a,b", "c"]),
    ],
)
def test_a_whole_label_wins(typed, steps):
    assert bayesdraw.run(scenario('hypotheses: {h: ["a,b", x=1, c]}'), observed=typed).outcomes == steps


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("red,rde", "--observe: 'rde' is not an outcome\nDid you mean 'red'?\n"),
        ("red=2.5", "--observe: '2.5' is not a count\nA count is a whole number, 0 or more.\n"),
        ("red=1,red=2", "--observe: 'red' is twice in one tally\nGive each outcome one count.\n"),
    ],
)
def test_mistyped_draws(bd, typed, message):
    done = bd("run urn --observe", typed)
    assert (done.status, done.out) == (1, "")
    assert done.err.endswith(message)
