"""Tables with two readings, the flags that settle them, and the other sources of a table. A / parts the lines."""

import io
import re
import shlex
import zipfile

import openpyxl
import pandas as pd
import polars as pl
import pytest

import bayesdraw
from bayesdraw import limits

COIN = "hypotheses: {a: {heads: 1, tails: 1}, b: {heads: 2, tails: 1}}"
DIE = "hypotheses: {d6: {1..6: 1}}"
LOG = "who,trial,side,ms/A,1,heads,512/A,2,heads,433/A,3,NA,900/B,1,tails,388/B,2,heads,512/C,1,heads,77/B,3,tails,9"


@pytest.fixture
def run(bd, write):
    def run(scenario, content, flags=""):
        path = write(content.replace("/", "\n"), "d.csv")
        return bd(f"run {write(scenario)} --format json --data {path}", *shlex.split(flags))

    return run


def steps(done):
    return " ".join(step["outcome"] for step in done.json["steps"])


def assert_advice_gives(run, scenario, content, readings, flags=""):
    """The file is refused, and the pieces of advice give these readings, in their order."""
    done = run(scenario, content, flags)
    assert (done.status, done.out) == (1, "")
    advice = re.findall(r"(?m)^If .*, add (--.*)$", done.err)
    assert [steps(run(scenario, content, f"{flags} {more}")) for more in advice] == readings


@pytest.mark.parametrize(
    ("scenario", "content", "readings"),
    [
        (COIN, "side,votes/heads,620/tails,380", ["heads=620;tails=380", "heads tails"]),
        (COIN, "side,votes/heads,50/tails,51", ["heads=50;tails=51", "heads tails"]),
        (COIN, "side;Count of side/heads;6/tails;3", ["heads=6;tails=3", "heads tails"]),
        (COIN, "    140 heads/    110 tails", ["heads=140;tails=110", "heads tails"]),
        (COIN, "day,side,n/Mo,heads,4/Mo,tails,1/Tu,heads,3", ["heads=7;tails=1", "heads tails heads"]),
        (
            COIN,
            "a,b,side,n/x,p,heads,4/x,p,tails,1/x,q,heads,3/x,q,tails,2/y,p,heads,5/y,p,tails,6",
            ["heads=12;tails=9", "heads tails heads tails heads tails"],
        ),
        (DIE, "face,observed,expected/1,14,17/2,20,17", ["1=14;2=20", "1=17;2=17", "1 2"]),
        (DIE, "face,share/1,0.14/2,0.86", ["1 2"]),
        (DIE, "14 1/25 2", ["1=14;2=25", "1 2"]),
    ],
)
def test_rows_could_be_counts(run, scenario, content, readings):
    assert_advice_gives(run, scenario, content, readings)


def test_column_alone_does_not_say_what_a_row_stands_for(run):
    assert_advice_gives(run, DIE, "face,n/1,14/2,20", ["1=14;2=20", "1 2"], "--column face")


def test_counts_could_be_running(run):
    readings = ["heads=7;tails=3 heads=6;tails=4 heads=1", "heads=7;tails=3 heads=13;tails=7 heads=14;tails=7"]
    assert_advice_gives(run, COIN, "n,heads,tails/10,7,3/20,13,7/21,14,7", readings)
    assert steps(run(COIN, "heads,tails/7,3/13,7")) == "heads=7;tails=3 heads=13;tails=7"


def test_newest_could_be_first(run):
    rows = "day,heads,tails/2024-03-03,20,14/2024-03-02,12,10/2024-03-01,5,5"
    assert_advice_gives(run, COIN, rows, ["heads=20;tails=14 heads=12;tails=10 heads=5;tails=5"])
    assert run(COIN, rows.replace("03-03", "02-01")).status == 0


def test_a_header_of_faces_may_number_the_rolls(run):
    assert steps(run(DIE, "name,1,2,3,4,5,6/Ann,3,5,1,6,2,2", "--no-running")) == "1=3;2=5;3=1;4=6;5=2;6=2"
    flags = re.search("start it with #, and add (.*)", run(DIE, "name,1,2,3,4,5,6/Ann,3,5,1,6,2,2").err)[1]
    assert steps(run(DIE, "#name,1,2,3,4,5,6/Ann,3,5,1,6,2,2", flags)) == "3 5 1 6 2 2"


