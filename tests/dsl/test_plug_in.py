"""The example plug-in, built and installed as a user would, and found through its entry point."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PLUG_IN = ROOT / "examples" / "plug-in"


def test_an_installed_plug_in_is_checked_and_run(cli, tmp_path, monkeypatch):
    assert "`shortlist` is not a step" in cli("check", "shortlist", status=2).stderr
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--quiet"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path / "site", PLUG_IN], check=True
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)

    decided = cli("decide", "shortlist with within=15%", "-", stdin="A,B,C\n0.8,0.1,0.1\n0.1,0.4,0.5\n")
    assert [line.split(",")[2] for line in decided.stdout.splitlines()[1:]] == ["A", "B|C"]
    assert "did you mean `within`?" in cli("check", "shortlist with withn=0.2", status=2).stderr
    assert '"const": "shortlist"' in cli("schema").stdout


def test_the_page_shows_the_plug_in_as_it_is():
    assert (PLUG_IN / "demur_shortlist.py").read_text("utf-8") in (ROOT / "docs/extending.md").read_text("utf-8")
