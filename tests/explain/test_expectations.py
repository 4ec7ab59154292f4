import pytest

from demur_dsl.errors import DemurError
from tests.conftest import ROOT

HEAD = "classes A, B, C\npolicy sets = argmax betP over 2^Θ with r=each [0.3, 1]\n"


@pytest.fixture
def check(demur, tmp_path):
    def run(text, status=0):
        (tmp_path / "a.policy").write_text(text, "utf-8")
        return demur("test", "a.policy", status=status)

    return run


def test_a_failure_has_its_place_and_a_trace(cli, tmp_path):
    (tmp_path / "a.policy").write_text(HEAD + "expect sets given {A: 0.6, B: 0.4} is B|A\n", "utf-8")
    said = cli("test", "a.policy", status=1).stdout
    assert said.startswith("a.policy:3:1: FAILED: sets[r=1] should be decided B|A, and is decided A\n")
    assert "behind by 0.1" in said
    assert said.endswith("a.policy: 1 passed, 1 failed\n")


def test_one_member_of_a_sweep(check):
    assert "1 passed" in check(HEAD + 'expect "sets[r=0.3]" given {A: 0.6, B: 0.4} is A|B')


@pytest.mark.parametrize(
    ("policy", "result", "status"),
    [
        ("answer A|B|C", "Θ", 0),
        ("answer A", "A|(B&C)", 1),
        ("answer A|(B&C)", "A", 1),
        ("answer A&(B|C)", "(C&A)|(A&B)", 0),
        ("argmax betP then defer", "deferred", 0),
        ("argmax betP then defer", "rejected", 1),
        ("argmax betP then reject", "A", 1),
    ],
)
def test_answers_are_compared_as_elements(check, policy, result, status):
    said = check(
        f"classes A, B, C\npolicy p = reject by bel then {policy}\nexpect p given {{A: 1}} is {result}", status
    )
    assert ("FAILED" in said) == bool(status)


def test_data_is_read_only_for_a_policy_that_learns(check):
    text = "classes setosa, virginica\npolicy p = {}\nexpect p given {{setosa: 1}} is setosa\n"
    assert "1 passed" in check(text.format("argmax betP") + 'data table "absent.csv"')
    assert "1 passed" in check(text.format("conformal") + "data builtin iris")
    assert "is not tested" in check(text.format("reject by novelty with rate=5% then argmax betP"))
    with pytest.raises(DemurError, match="no data to train it on"):
        check(text.format("conformal"))


def test_files_that_cannot_be_tested_say_so(check):
    assert "no `expect` statement" in check(HEAD)
    with pytest.raises(DemurError, match="all the classes"):
        check("policy p = argmax betP\nexpect p given {A: 1} is A")


def test_the_demo_and_the_first_study_pass(demur):
    demur("init")
    assert "study.policy: 1 passed" in demur("test", ROOT / "specs/demo.policy", "study.policy")