@pytest.mark.parametrize(
    ("scenario", "content", "words"),
    [
        (DIE, "rolls/ 1  2  3  5  6/ 3  4  2  1  5", "could be draws, or counts"),
        (DIE, "rolls/ 1  2  3  5  6/13  4  2  1  5", "no column for '4'"),
        (COIN, "side,n/heads,140/tails,110/heads,20", "--count n"),
        (COIN, "12 heads 8 tails/9 heads 11 tails", "write heads=12 tails=8"),
        (DIE, "face,count,face,count/1,10,4,12/2,11,5,9", "one below the other"),
    ],
)
def test_counts_are_not_taken_for_draws(run, scenario, content, words):
    done = run(scenario, content)
    assert (done.status, words in done.err) == (1, True), done.err


def test_rising_counts_with_a_gap_may_end_in_a_total(run):
    assert "If the last row is the total" in run(COIN, "day,heads,tails/Mo,1,/Tu,2,1/We,3,1").err


def test_totals_so_far_are_judged_within_each_group(run):
    content = "who,heads,tails/A,1,1/B,5,0/A,2,1/B,6,2/A,4,4/B,9,2"
    assert "--running" in run(COIN, content, "--by who").err
    assert "add --running --by who" in run(COIN, content).err
    groups = run(COIN, content, "--by who --running --final").json["groups"]
    assert [group["steps"][0]["outcome"] for group in groups.values()] == ["heads=4;tails=4", "heads=9;tails=2"]
    assert "d.csv:3: a total so far cannot fall" in run(COIN, content, "--running").err


@pytest.mark.parametrize("days", [1, 150])
def test_the_last_row_could_be_a_total(run, days):
    rows = "day,heads,tails/" + "Mon,7,3/Tue,6,4/" * days
    above, last = " ".join(["heads=7;tails=3 heads=6;tails=4"] * days), f"Summe,{13 * days},{7 * days}"
    assert_advice_gives(run, COIN, rows + last, [f"{above} heads={13 * days};tails={7 * days}"])
    assert "start it with #" in run(COIN, rows + last).err
    assert steps(run(COIN, f"{rows}#{last}")) == above


def test_only_a_large_sum_is_doubted_in_the_middle(run):
    rows = "day,heads,tails/Mon,7,3/Tue,6,4/"
    assert steps(run(COIN, f"{rows}Summe,13,7/Wed,1,0")).endswith("tails=7 heads=1")
    assert "d.csv:5: this row is the sum" in run(COIN, f"{rows}Wed,20,10/Summe,33,17/Thu,1,0").err


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("Mon,3,1/Total,3,1", 3),
        ("TOTAL:,5,3/Mon,3,1/Tue,2,2", 2),
        ("Mon,3,1/Tue,2,2/Week 1 total,5,3/Mon,1,1", 4),
        ("Mon,3,1/Tue,1,3/Class average,2,3", 4),
        ("Mon,3,1/Tue,1,3/Total heads,4,", 4),
        ("count,12,8/%,60,40", 3),
        ("Mon,3,1/Tue,1,3/" * 150 + "Subtotal,600,600/Wed,1,1", 302),
    ],
    ids=range(7),
)
def test_a_row_is_named_as_a_total(run, rows, line):
    assert f"d.csv:{line}: this row is named as a total" in run(COIN, f"day,heads,tails/{rows}").err
    assert len(run(COIN, f"day,heads,tails/{rows}", "--no-running").json["steps"]) == rows.count("/") + 1


def test_a_name_that_only_holds_such_a_word_is_read(run):
    assert steps(run(COIN, "film,heads,tails/Up,3,1/Total Recall,2,2")) == "heads=3;tails=1 heads=2;tails=2"


