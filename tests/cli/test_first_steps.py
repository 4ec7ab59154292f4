import json
import subprocess
import sys


def test_init_then_run(cli, tmp_path):
    cli("init")
    assert "true class by answer" in cli("run", "study.policy", "--out", "out").stdout
    plain = json.loads((tmp_path / "out/results.json").read_text(encoding="utf-8"))["policies"]["plain"]["metrics"]
    assert 0.9 < plain["accuracy"]["low"] <= plain["accuracy"]["value"] <= plain["accuracy"]["high"] <= 1
    assert (tmp_path / "out/decisions.csv").read_text(encoding="utf-8").startswith("policy,repeat,fold,row,")


def test_init_keeps_a_study_that_exists(cli, tmp_path):
    (tmp_path / "study.policy").write_text("mine")
    assert "exists" in cli("init", status=2).stderr
    assert (tmp_path / "study.policy").read_text() == "mine"


def test_checks_run_again_once_the_classes_are_read(cli, tmp_path):
    (tmp_path / "s.policy").write_text("data builtin iris\npolicy p = argmax betP over D^Theta with specificity 9\n")
    cli("check", "s.policy")
    assert "s.policy:2:54: error[E403]" in cli("run", "s.policy", status=2).stderr


def test_check_loads_no_numeric_library():
    program = (
        "import sys; from demur.cli import app; app(['check', 'argmax betP'], standalone_mode=False);"
        "print({'numpy', 'polars', 'sklearn', 'numba'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()[-1] == "set()"
