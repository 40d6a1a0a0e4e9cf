import pytest

HYPOTHESES = "hypotheses: [{name: x, prior: 1, urn: {a: 2, b: 1}}, {name: y, prior: 3, urn: {a: 1, b: 3}}]"


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ("", "x 1/4 2 a and 1 b y 3/4 1 a and 3 b"),
        ("", "Balls are drawn with replacement. A simulation picks the hidden urn from the hypotheses"),
        ("replacement: no", "Balls are drawn without replacement."),
        ("urn: y", 'The hidden urn is the hypothesis "y".'),
        ("urn: {a: 2, b: 6}", 'The hidden urn holds 2 a and 6 b: the hypothesis "y".'),
        ("urn: {a: 1, b: 1}", "The hidden urn holds 1 a and 1 b: none of the hypotheses."),
        ("observed: [a, b, a]", "The outcomes are a and b. Observed: 3 real draws: 2 a and 1 b."),
        ("seen_as: {a: {a: 3/4, b: 1/4}}", "The observer writes down a as a (0.75) or b (0.25)."),
    ],
)
def test_check_says_what_it_understood(bd, write, extra, words):
    screen = bd("check", write(f"{HYPOTHESES}\n{extra}")).words
    assert screen.startswith("s.yaml is valid")
    assert words in screen
