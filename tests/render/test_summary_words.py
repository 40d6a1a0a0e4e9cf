"""The sentences around a run's tables."""

import re

import pytest

# After "a", the posteriors are 1/6, 1/3 and 1/2. After "a,a", they are 1/14, 4/14 and 9/14.
QUARTERS = "hypotheses: [{name: $k of 4, for: {k: 1..3}, urn: {a: k, b: 4 - k}}]"


@pytest.mark.parametrize(
    "words",
    [
        "Real draws, with replacement.",
        'Summary after 2 draws: 2 a "k>1" has a probability of 13/14 (0.9286). Its prior was 2/3 (0.6667).',
        "Bayes factor: the draws are 6.5 times as likely if it is true as if it is false. Most probable",
        'Most probable: "3 of 4", at 9/14 (0.6429). 90% credible set: k from 2 to 3. '
        "Its probability is 13/14 (0.9286).",
        "Next draw: a at 9/14 (0.6429), b at 5/14 (0.3571).",
        "Parameter Mean SD Median 90% interval",
        "k 2.571 0.6227 3 1 to 3",  # 18/7, and the root of 7 - (18/7)^2
    ],
)
def test_the_summary(bd, write, words):
    assert words in bd(f"run {write(QUARTERS)} --observe a,a --mass 0.9 --ask k>1").words


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--observe a,a --ask k<2", "6.5 times as likely if it is false as if it is true."),
        ("--observe a,b --prior 1,0,1", 'Most probable: "1 of 4" and "3 of 4" tie, at 1/2 (0.5000) each.'),
        ("--observe a,b --prior 1,0,1", "credible set: k at 1 and at 3. Nothing else is possible."),
        ("--observe a --prior 0,1,0", 'Most probable: "2 of 4", the only hypothesis that is possible.'),
        ("--observe a --no-replacement", "Real draws, without replacement."),
    ],
)
def test_priors_and_ties(bd, write, flags, words):
    assert words in bd(f"run {write(QUARTERS)} {flags}").words


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("medical-test", 'the draws are 19 times as likely if "ill" as if "well". "well" leads by its prior.'),
        ("beads --observe red,blue", 'the draws are just as likely if "mostly red" as if "mostly blue".'),
        ("dice --observe 7,7,3,1,1,1", 'Summary after 6 draws: "1" 3 times, "3" once and "7" twice'),
    ],
)
def test_factors_and_counts(bd, call, words):
    assert words in bd(f"run {call}").words


def test_no_urn_is_revealed_before_a_draw(bd):
    assert "hidden" not in bd("run urn -n 0").out


def test_a_large_tie_is_counted(bd, write):
    write("hypotheses: [{for: {n: 1..10}, urn: {a: n, b: n}}]")
    assert "Most probable: 10 hypotheses tie, at 1/10 (0.1000) each." in bd("run s.yaml --observe a").words


@pytest.mark.parametrize("size", [100, 3000, 6000])
def test_the_leader_of_many(bd, write, size):
    write(f"hypotheses: [{{for: {{k: 0..{size}}}, urn: {{a: k, b: {size} - k}}}}]")
    line, leader = "run s.yaml --observe a=7,b=3", f"k={size * 7 // 10}"
    assert f'Most probable: "{leader}", at' in bd(line).words
    assert bd(f"{line} --format json").json["summary"]["leaders"] == [leader]


def test_of_many_outcomes_only_the_likeliest_are_named(bd):
    # The posteriors are 6/13, 4/13 and 3/13, so a low face has 6/52 + 4/78 + 3/104.
    assert "Next draw: most likely 1, 2, 3 and 4, at 61/312 (0.1955) each." in bd("run dice --observe 4").words


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--observe blue*5 --until 0.95", 'Stopped after 2 draws: "mostly blue" reached 95%.'),
        ("--observe red*5 --until 0.99", 'Stopped after 3 draws: "mostly red" reached 99%.'),
        ("--observe red,blue,red --until 0.95", "No hypothesis reached its threshold in 3 draws."),
    ],
)
def test_why_the_draws_ended(bd, flags, words):
    assert words in bd(f"run beads {flags}").words
    assert words in bd(f"run beads {flags} --csv").err


def test_a_stop_names_the_hypothesis_that_met_its_own_threshold(bd, write):
    screen = bd(f"run {write(QUARTERS)} --observe a,b,a --until 0.9 --until", "2 of 4=0.4").words
    assert 'Stopped after 2 draws: "2 of 4" reached 40%.' in screen


@pytest.mark.parametrize("until", ["", "--until 0.9"])
def test_an_empty_urn_says_whether_a_threshold_was_missed(bd, write, until):
    write("replacement: no\nurn: small\nhypotheses: {small: [a, a], large: [a, a, a]}")
    screen = bd(f"run s.yaml {until}").words
    assert "The hidden urn was empty after 2 draws; that is not used as evidence." in screen
    assert ("No hypothesis reached its threshold" in screen) == bool(until)


@pytest.mark.parametrize(
    ("truth", "words"),
    [
        ("a=3,b=1", 'The hidden urn held 3 a and 1 b: the hypothesis "3 of 4".'),
        ("a=2,b=1", "The hidden urn held 2 a and 1 b: none of the hypotheses."),
    ],
)
def test_the_hidden_urn_is_revealed(bd, write, truth, words):
    assert words in bd(f"run {write(QUARTERS)} -n 1 --truth {truth}").words


def test_the_seed_on_screen_repeats_the_run(bd):
    screen = bd("run beads -n 5").words
    seed = re.search(r"Repeat these draws with --seed (\d+)\.", screen)[1]
    assert f"Seed {seed}." in screen
    assert bd(f"run beads -n 5 --seed {seed}").words == screen