@pytest.mark.parametrize(
    ("scenario", "content", "flags", "words"),
    [
        (COIN, "day,heads,tails/Mon,3,1/Tue,2,2/,5,3/Wed,1,1", "", "d.csv:4: this row is the sum"),
        (COIN, "day,heads,tails/Mon,3,1/Tue,2,2/Total Heads,5,3/Wed,1,1", "", "d.csv:4: this row is the sum"),
        (COIN, "lot,heads/a,2/b,0/c,1/d,1/,4", "--out-of 20", "d.csv:6: this row is the sum"),
        (COIN, "who,side,count/A,heads,4/B,heads,5/Total,heads,9", "", "d.csv:4: this row is named as a total"),
        (COIN, "day,heads,tails/1,20,1/2,39,/3,58,2/4,79,", "", "totals so far"),
        (COIN, "who,heads,tails/A,3,2/B,4,6/A,8,7/B,9,11/A,13,12/B,14,16", "", "add --running --by who"),
        (COIN, "side,marks/heads,|||| ||/tails,|||", "", "'marks' could say how often"),
        (COIN, "side,n/heads,12 times/tails,8 times", "", "'n' could say how often"),
        (COIN, "side,qty/heads,48/tails,2/heads,50", "", "'qty' could say how often"),
        (COIN, "heads 12/tails 8/heads 9/tails 11", "", "column 2 could say how often"),
        (COIN, "Ann: heads tails/Bo: tails tails", "", "add --column 2 --column 3"),
        (DIE, "who,1,2,3,4,5,6/A,8,9,7,12,10,14/who,1,2,3,4,5,6/B,9,9,9,8,9,9", "", "d.csv:3: this row repeats"),
        (DIE, "roll,1,2,3,4,5,6,7/Ann,3,5,2,6,6,1,2", "", "the column '7' is not an outcome"),
        (DIE, "1: 5/2: 3/3: 4", "", "'1:' is not an outcome"),
        (DIE, "roll,face,frequency/3,1,1/5,2,0/3,3,2", "", "add --column roll --count none"),
    ],
    ids=range(15),
)
def test_what_only_looks_like_draws_is_refused(run, scenario, content, flags, words):
    done = run(scenario, content, flags)
    assert (done.status, words in done.err) == (1, True)


@pytest.mark.parametrize(
    ("scenario", "content", "flags", "expected"),
    [
        (COIN, "who,heads,tails,remark/A,3,1,/B,2,2,average", "", "heads=3;tails=1 heads=2;tails=2"),
        (COIN, "who,heads,tails/A,3,1/B,2,2/Total,5,3", "--where who=Total", "heads=5;tails=3"),
        (COIN, "who,side,count/A,heads,4/B,heads,5/Total,,9", "", "heads=9"),
        (DIE, 'name,rolls/Ann,3 4 5/Bo,"2,2,6"', "", "3 4 5 2 2 6"),
    ],
    ids=range(4),
)
def test_what_only_looks_doubtful_is_read(run, scenario, content, flags, expected):
    assert steps(run(scenario, content, flags)) == expected


def test_a_frame_may_have_a_column_for_each_face():
    counts = pd.DataFrame([[3, 4, 5, 2, 1, 9]], columns=range(1, 7))
    assert bayesdraw.run({"hypotheses": {"d6": {"1..6": 1}}}, data=counts).outcomes == ["1=3;2=4;3=5;4=2;5=1;6=9"]


def test_a_hidden_sheet_is_not_the_first(bd, write):
    book = openpyxl.Workbook()
    book.active.append(["heads"])
    book.active.sheet_state = "hidden"
    book.create_sheet("Data").append(["tails"])
    book.active = 1
    book.save("d.xlsx")
    assert steps(bd(f"run {write(COIN)} --format json --data d.xlsx")) == "tails"


def test_count_could_number_the_rows(run):
    assert_advice_gives(run, COIN, "count,side/1,heads/2,heads/3,tails", ["heads=3;tails=3", "heads heads tails"])
    assert steps(run(COIN, "count,side/1,heads/2,tails")) == "heads=1;tails=2"


@pytest.mark.parametrize(
    ("scenario", "content", "readings"),
    [
        (COIN, "guess,side/heads,tails/heads,heads", ["heads heads", "tails heads", "heads tails heads heads"]),
        (DIE, "left,right/1,6/1,6/2,3", ["1 1 2", "6 6 3", "1 6 1 6 2 3"]),
        (DIE, "  3 1/  3 2/  2 6", ["3 3 2", "2=6;3=3", "1 2 6", "1=3;2=3;6=2", "3 1 3 2 2 6"]),
    ],
)
def test_two_columns_could_hold_the_outcomes(run, scenario, content, readings):
    assert_advice_gives(run, scenario, content, readings)


def test_row_numbers_beside_an_empty_column_are_not_taken_for_rolls(run):
    assert "could each hold" in run(DIE, "pupil,roll/1,/2,/3,").err


def test_the_numbers_of_rounds_are_not_taken_for_rolls(run):
    assert "no column clearly holds" in run(DIE, "round,sixes,thrown/1,9,50/1,12,60/2,8,50").err


