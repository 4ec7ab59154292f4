"""`use "common.policy"`."""

import json

import pytest

from demur.api.programs import open_program
from demur_dsl.diagnostics import PolicyError

PLAIN = "policy p = argmax betP"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(**texts):
        for name, text in texts.items():
            path = tmp_path / f"{name.replace('__', '/')}.policy"
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")

    return files


def faults():
    with pytest.raises(PolicyError) as caught:
        open_program("main.policy")
    return caught.value.diagnostics


def test_a_diamond_is_read_once_and_shared_names_may_go_unused(write):
    write(
        main=f'use "lib/left.policy"\nuse "lib/right.policy"\n{PLAIN} using near',
        lib__left='use "base.policy"\nevidence near = knn with k=k',
        lib__right='use "../lib/base.policy"\nevidence far = svm',
        lib__base="param k = 3\nparam spare = 1",
    )
    program, _ = open_program("main.policy", params={"k": "9"})
    assert (program.plan.evidence[0].steps[0].k, program.warnings) == (9, ())
    assert list(program.used) == ["lib/left.policy", "lib/base.policy", "lib/right.policy"]
    assert "# ---- used file: lib/base.policy ----\nparam k = 3" in program.text


def test_a_cycle_is_an_error(write):
    write(main='use "other.policy"', other='\nuse "main.policy"')
    (fault,) = faults()
    assert str(fault).startswith(
        "other.policy:2:5: error[E206]: a file uses itself: main.policy → other.policy → main.policy"
    )


def test_faults_name_their_own_file(write):
    write(main='features colums\nuse "lib/a.policy"\nclasses c, d', lib__a="evidence kn\nclasses a, b")
    assert [(str(each.span), each.hint) for each in faults()] == [
        ("lib/a.policy:1:10", "did you mean `knn`?"),
        ("main.policy:1:10", "did you mean `columns`?"),
        ("main.policy:3:1", "the first is on line 2 of lib/a.policy"),
    ]


def test_a_missing_file_is_one_fault(write):
    write(main=f'use "comon.policy"\n{PLAIN} using near', common="evidence near = knn")
    (fault,) = faults()
    assert (fault.code, fault.hint, fault.fix[0].text) == ("E104", "did you mean `common.policy`?", "common.policy")


@pytest.mark.parametrize(
    "line",
    ["use", "use a, b", 'use ""', 'use "."', 'use "rows.csv"', 'use "\0"', f"use {'a' * 5000}"],
    ids=lambda line: repr(line[:16]),
)
def test_what_is_no_policy_file(write, tmp_path, line):
    (tmp_path / "rows.csv").write_text("a,b\n")
    write(main=line)
    assert [each.code for each in faults()] in (["E101"], ["E104"])


def test_a_path_starts_at_the_file_that_holds_it(write):
    write(
        main='use "lib/a.policy"\nparam mine = "test.csv"',
        lib__a='data train = table "train.csv"\ndata test = table mine\npolicy p = minimise cost with costs="c.csv"',
    )
    plan = open_program("main.policy")[0].plan
    assert [each.loader.path for each in plan.data] == ["lib/train.csv", "test.csv"]
    assert plan.policies[0].steps[0].costs == "lib/c.csv"
    assert [each.loader.path for each in open_program("main.policy", "lib")[0].plan.data] == ["train.csv", "test.csv"]


def test_a_study_reads_the_used_data_and_shows_the_used_text(write, tmp_path, cli):
    write(
        main=f'use "lib/a.policy"\n{PLAIN}', lib__a='data table "rows.csv"  # shared rows\nevidence probabilities "p_*"'
    )
    (tmp_path / "lib/rows.csv").write_text("label,p_a,p_b\n" + "a,0.9,0.1\nb,0.2,0.8\n" * 10)
    cli("run", "main.policy", "--out", "out", "--jobs", "1")
    results = json.loads((tmp_path / "out/results.json").read_text("utf-8"))
    assert results["policies"]["p"]["metrics"]["accuracy"]["value"] == 1
    assert "# shared rows" in (tmp_path / "out/report.html").read_text("utf-8")
