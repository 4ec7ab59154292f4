"""`demur fmt`."""

import random
import re
from contextlib import suppress

import pytest

from demur_dsl.diagnostics import PolicyError
from demur_dsl.formatter import format_source
from demur_dsl.source import Source, edited
from tests.dsl.examples import FILES, STAGES
from tests.dsl.generated import damaged, policy_file
from tests.dsl.saying import plan_of, said


def tidy(text, symbols=None):
    return format_source(Source.of(text), symbols)


@pytest.mark.parametrize("text", [*FILES.values(), "", "# only a note\n"], ids=[*FILES, "empty", "a comment"])
def test_tidy_text_stays(text):
    assert tidy(text) == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Policy p=ARGMAX betp OVER d^theta WITH R = 0.5", "policy p = argmax betP over D^Theta with r=0.5"),
        ("REJECT BY Bel THEN minimize COST with costs='c.csv'", 'reject by bel then minimise cost with costs="c.csv"'),
        ("classes BetP ,Then,rock = [ a,b ]", "classes BetP, Then, rock=[a, b]"),
        ("param PL = bel\npolicy p = argmax PL", "param PL = bel\npolicy p = argmax PL"),
        ("evidence Svm=knn\nevidence b=Svm", "evidence Svm = knn\nevidence b   = Svm"),
        ("evidence classifier SVC with C=1,Kernel=RBF", "evidence classifier SVC with C=1, Kernel=RBF"),
        (
            "\n\n  # top\n  classes a,b #one\n  unknown c #two\n\n\n\n  # end",
            "# top\nclasses a, b  #one\nunknown c     #two\n\n# end",
        ),
        (
            "policy p = reject by bel # first\n # why\n then argmax betP",
            "policy p = reject by bel  # first\n    # why\n    then argmax betP",
        ),
        ("policy p = argmx  betP using nobody", "policy p = argmx betP using nobody"),
    ],
)
def test_layout_and_spelling(before, after):
    assert tidy(before) == after + "\n"


def test_a_long_policy_takes_a_line_a_step():
    staged = STAGES[STAGES.index("policy staged") : STAGES.index("policy thrifty")]
    assert tidy(" ".join(staged.split())) == staged


def test_a_long_list_is_wrapped():
    lines = tidy("classes " + ", ".join(f"class{n}" for n in range(40))).splitlines()
    assert len(lines) == 4
    assert max(map(len, lines)) <= 100


def test_symbols():
    plain = "policy p = trisect by pl with alpha=auto then nearest over D^Theta\n"
    plain += "tune p to maximise u65 subject to risk <= 2%\n"
    plain += "expect p given {A|B: 0.5, Theta: 0.5} is A&B\n"
    fancy = (
        plain.translate({ord("|"): "∪", ord("&"): "∩"}).replace("alpha", "α").replace("Theta", "Θ").replace("<=", "≤")
    )
    assert (tidy(plain, "unicode"), tidy(fancy, "ascii"), tidy(fancy), tidy(plain)) == (fancy, plain, fancy, plain)


def test_a_class_is_no_symbol():
    waves = "classes alpha, beta, Theta\npolicy p = answer alpha|Theta\n"
    assert tidy(waves, "unicode") == waves.replace("|", "∪")


@pytest.mark.parametrize("seed", range(60))
def test_generated_policies_survive(seed):
    rng = random.Random(seed)
    text, symbols = policy_file(rng), rng.choice([None, "ascii", "unicode"])
    once = tidy(text, symbols)
    assert plan_of(once) == plan_of(text)
    assert tidy(once, symbols) == once
    assert re.findall(r"# ?note \d+", once) == re.findall(r"# ?note \d+", text)


@pytest.mark.parametrize("seed", range(20))
def test_damaged_text_gets_diagnostics_and_nothing_worse(seed):
    rng = random.Random(seed)
    for _ in range(25):
        text = Source.of(damaged(rng.choice([*FILES.values(), policy_file(rng)]), rng)).text
        found = said(text)
        for diagnostic in found:
            assert not re.search(r"ATOM|LPAR|_THEN|pydantic|None", diagnostic.message + diagnostic.hint), text
            assert "^" in str(diagnostic)
            assert not diagnostic.fix or edited(text, diagnostic.fix) != text
        with suppress(PolicyError):
            once = tidy(text)
            assert tidy(once) == once, text
            assert any(each.is_error for each in found) or plan_of(once) == plan_of(text), text


def test_the_command(cli, tmp_path):
    untidy, broken = tmp_path / "a.policy", tmp_path / "b.policy"
    untidy.write_bytes(b"policy p=nearest over D^Theta\r\n")
    broken.write_bytes(b"classes a ,b\npolicy p = (")
    assert "would format a.policy" in cli("fmt", "--check", "a.policy", status=1).stderr
    assert untidy.read_bytes().endswith(b"\r\n")
    assert "b.policy:2:12: error[E101]" in cli("fmt", "--unicode", "b.policy", "a.policy", status=2).stderr
    assert broken.read_bytes() == b"classes a ,b\npolicy p = ("
    assert untidy.read_bytes() == "policy p = nearest over D^Θ\n".encode()
    cli("fmt", "--check", "a.policy")
    assert cli("fmt", "--ascii", "-", stdin="answer A ∪ B").stdout == "answer A|B\n"