def test_a_header_of_numbers_could_be_draws(run):
    readings = ["1=3;2=2;3=4;4=1;5=5;6=2", "1 2 3 4 5 6 3 2 4 1 5 2"]
    assert_advice_gives(run, DIE, "1,2,3,4,5,6/3,2,4,1,5,2", readings)


def test_two_columns_named_as_counts(run):
    assert_advice_gives(run, COIN, "side,count,freq/heads,3,5", ["heads=3", "heads=5"])


@pytest.mark.parametrize(
    ("content", "flags", "expected"),
    [
        (LOG, "", "heads heads tails heads heads tails"),
        (LOG, "--where who=B", "tails heads tails"),
        (LOG, "--where who=A --where who=C --where trial=1", "heads heads"),
        (LOG, "--where side=tails --count none", "tails tails"),
        ("lot,n,won/1,20,11/2,25,/3,9,0", "--count heads=won --out-of n", "heads=11;tails=9 tails=9"),
        ("Class results//heads   tails/16   22", "--no-running", "heads=16;tails=22"),
        ("heads/3/4", "--out-of 10", "heads=3;tails=7 heads=4;tails=6"),
        ("won,10/3,5", "--count heads=won --out-of 10", "heads=3;tails=2"),
        ("a,b,c/1,2,3", "--count heads=a --count heads=b --count tails=3", "heads=3;tails=3"),
        ("day,side,count/Mo,heads,3/Mo,tails,2/Tu,heads,5/Tu,tails,6", "--running", "heads=5;tails=6"),
        (
            "race,name,n/" + "mayor,Ann,5/" * 300 + "toss,heads,7/toss,tails,2",
            "--where race=toss --count n",
            "heads=7;tails=2",
        ),
    ],
    ids=range(11),
)
def test_flags(run, content, flags, expected):
    assert steps(run(COIN, content, flags)) == expected


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        ("", "", "d.csv: there are no draws in it"),
        ("who,side/Ann,NA", "--column side", "d.csv: there are no draws in it"),
        (LOG, "--where who=Z", "no row with a draw has who=Z"),
        (LOG, "--where who", "'who' is not COLUMN=VALUE"),
        (LOG, "--by person", "there is no column 'person'"),
        (LOG, "--running", "--running is for counts"),
        (LOG, "--sheet one", "not a workbook"),
        (LOG, "--count haeds=ms", "Did you mean 'heads'?"),
        (LOG, "--count ms --count trial", "only OUTCOME=COLUMN may be repeated"),
        (LOG, "--column side --out-of 5", "cannot be used with --column"),
        ("who,side/A,heads/,heads", "--by who", "d.csv:3: this row has no group"),
        ("who,side/A,heads/A,heads/B,haeds/,heads", "--by who", "d.csv:4: 'haeds' is not an outcome"),
        ("n,heads/5,2/5,6", "--out-of n", "d.csv:3: this row counts 6 draws, and --out-of says that it has 5"),
        ("n,heads/,2", "--out-of n", "d.csv:2: this row has counts, but its cell for --out-of is empty"),
        ("n,heads,tails/5,2,2", "--out-of n", "d.csv:2: this row counts 4 draws"),
    ],
    ids=range(15),
)
def test_faults(run, content, flags, words):
    done = run(COIN, content, flags)
    assert done.status in (1, 2)
    assert words in done.err


def test_a_label_wins_over_a_missing_value(run):
    assert steps(run("hypotheses: {h: [NA, EU]}", "id,place/1,NA/2,null/3,EU")) == "NA EU"


def test_several_files_follow_each_other(bd, write):
    first, second = write("heads\ntails\n", "a.txt"), write("heads,tails\n3,1\n", "b.csv")
    done = bd(f"run {write(COIN)} --format json --data {first} --data {second}")
    assert steps(done) == "heads tails heads=3;tails=1"
    assert "read 2 draws from a.txt" in done.err
    assert "read 4 draws from b.csv" in done.err


@pytest.mark.parametrize(
    ("scenario", "content", "expected"),
    [
        (DIE, "3/1=2;6=1/5/", "3 1=2;6=1 5"),
        (DIE, "draw,outcome,d6/0,,1.0/1,3,1.0/2,5,1.0/4,1=1;2=1,1.0/", "3 5 1=1;2=1"),
        (COIN, "draw,outcome,a,b/0,,0.5,0.5/1,heads,0.42857142857142855,0.5714285714285714/", "heads"),
        (COIN, "draw,outcome,a,b/0,,0.5,0.5/", ""),
    ],
)
def test_files_written_by_version_0_1_0(run, scenario, content, expected):
    assert steps(run(scenario, content)) == expected


