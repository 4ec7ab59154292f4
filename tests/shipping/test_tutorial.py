import json
import re
import shlex
from pathlib import Path

import polars as pl
import pytest
from typer.testing import CliRunner

from demur.cli import app

PAGE = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")


@pytest.mark.filterwarnings("ignore::demur.DemurWarning")
def test_the_tutorial_runs_and_says_what_happens(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, printed = {}, ""
    for kind, block in re.findall(r"```(\w+)[^\n]*\n(.*?)```", PAGE, re.DOTALL):
        if kind == "python":
            exec(block, names)
        elif kind == "policy":
            with open("biopsies.policy", "a", encoding="utf-8") as file:
                file.write(block)
        elif kind == "sh":
            done = CliRunner().invoke(app, shlex.split(block)[1:], catch_exceptions=False)
            assert done.exit_code == 0, done.output
            printed = done.stdout
        elif kind == "text":
            assert block in printed
        else:
            shown, written = (pl.read_csv(each).drop("score", "reason") for each in (block.encode(), "decisions.csv"))
            assert set(shown.rows()) <= set(written.rows())
    policies = json.loads(Path("results/biopsies/results.json").read_text())["policies"]
    for name in ("plain", "sure[below=0.8]", "sure[below=0.99]", "sets"):
        assert f"| `{name}` | {policies[name]['metrics']['error']['value']:.1%}" in PAGE
    assert names["labels"].tolist() == [each or "<undecided>" for each in names["decisions"].decision]
