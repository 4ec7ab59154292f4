"""What can be written, and what it means."""

import pytest

from demur_dsl.errors import InputError
from demur_dsl.source import Source
from tests.dsl.examples import FILES, FUSION, OPEN_SET, STAGES, TILES, TRIALS
from tests.dsl.saying import only, plan_of, said


def first_step(sentence):
    return plan_of(sentence).policies[0].steps[0]


@pytest.mark.parametrize("name", FILES)
def test_examples_have_no_fault(name):
    assert said(FILES[name]) == ()


def test_tiles_and_trials():
    assert plan_of(TILES).cut.size == 32
    assert [each.steps[0].op for each in plan_of(TRIALS).policies] == ["threshold", "threshold", "trisect"]


def test_a_study_means_what_it_says():
    plan = plan_of(OPEN_SET)
    assert (plan.class_names, plan.unknown) == (("wall", "path", "leaves"), ("glass",))
    assert [each.name for each in plan.policies][2:] == ["open", "sets[r=0.3]", "sets[r=0.5]", "sets[r=0.7]"]
    reject, argmax = plan.policies[1].steps
    assert (reject.by, argmax.over, argmax.specificity, argmax.r, argmax.using) == ("bel", "D^Θ", (2, 6), 0.7, "svm")
    assert (plan.study.count, plan.study.repeats) == (5, 3)
    assert plan.expectations[0].masses[2] == ((("Θ",),), 0.1)


def test_evidence_and_merged_classes():
    plan = plan_of(FUSION)
    assert plan.classes[0].labels == ("Rock", "Cobble")
    assert plan.overlap.only == (("rock", "sand"),)
    assert plan.find_evidence("svm").steps[0].gamma == 1 / 6
    assert plan.find_evidence("forest").steps[0].settings == (("n_estimators", 200),)
    assert [step.op for step in plan.find_evidence("softer").steps] == ["evidence", "discount"]
    assert plan.views("all") == ("texture", "colour")


def test_branches_and_goals():
    staged, thrifty = plan_of(STAGES).policies
    assert [(each.condition, each.steps[0].alpha) for each in staged.steps[1].branches] == [
        ("boundary", 0.95),
        ("negative", 0.99),
    ]
    assert str(thrifty.goal) == "minimise cost subject to error <= 2.5%"


def test_what_is_left_out():
    plan = plan_of("policy p = argmax betP")
    assert (plan.features[0].extractor.op, plan.evidence[0].steps[0].strategy, plan.study.count) == (
        "columns",
        "ovo",
        5,
    )
    assert plan_of('data train = table "a.csv"\ndata test = table "b.csv"').study.op == "split"


@pytest.mark.parametrize(
    ("written", "value"),
    [("0.07", 0.07), ("7%", 0.07), ("7 %", 0.07), (".5", 0.5), ("1/8", 0.125), ("1e-3", 0.001), ("+1", 1)],
)
def test_numbers(written, value):
    assert first_step(f"argmax pl over 2^Θ with r={written}").r == value


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ARGMAX BETP OVER d^theta WITH R 0.5", "argmax betP over D^Θ with r=0.5"),
        ("trisect by betP with alpha=0.9, Beta=0.1", "trisect by betP with α=0.9, β=0.1"),
        ("minimize cost with costs=c.csv", 'minimise cost with costs="c.csv"'),
        ("answer A∩(B∪C)", "answer A&B|A&C"),
        (STAGES.replace("<=", "≤"), STAGES),
    ],
)
def test_spellings(one, other):
    assert plan_of(one) == plan_of(other)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("    ", "\t").replace(" = ", "\t=\t"),
        lambda text: text.rstrip(),
        lambda text: text.replace('"digits.csv"', "“digits.csv”"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: "\n".join(f"    {line}  # a note" for line in text.splitlines()),
    ],
    ids=["BOM", "CRLF", "tabs", "no last newline", "curly quotes", "non-breaking spaces", "indented"],
)
def test_however_the_file_was_saved(saved, tmp_path):
    (tmp_path / "a.policy").write_bytes(saved(STAGES).encode())
    assert plan_of(Source.read(tmp_path / "a.policy").text) == plan_of(STAGES)


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "a.policy").write_bytes("\nclasses café, thé".encode("cp1252"))
    with pytest.raises(InputError, match=r"a\.policy:2: this is not UTF-8"):
        Source.read(tmp_path / "a.policy")


@pytest.mark.parametrize(
    "name", ["then", "with", "each", "when", "step", "is", "given", "thenar", "+1", "-1", "007", "café", "玫瑰"]
)
def test_any_word_is_a_name_where_it_can_be_nothing_else(name):
    plan = plan_of(f"""
        data table "a.csv" with label={name}
        classes {name}, other
        policy {name} = trisect by betP for {name} with α=0.9 then when negative (answer {name})
            then answer other|{name}
        policy second = answer {name}
        expect {name} given {{{name}: 1}} is {name}
    """)
    assert plan.data[0].loader.label == plan.class_names[0] == plan.policies[0].name == name
    assert plan.policies[0].steps[0].target == name
    assert plan.policies[1].steps[0].element == plan.expectations[0].answer == ((name,),)


def test_a_keyword_beside_itself():
    assert [step.op for step in plan_of("answer then then defer").policies[0].steps] == ["answer", "defer"]
    assert plan_of("classes then, with, each").class_names == ("then", "with", "each")


def test_a_sentence_that_stops_early():
    assert str(only("argmax betP over")).splitlines() == [
        "<policy>:1:17: error[E303]: a value must follow `over`",
        "  1 | argmax betP over",
        "    |                 ^",
        "  hint: expected `2^Θ` or `D^Θ`",
    ]


def test_the_underline_allows_for_wide_letters():
    assert str(only("classes 玫瑰, 百合\npolicy p = answer 玫瑰|牡丹")).splitlines()[1:3] == [
        "  2 | policy p = answer 玫瑰|牡丹",
        "    |                        ^^^^",
    ]