FRAME = {"who": ["Ann", "Bo; Cy", "Ann"], "won": [3, 10, 1], "n": [5.0, 12.0, 4.0]}
TALLIES = ["heads=3;tails=2", "heads=10;tails=2", "heads=1;tails=3"]


@pytest.mark.parametrize("name", ["d.xlsx", "d.ods"])
def test_workbooks(bd, write, name):
    with pd.ExcelWriter(name) as book:
        pd.DataFrame({"side": ["heads", None, "tails"]}).to_excel(book, sheet_name="First", index=False)
        pd.DataFrame(FRAME).to_excel(book, sheet_name="Lots", index=False, startrow=2, startcol=1)
        pd.DataFrame({"hypothesis": ["b", "a"], "prior": [0.75, 0.25]}).to_excel(f"prior-{name}", index=False)
    call = f"run {write(COIN)} --format json --data {name}"
    assert steps(bd(call)) == "heads tails"
    assert "the sheet 'Lots' (see --sheet)" in bd(call).err
    assert steps(bd(f"{call} --sheet lots --count heads=won --out-of n")).split() == TALLIES
    assert f"{name}:5: this row counts 10" in bd(f"{call} --sheet lots --count heads=won --out-of 9").err
    assert "The sheets are First and Lots." in bd(f"{call} --sheet Third").err
    assert bd(f"{call} --prior prior-{name}").json["steps"][0]["hypotheses"][0]["prior"] == pytest.approx(0.25)


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped("x")[:40], "not a workbook that can be read"),
        (zipped("x"), "not a workbook that can be read"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "not a workbook that can be read"),
        (zipped(" " * 20_000), "limit of 10,000 bytes when unpacked"),
        (zipped('<dimension ref="A1:XFD1048576"/>'), "cells in a sheet"),
    ],
    ids=range(5),
)
def test_a_workbook_is_never_called_bad_text(bd, write, monkeypatch, content, words):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 10_000)
    done = bd(f"run {write(COIN)} --data {write(content, 'd.csv')}")
    assert done.status == 1
    assert words in done.err
    assert "UTF-8" not in done.err


@pytest.mark.parametrize("library", [pd, pl])
def test_data_frames_and_python_values(write, library):
    frame, coin = library.DataFrame(FRAME), write(COIN)
    assert bayesdraw.run(coin, data=frame, count={"heads": "won"}, out_of="n").outcomes == TALLIES
    only_ann = bayesdraw.run(coin, data=[frame, frame], count={"heads": 2}, out_of=5, where={"who": ["Ann"]})
    assert only_ann.outcomes == ["heads=3;tails=2", "heads=1;tails=4"] * 2
    assert bayesdraw.run(coin, data=library.DataFrame({"heads": ["tails", "heads"]})).outcomes == ["tails", "heads"]


def test_the_numbers_of_unnamed_columns_are_not_draws():
    assert bayesdraw.run({"hypotheses": {"h": [0, 1]}}, data=pd.DataFrame([1, 1])).outcomes == ["1", "1"]


def test_outcomes_that_come_round_could_have_counts(run):
    content = "side,votes/heads,120/tails,80/heads,90/tails,70/heads,55/tails,61"
    assert_advice_gives(run, COIN, content, ["heads=265;tails=211", " ".join(["heads tails"] * 3)])
    assert len(run(COIN, content + "/tails,9").json["steps"]) == 7


def test_a_rare_outcome_that_never_repeats_in_its_group_could_have_counts(run):
    rows = [f"d{day},heads,20" + f"/d{day},tails,2" * (day % 4 == 0) for day in range(20)]
    assert "add --count parts" in run(COIN, "/".join(["day,side,parts", *rows])).err


def test_counts_stand_apart(run):
    content = "Result,,Face,Count/3,,1,2/3,,2,1/6,,3,2/1,,,"
    assert_advice_gives(run, DIE, content, ["3=3;6=2", "3 3 6 1"], "--column Result")


def test_outcome_names_a_column(run):
    content = "who,heads,winner/Ann,12,heads/Bo,7,tails/Cy,15,heads"
    assert_advice_gives(run, COIN, content, ["heads tails heads"])
    assert steps(run(COIN, content, "--out-of 20 --final")) == "heads=34;tails=26"


