"""Every example in the README and docs/ runs. The blocks of one page share a folder and a namespace."""

import doctest
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import demur

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "specs/README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)(?: +(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SHOWN = {"text", "json", "csv", "toml", "lua", "vim", "console"}
"""Output, settings of other programs, and commands that need more than an empty folder."""


@pytest.mark.filterwarnings("ignore::demur.DemurWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    namespace = {}
    for language, file, text in FENCE.findall(page.read_text(encoding="utf-8")):
        if file:
            with open(file, "a", encoding="utf-8") as growing:
                growing.write(text)
        if language == "policy":
            demur.parse(text)
        elif language == "sentence":
            assert all(demur.parse(line).policies for line in text.splitlines() if line.strip())
        elif language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        elif language == "sh":
            done = subprocess.run(["bash", "-euo", "pipefail", "-c", text], capture_output=True, encoding="utf-8")
            assert done.returncode == 0, f"{text}\n{done.stderr}"
        else:
            assert language in SHOWN, f"a block is marked `{language}`:\n{text}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", FENCE.sub("", page.read_text(encoding="utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.filterwarnings("ignore::demur.DemurWarning")
def test_docstring_examples_hold():
    sources = [(path, top) for top in (ROOT / "dsl", ROOT / "engine") for path in top.rglob("*.py")]
    parts = [path.relative_to(top).with_suffix("").parts for path, top in sources if ">>> " in path.read_text("utf-8")]
    results = [doctest.testmod(import_module(".".join(each).removesuffix(".__init__"))) for each in parts]
    assert sum(result.attempted for result in results) > 5
    assert not any(result.failed for result in results)
