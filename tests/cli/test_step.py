import re
from pathlib import Path

import pexpect
import pytest
from plain import COMMAND


def tables(screen):
    """The last table shown for each draw."""
    return dict(re.findall(r"(?s)(Draw \d+):(.*? Total.*?)\n", re.sub(r" \((real|simulated)\)", "", screen)))


@pytest.mark.parametrize("name", ["urn", "cookies", "tanks", "witness --truth blue=1"])
def test_a_seed_gives_the_tables_of_run_through_any_undo(bd, name):
    typed = "\n\nundo\ndraw 9\nundo\nundo\n\ndraw 3\nreset\ndraw 7\nundo\nundo\n\n\ndraw 6\n"
    shown = tables(bd(f"step {name} --seed 5", stdin=typed).out)
    assert len(shown) == 12
    assert shown == tables(bd(f"run {name} --seed 5 -n 12").out)


@pytest.mark.parametrize(
    ("call", "before", "mistake", "message"),
    [
        ("urn", "red", "rde", "Did you mean 'red'?"),
        ("urn", "red", "red,red,rde", "Did you mean 'red'?"),
        ("urn", "red", "udno", "Did you mean 'undo'?"),
        ("urn", "red", "draw many", "not a count"),
        ("urn", "red", "save nowhere/d.txt", "cannot write"),
        ("urn", "help", "undo", "nothing to undo"),
        ("dice", "4", "2,9", "draw 3 (9) is impossible"),
        ("dice", "4", "12", "draw 2 (12) is impossible"),
        ("tanks", "4", "5,4", "draw 3 (4) is impossible"),
        ("urn --no-replacement", "draw 6", "", "urn is empty"),
        ("cookies", "vanilla", "", "cannot mix"),
        ("cookies", "", "vanilla", "cannot mix"),
    ],
)
def test_a_mistake_changes_nothing(bd, call, before, mistake, message):
    done = bd(f"step {call} --seed 1", stdin=f"{before}\n{mistake}\n")
    assert message in done.err
    assert done[:2] == bd(f"step {call} --seed 1", stdin=f"{before}\n")[:2]


def test_enter_plays_the_files_draws_first(bd):
    titles = re.findall("Draw .*", bd("step trick-coin --seed 1", stdin="\n\nundo\n\n\n").out)
    assert [title.split()[-1] for title in titles] == ["(real)"] * 3 + ["(simulated)"]


def test_the_urn_is_hidden_until_reveal_or_the_end(bd):
    screen = bd("step", stdin="\nsummary\nplot\nplot p.svg\nhelp\nreveal\n").out
    assert screen.count("The hidden urn held") == 2
    assert screen.index("The hidden urn held") > screen.index("this list")
    assert "truth" not in Path("p.svg").read_text(encoding="utf-8")


def test_saved_draws_resume(bd):
    bd("step --seed 3", stdin="red=2,blue=1\ndraw 30\nred\nundo\nsave my draws.txt\n")
    assert Path("my draws.txt").read_text().startswith("red=2;not red=1\n")
    resumed = bd("step --seed 3 --csv --data", "my draws.txt", stdin="\n\n")
    assert resumed.out == bd("step --seed 3 --csv", stdin="red=2,blue=1\ndraw 32\n").out
    assert resumed.rows[-1]["draw"] == "35"


@pytest.mark.parametrize("label", ["a,b", "=1", "#1", "x=2", 'say "a"', "count", "1"])
def test_any_label_survives_saving(bd, write, label):
    write(f"hypotheses: {{h: ['{label}', z]}}")
    typed = f"{label}\nz\n{label}\n"
    assert bd("step s.yaml --csv", stdin=f"{typed}save d.txt\n").out == bd("run s.yaml --csv --data d.txt").out


def test_save_replaces_only_saved_draws(bd, write):
    write("my notes\n", "notes.txt")
    assert "would be lost" in bd("step", stdin="red\nsave notes.txt\nsave d.txt\nred\nsave d.txt\n").err
    assert (Path("notes.txt").read_text(), Path("d.txt").read_text()) == ("my notes\n", "red\nred\n")


def test_saving_no_draws_does_not_wipe_a_file(bd, write):
    write("red\n", "d.txt")
    assert "no draws to save" in bd("step", stdin="save d.txt\n").err
    assert Path("d.txt").read_text() == "red\n"


def test_a_lesson_saved_before_its_first_draw_opens(bd, write):
    write("", "d.txt")
    assert len(bd("step beads --seed 3 --csv --data d.txt", stdin="draw 5\n").rows) == 10


def test_a_slash_forces_a_command(bd, write):
    write("hypotheses: {h: [win, draw, undo]}")
    rows = bd("step s.yaml --csv", stdin="draw\nundo\nwin\n/undo\n").rows
    assert [row["outcome"] for row in rows] == ["draw", "undo"]


@pytest.mark.parametrize(
    ("flags", "typed", "draws"),
    [("--truth blue=1", "draw 9", 2), ("--truth blue=1", "draw 9\n", 3), ("", "blue*4", 4)],
)
def test_until_cuts_simulated_draws_short_but_not_typed_ones(bd, flags, typed, draws):
    screen = bd(f"step beads --until 0.95 {flags}", stdin=f"{typed}\n").words
    assert '"mostly blue" reached 95%.' in screen
    assert f"Summary after {draws} draws: {draws} blue" in screen