def test_first_row_could_be_total(run):
    assert "d.csv:2: this row is the sum of the rows below" in run(COIN, "who,heads,tails/Class,9,6/A,5,1/B,4,5").err
    assert steps(run(COIN, "who,heads,tails/C,2,2/A,2,1/B,0,1", "--final")) == "heads=4;tails=4"


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        ("Ann: 1, 2/Bo: 3, 3/Cy: 5, 3", "", "'Ann: 1' holds a name and a draw"),
        ("Name,Roll/Ann,Nat 6/Bo,2/Cy,4", "", "d.csv:2: 'Nat' is not an outcome"),
        ("Face,1,2,3,4,5,6/Seen,8,12,9,11,7,13/Cumulative,8,20,29,40,47,60", "", "d.csv:3: this row is named as"),
        ("who,roll/Ann,1/,2/Bo,3/,4", "--where who=Ann", "d.csv:3: this row could belong to the name above it"),
        ("who,roll,0/Ann,1,7/Ann,2,9", "--column 2 --count 3", "If this line holds no draws, start it with #."),
    ],
)
def test_a_draw_is_not_lost_to_a_name(run, content, flags, words):
    assert words in run(DIE, content, flags).err


def test_where_passes_over_a_missing_name_and_says_what_it_never_met(run):
    done = run(COIN, "who,side/Ann,heads/,tails/Ann,heads/Bo,tails", "--where who=Ann --where who=Bob")
    assert (steps(done), "No row has who=Bob." in done.err, "who=Ann" in done.err) == ("heads heads", True, False)


def test_true_and_false_count_as_1_and_0(run):
    content = "who,won/Ann,TRUE/Bo,False/Cy,true"
    assert steps(run(COIN, content, "--count heads=won --out-of 1 --final")) == "heads=2;tails=1"


def test_the_counts_of_each_outcome_could_be_totals_so_far(run):
    content = "day,side,count/Mo,heads,3/Mo,tails,2/Tu,heads,7/Tu,tails,2/We,heads,9/We,tails,6"
    assert_advice_gives(run, COIN, content, ["heads=9;tails=6", "heads=19;tails=10"])
    assert steps(run(DIE, "face,count/1,10/2,20/3,30")) == "1=10;2=20;3=30"
    assert steps(run(COIN, "side,count" + "/heads,1/tails,1/heads,1" * 2)) == "heads=4;tails=2"


def test_totals_so_far_may_stand_still_for_a_day(run):
    assert "totals so far" in run(COIN, "day,heads,tails/Mo,3,2/Tu,3,2/We,6,5/Th,9,9").err


@pytest.mark.parametrize("pupils", [2, 150])
@pytest.mark.parametrize("on_top", [False, True])
def test_each_outcome_could_have_a_total(run, pupils, on_top):
    rows = ["Ann,heads,9/Ann,tails,1/Bo,heads,4/Bo,tails,6"] * (pupils // 2)
    rows.insert(0 if on_top else pupils, f"Class,heads,{13 * len(rows)}/Class,tails,{7 * len(rows)}")
    content = "/".join(["who,side,count", *rows])
    assert f"d.csv:{2 if on_top else 2 * pupils + 2}: this count is the sum" in run(COIN, content).err
    assert steps(run(COIN, content, "--no-running")) == f"heads={13 * pupils};tails={7 * pupils}"
    assert steps(run(COIN, content.replace("Class", "#Class"))) == f"heads={13 * pupils // 2};tails={7 * pupils // 2}"


def test_one_outcome_may_meet_its_sum_by_chance(run):
    content = "who,side,count/Ann,heads,9/Ann,tails,7/Bo,heads,4/Bo,tails,6/Cy,heads,13/Cy,tails,2"
    assert steps(run(COIN, content)) == "heads=26;tails=15"


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("4a,13,7/Ann,9,1/Bo,4,6/4b,5,5/Cy,5,5", 2),
        ("Ann,9,1/Bo,4,6/4a,13,7/Cy,5,5/Di,2,8/4b,7,13", 4),
        ("Year,20,20/4a,13,7/Ann,9,1/Bo,4,6/4b,7,13/Cy,5,5/Di,2,8", 3),
    ],
)
def test_rows_could_be_subtotals(run, rows, line):
    assert f"d.csv:{line}: this row and others each sum up" in run(COIN, f"who,heads,tails/{rows}").err
    assert len(run(COIN, f"who,heads,tails/{rows}", "--no-running").json["steps"]) == rows.count("/") + 1


