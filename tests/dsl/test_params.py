"""`param`, `--set`, `each`, and the limits on all of them."""

from pathlib import Path

import pytest

from demur_dsl.errors import InputError
from tests.dsl.saying import only, plan_of, said

TUNABLE = 'param r = 0.7\nparam file = "a.csv"\nparam label = kind\ndata table file with label=label\n'
TUNABLE += "policy p = argmax pl over 2^Θ with r=r"


@pytest.mark.parametrize("path", ["my rows.csv", "../R&D/a+b.csv", r"C:\rows\#1.csv", "file", "2024", Path("[a].csv")])
def test_a_path_is_set_as_it_is(path):
    assert plan_of(TUNABLE, file=path).data[0].loader.path == str(path)


def test_other_values_are_set_as_they_are_written():
    plan = plan_of(TUNABLE, r="each [10%, 1/2]", label="true class", file='"b c.csv"')
    assert [(each.name, each.steps[0].r) for each in plan.policies] == [("p[r=10%]", 0.1), ("p[r=1/2]", 0.5)]
    assert (plan.data[0].loader.label, plan.data[0].loader.path) == ("true class", "b c.csv")


def test_a_wrong_setting_is_blamed():
    assert str(only(TUNABLE, r=70)).startswith("<--set r>:1:1: error[E302]: `r` must be at least 0 and at most 1")
    with pytest.raises(InputError, match="there is no `param lable` to set; did you mean `label`"):
        plan_of(TUNABLE, lable="x")


def test_a_param_does_not_capture_a_fixed_word():
    assert said('param cost = 6\nfeatures columns with cost=cost\npolicy p = minimise cost with costs="c.csv"') == ()


def test_sweeps_multiply_and_leave_out_crossed_thresholds():
    plan = plan_of("policy p = trisect by betP with α=each [0.5, 0.9], β=each 0.3..0.7 step 0.4")
    assert [each.name for each in plan.policies] == [
        "p[alpha=0.5, beta=0.3]",
        "p[alpha=0.9, beta=0.3]",
        "p[alpha=0.9, beta=0.7]",
    ]


def test_steps_are_exact():
    plan = plan_of("argmax pl over 2^Θ with r=each 0..1 step 0.1")
    assert [each.steps[0].r for each in plan.policies] == [tenths / 10 for tenths in range(11)]


def chained(value, count):
    params = "".join(f"param p{place} = {value.format(f'p{place + 1}')}\n" for place in range(count))
    return f"{params}param p{count} = 1\npolicy p = trisect by betP with losses=each [p0]"


TOO_LARGE = {
    "doubling params": (chained("[{0}, {0}]", 30), "at most 10,000 parts"),
    "a long chain of params": (chained("{}", 3000), "100 levels"),
    "deep params": (chained("[" * 30 + "{}" + "]" * 30, 30), "100 levels"),
    "nesting": ("answer " + "(" * 20_000, "nested more than 32 deep"),
    "a long statement": ("classes " + "a, " * 40_000, "at most 100,000 characters"),
    "terms": ("answer " + "&".join(["(A|B)"] * 40), "more than 10,000 terms"),
    "a fine step": ("argmax pl over 2^Θ with r=each 0..1 step 1e-300", "the limit is 2,000"),
    "a product of sweeps": (
        "trisect by betP with α=each 0..1 step 0.001, β=each 0..1 step 0.001",
        "the limit is 2,000",
    ),
    "many sweeps": ("".join(f"policy p{n} = answer each 1..2000\n" for n in range(300)), "at most 5,000 policies"),
    "regions": (
        f"classes {', '.join(map(str, range(500)))}\noverlap at most {10**17}\n"
        "policy p = argmax betP over D^Θ with r=1",
        "over 10^15 regions",
    ),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_what_is_too_large_is_refused(name):
    text, message = TOO_LARGE[name]
    diagnostic = only(text)
    assert diagnostic.code == "E103"
    assert message in diagnostic.message


def test_a_huge_file_is_refused():
    with pytest.raises(InputError, match="at most 1,000,000 characters"):
        plan_of("#" * 1_000_001)


@pytest.mark.parametrize(
    "number", ["1e999", "1e9999999999", "9" * 5000, "1/0", "nan", "inf"], ids=lambda text: text[:12]
)
@pytest.mark.parametrize(
    "text", ["evidence svm with C={}", "study folds {}", "trisect by betP with α=each 0..{} step 1"]
)
def test_huge_numbers(text, number):
    assert only(text.format(number)).code == "E301"
