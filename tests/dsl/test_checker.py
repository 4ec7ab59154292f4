"""Policies that cannot do what they say."""

import re
from pathlib import Path

import pytest

from demur_dsl.checker import check
from demur_dsl.diagnostics import Code
from demur_dsl.reference import reference
from tests.dsl.saying import only, plan_of, said, unmark

DOCS = Path(__file__).parents[2] / "docs"
FOUR = "classes A, B, C, D\npolicy p = "
CASES = [
    ("argmax «pl» over D^Θ with r=0.5", "E401", "every element has plausibility 1", "use `betP`, or limit `overlap`"),
    ("«argmax pl over 2^Θ with specificity 1..2»", "E402", "the widest element always wins", "add `r=0.5`"),
    (FOUR + "argmax pl over 2^Θ with specificity «5»", "E403", "no element has this specificity", "from 1 to 4"),
    ("trisect by betP with α=0.5, β=«0.6»", "E408", "β (0.6) is above α (0.5)", "`α=0.6, β=0.5`"),
    ("evidence «a» = combine b, svm\nevidence b = a\nevidence svm", "E206", "a → b → a", "must start from features"),
    ("param a = b\nparam b = «a»\nstudy folds a", "E206", "a → b → a", "give it a value"),
    ("reject by bel then «defer»", "E404", "no step of this policy can answer", "`then argmax betP`"),
    ("policy p = reject by conflict above «0.8» then argmax betP", "E405", "pairwise evidence", "with rate=5%"),
    ("policy p = argmax «bel» over D^Θ with r=0.5", "W401", "no belief in an intersection", "fuse with `dsmc`"),
    (FOUR + "argmax betP over D^Θ with specificity «2..6», r=0.7", "W402", "cardinality 8", "`specificity A&B..A|B`"),
    ("answer A then «argmax betP»", "W403", "no row reaches this step", "settles every row"),
    ("argmax betP then when «imprecise» (defer)", "W403", "no row reaches this branch", "more than one class"),
    ("evidence svm\nevidence «b» = knn\npolicy p = argmax betP using svm", "W404", "`b` is never used", "`using b`"),
    ("param «r» = 0.5\npolicy p = argmax betP", "W404", "`r` is never used", "`r=r`"),
    ("policy p = argmax betP\n«tune p to maximise u65»", "E406", "no `auto` value to tune", "write `auto`"),
    ("reject by betP with risk=2% then «conformal»", "E407", "whose risk is certified", "after it"),
    (FOUR + "answer «A&B»\noverlap none", "E302", "an empty element", "does not let these classes"),
    ("classes «A»", "E303", "nothing to decide with one class", "two or more"),
    ("evidence classifier SVC with C=1, C=«2»", "E205", "`C` is given twice", "keep one"),
]


@pytest.mark.parametrize(("marked", "code", "message", "hint"), CASES, ids=[case[2] for case in CASES])
def test_what_the_checker_knows(marked, code, message, hint):
    text, bounds = unmark(marked)
    diagnostic = only(text)
    assert (diagnostic.code, (diagnostic.span.start, diagnostic.span.end)) == (code, bounds)
    assert message in diagnostic.message
    assert hint in diagnostic.hint


@pytest.mark.parametrize(
    "text",
    [
        "overlap at most 2\npolicy p = argmax pl over D^Θ with r=0.5",
        "argmax pl over 2^Θ with specificity 2",
        "evidence svm with strategy=ovr\npolicy p = reject by conflict above 0.8 then argmax betP",
        "evidence svm with combine=dsmc\npolicy p = argmax bel over D^Θ with r=0.5",
        FOUR + "argmax betP over D^Θ with specificity A&B..A|B, r=0.7",
        "argmax pl over 2^Θ with r=auto",
    ],
)
def test_their_sound_neighbours_pass(text):
    assert said(text) == ()


def test_checks_run_again_once_the_classes_are_known():
    plan = plan_of("argmax betP over D^Θ with specificity 2..6, r=0.7")
    assert list(check(plan, ("A", "B", "C"))) == []
    assert [each.code for each in check(plan, ("A", "B", "C", "D"))] == ["W402"]


def test_all_faults_come_at_once_and_none_follows_from_another():
    found = said(
        "data train = table\n"
        "classes a, b\n"
        "param r = [0.5\n"
        "evidence near = knn with k=0, scael=none\n"
        "policy one = argmax pl over 2^Θ with r=r\n"
        "policy two = rejct by bel then argmax betQ\n"
        "policy three = answer c\n"
        "study split\n"
        "expect two given {a: 1} is a\n"
        "expect four given {a: 1} is a\n"
    )
    lines = [(each.span.line, each.code) for each in found]
    assert lines == [
        (1, "E303"),
        (3, "E101"),
        (4, "E302"),
        (4, "E202"),
        (6, "E201"),
        (6, "E301"),
        (7, "E204"),
        (10, "E203"),
    ]


def test_every_code_is_documented():
    assert re.findall(r"^\| ([EW]\d+) ", (DOCS / "diagnostics.md").read_text("utf-8"), re.MULTILINE) == sorted(Code)


def test_the_operator_reference_is_current():
    assert (DOCS / "operators.md").read_text("utf-8") == reference(), "run `make docs`"