def test_batches_that_come_in_equal_pairs_are_no_subtotals(run):
    assert len(run(COIN, "who,heads,tails/A,9,3/B,9,3/C,4,8/D,4,8").json["steps"]) == 4


@pytest.mark.parametrize(
    ("last", "asks"), [("Max,9,6", True), ("MIN:,4,1", True), ("Max,6,4", False), ("Min,9,6", False)]
)
def test_min_and_max_are_names_unless_their_counts_are_extremes(run, last, asks):
    done = run(COIN, f"who,heads,tails/Ann,9,1/Bo,4,6/{last}")
    assert ("d.csv:4: this row is named as" in done.err, done.status) == (asks, int(asks))


@pytest.mark.parametrize("last", ["Average,4", "Max,6/,", "Mean Score,4/Count,3"])
def test_a_last_roll_could_sum_up_the_others(run, last):
    content = f"who,roll/Ann,6/Bo,3/Cy,3/{last}"
    done = run(DIE, content, "--final")
    assert (done.status, "d.csv:5: this row is named as" in done.err, "add --no-running" in done.err) == (1, True, True)
    assert run(DIE, content.replace("Max", "Sum"), "--column roll --count none").status == 1
    assert len(run(DIE, content, "--no-running").json["steps"]) == 3 + len(re.findall(",[0-9]", last))


@pytest.mark.parametrize("content", ["who,roll/Ann,6/Bo,3/Cy,3/Max,4", "cue,roll/expected,6/odd,3/odd,3/expected,4"])
def test_a_last_roll_may_have_an_ordinary_name(run, content):
    assert steps(run(DIE, content)) == "6 3 3 4"


@pytest.mark.parametrize("beads", ['"[""tails"",""heads""]"', "\"['tails', 'heads']\""])
def test_a_cell_may_hold_a_list(run, beads):
    content = f"who,seen,choice/Ann,{beads},heads/Bo,[],heads"
    assert_advice_gives(run, COIN, content, ["tails heads", "heads heads", "tails heads heads heads"])


def test_totals_so_far_could_go_on_in_the_next_file(bd, write):
    call = f"run {write(COIN)} --format json --final --running --data a.csv --data b.csv"
    write("heads,tails\n3,2\n7,3\n", "a.csv")
    for rows, expected in (("4,1\n9,6", "heads=16;tails=9"), ("0,0\n9,6", "heads=16;tails=9")):
        write(f"heads,tails\n{rows}\n", "b.csv")
        assert steps(bd(call)) == expected
    write("heads,tails\n9,6\n", "b.csv")
    assert "b.csv:2: these totals could go on from those of an earlier file" in bd(call).err


@pytest.mark.parametrize(
    ("rows", "is_log"),
    [
        ("A,1,4,512/A,2,1,433/A,3,6,700/B,1,2,388/B,2,6,900/B,3,1,450", True),
        ("A,1,1,512/A,2,4,433/A,3,6,700/B,1,1,388/B,2,2,900/B,3,6,450", False),  # the faces are in order
        ("A,1,4,700/A,2,1,512/A,3,6,433/B,1,2,900/B,2,6,450/B,3,1,388", False),  # by rank
        ("A,1,4,512/A,2,1,433/A,3,6,700/B,1,6,388/B,2,4,900/B,3,1,450", False),  # every face each time
        ("x,1,4,512/y,2,4,433/z,3,4,700/x,1,6,388/y,2,6,900/z,3,6,450", False),  # one face after another
    ],
)
def test_numbers_trials(run, rows, is_log):
    done = run(DIE, f"who,place,face,n2/{rows}", "--column face")
    assert (done.status, "add --count n2" in done.err) == (int(not is_log), not is_log)


@pytest.mark.parametrize("rows", ["A,yes/B,no/A,yse/B,no", "A,yes/B,no/A,yes yse"])
def test_the_draws_above_a_slip_keep_their_sources(bd, write, rows):
    done = bd("run ab-test --wide --data", write(f"arm,said/{rows}".replace("/", "\n"), "d.csv"))
    assert (done.status, "d.csv:4: 'yse' is not an outcome" in done.err) == (1, True)
    assert [row["outcome"] for row in done.rows][1:3] == ["A/yes", "B/no"]