def test_until_cuts_the_files_draws_short(bd):
    screen = bd("step trick-coin --until trick=0.5", stdin="draw 2\n").words
    assert '"trick" reached 50%. Summary after 1 draw:' in screen


def test_undo_says_what_is_left(bd):
    screen = bd("step beads", stdin="red,red\nblue=3\nundo\nreset\nundo\nundo\n").words
    assert re.findall(r"Undone. That leaves (\d+) draws", screen) == ["2", "2", "0"]


def test_reset_drops_the_earlier_draws(bd):
    done = bd("step beads --csv --exact", stdin="red,red\nreset\nblue\nsave d.txt\n")
    assert [(row["draw"], row["posterior"]) for row in done.rows] == [("1", "3/20"), ("1", "17/20")]
    assert Path("d.txt").read_text() == "blue\n"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("red=2,blue=1", "--data d.txt. "), ("draw 3", "--data d.txt --seed 4, for the same hidden urn.")],
)
def test_save_says_how_to_go_on(bd, typed, advice):
    screen = bd("step beads --seed 4", stdin=f"{typed}\nsave d.txt\n").words
    assert f"Saved 3 draws. To go on from there, pass {advice}" in screen


def test_reveal_names_the_hidden_urn(bd):
    screen = bd("step beads --truth", "mostly blue", stdin="reveal\n").words
    assert 'The hidden urn held 15 red and 85 blue: the hypothesis "mostly blue".' in screen


def test_more_than_20_steps_share_one_table(bd):
    screen = bd("step beads --truth red=1", stdin="draw 20\ndraw 21\n").out
    titles = re.findall("(?m)^(Draws? [0-9].*):", screen)
    assert titles == [*(f"Draw {n}" for n in range(1, 21)), "Draws 21 to 41"]


def test_a_handout_counts_the_real_draws_among_the_simulated(bd):
    page = bd("step beads --seed 1 --format markdown", stdin="red,blue\ndraw 3\n").words
    assert "Seed 1. Among them: 2 real draws." in page


def test_quiz(bd):
    done = bd("step beads --quiz", stdin="red\n60%\nred\nlots\n0.9\nblue\n\nblue\n1/6\nblue\n0\nundo\n")
    assert done.out.index('How probable is "mostly red"') < done.out.index("Likelihood")
    assert "Give a probability" in done.err
    assert re.findall(r"Draw (\d): \w+ +mostly red +\S+ +(\S+) +(\S+) +(.*)", done.out) == [
        ("1", "60.0%", "85.0%", "too little"),
        ("2", "90.0%", "97.0%", "too little"),
        ("4", "16.7%", "50.0%", "too much"),
    ]


@pytest.mark.parametrize(("key", "status"), [("d", 0), ("c", 130)])
def test_on_a_terminal(key, status):
    child = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "step", "--seed", "1"], encoding="utf-8")
    for typed, reply in [
        ("", "Draw 1: "),
        ("not\t", "Draw 2: not red"),
        ("\x1b[A", "Draw 3: not red"),
        ("un\t", "Undone"),
    ]:
        child.expect_exact("quit] ")
        child.sendline(typed)
        child.expect_exact(reply)
    child.expect_exact("quit] ")
    child.sendcontrol(key)
    rest = child.read()
    assert "Traceback" not in rest
    assert ("Summary after 2 draws" in rest) == (key == "d")
    assert child.wait() == status


def revealed(screen):
    return re.findall(r'the hypothesis "(.*?)"', " ".join(screen.split()))[0]


@pytest.mark.parametrize("typed", ["positive*5\nreveal\n", "positive=5\nreveal\n", "\n\npositive*7\nreveal\n"])
def test_real_draws_count_when_the_hidden_urn_is_picked(bd, typed):
    assert {revealed(bd(f"step medical-test --seed {seed}", stdin=typed).out) for seed in range(10)} == {"ill"}


def test_the_hidden_urn_follows_the_posterior(bd):
    names = [
        revealed(bd(f"step trick-coin --seed {seed} --observe heads", stdin="reveal\n").out) for seed in range(150)
    ]
    assert 55 < names.count("trick") < 95  # the posterior is 1/2, and the prior only 1/3


@pytest.mark.parametrize("name", ["dice", "coin", "loaded-d20"])
@pytest.mark.parametrize("seed", range(3))
def test_a_saved_lesson_goes_on_from_the_same_urn(bd, name, seed):
    bd(f"step {name} --seed {seed}", stdin="draw 3\nsave d.txt\n")
    assert (
        bd(f"step {name} --seed {seed} --data d.txt --csv", stdin="draw 9\n").out
        == bd(f"run {name} --seed {seed} -n 12 --csv").out
    )


def test_an_unknown_goes_on_from_real_draws(bd):
    rows = bd("step coin --seed 1 --observe heads=1e6 --csv", stdin="draw 20\n").rows
    assert [row["outcome"] for row in rows[1:]] == ["heads"] * 20


@pytest.mark.parametrize("typed", ["7\n\n", "\n7\n\n"])
def test_no_refusal_tells_of_the_hidden_urn(bd, write, typed):
    write("urn: small\nhypotheses: {small: {1..4: 1}, large: {1..8: 1}}")
    for call in ["s.yaml", *(f"dice --seed {seed}" for seed in range(6))]:
        assert "hidden urn" not in bd(f"step {call}", stdin=typed).err
    assert "It could not have given the real draws of 7." in bd("step s.yaml", stdin=typed).words