def test_a_second_header_of_faces_could_be_counts(run):
    content = "1,2,3,4,5,6/13,14,11,10,12,12/1,2,3,4,5,6"
    assert_advice_gives(run, DIE, content, ["1=13;2=14;3=11;4=10;5=12;6=12 1=1;2=2;3=3;4=4;5=5;6=6"])
    named = "1,2,3,4,5,6,who/13,14,11,10,12,12,Ann/1,2,3,4,5,6,who"
    assert "d.csv:3: this row repeats the header" in run(DIE, named, "--by who --no-running").err


@pytest.mark.parametrize("name", ["Expected Count", "Cumulative Heads", "Mean Score", "Class Mean"])
def test_capitals_do_not_make_a_proper_name(run, name):
    assert "d.csv:3: this row is named as" in run(COIN, f"row,heads,tails/Observed,60,40/{name},50,50").err


def test_totals_so_far_follow_an_outcome_through_its_spellings(write):
    data = write("said,n\nA/yes,3\nA/no,4\na / Yes,5\nA/no,6\n", "d.csv")
    assert bayesdraw.run("ab-test", data=data, running=True, column="said", count="n").outcomes == ["A/yes=5;A/no=6"]


def test_a_first_roll_could_sum_up_the_others(run):
    assert "d.csv:2: this row is named as" in run(DIE, "who,roll/Average,3" + "/Ann,1/Bo,5" * 4).err


def test_where_tells_apart_what_by_does(run):
    content = "lot,side/1.1,heads/1.10,tails/1.1,heads/Ann,tails"
    done = run(COIN, content, "--where lot=1.10")
    assert (steps(done), "it left out '1.1'" in done.err) == ("tails", True)
    assert "it left out 'Ann'" in run(COIN, content, "--where lot=ann").err


def test_a_pivot_table_may_write_each_name_once(run):
    content = "who,side,size/Ann,heads,13/,tails,12/Bo,tails,15/Cy,heads,4/,tails,11"
    assert_advice_gives(run, COIN, content, ["heads=17;tails=38", "heads tails tails heads tails"])
    content = "side,who,count/heads,Ann,6/,Bo,4/tails,Ann,4/,Bo,6"
    assert "d.csv:3: this count could belong to the outcome above it" in run(COIN, content).err
    assert steps(run(COIN, content.replace("/,", "/NA,"))) == "heads=6;tails=4"


@pytest.mark.parametrize("name", ["Count of side", "Total", "number of tosses"])
def test_a_name_may_say_that_repeated_outcomes_have_counts(run, name):
    assert_advice_gives(
        run, COIN, f"side,{name}/heads,13/heads,12/tails,15", ["heads=25;tails=15", "heads heads tails"]
    )


@pytest.mark.parametrize(
    ("scenario", "content", "expected"),
    [(DIE, "name,1,2/Ann,3,5/Bo,6,1", "3 5 6 1"), (COIN, "Id,Heads,Tails/101,Heads,/102,,Tails", "heads tails")],
)
def test_first_line_could_be_header(run, scenario, content, expected):
    for flags in ("", "--column 2 --column 3"):
        assert "d.csv:1: this line could be a header" in run(scenario, content, flags).err
    assert steps(run(scenario, f"# {content}", "--column 2 --column 3 --count none")) == expected


@pytest.mark.parametrize("days", ["1-2-2025 12-31-2024 12-30-2024", "2.1.25 31.12.24 30.12.24", "w10 w9 w8"])
def test_any_kind_of_date_may_run_backwards(run, days):
    content = "day,heads,tails/{},30,32/{},20,23/{},10,11"
    assert "the latest row is first" in run(COIN, content.format(*days.split())).err
    assert run(COIN, content.format(*days.split()[::-1])).status == 0


def test_columns_of_true_and_false_are_counts(run):
    assert steps(run(COIN, "heads,tails/TRUE,FALSE/FALSE,TRUE/TRUE,FALSE", "--final")) == "heads=2;tails=1"


def test_totals_so_far_cannot_all_be_out_of_one_number(run):
    assert "Give --out-of a column" in run(COIN, "day,heads/Mo,3/Tu,7", "--running --out-of 20").err


def test_frames_and_series_may_hold_lists():
    runs = [["heads", "tails"], ["heads"]]
    frame = pl.DataFrame({"tosses": runs, "photo": [b"a", None], "ok": [True, False]})
    assert bayesdraw.run("coin", data=frame).outcomes == ["heads", "tails", "heads"]
    assert bayesdraw.run("coin", observed=pd.Series(runs)).outcomes == ["heads", "tails", "heads"]
