import json
import random
import re
import shutil
import subprocess

import pytest

from demur_dsl.highlight import pieces, tokens
from demur_dsl.syntax.parser import STATEMENTS
from tests.conftest import ROOT

SPECS = [path.read_text("utf-8") for path in sorted((ROOT / "specs").glob("*.policy"))]


def kinds(text):
    return " ".join(f"{token.text}:{token.kind}" for token in tokens(text) if token.kind != "mark")


def test_a_word_is_coloured_by_its_place():
    assert kinds('policy over = ARGMAX betP using then over 2^Θ with r=each [5%, 1/6] # "no"') == (
        "policy:keyword over:definition ARGMAX:operator betP:constant using:keyword then:name over:keyword "
        '2^Θ:constant with:keyword r:option each:keyword 5%:number 1/6:number # "no":comment'
    )
    assert kinds('classes data, "#1"\r\nexpect is given {data: 1}\r\n  is rejected') == (
        'classes:keyword data:definition "#1":definition '
        "expect:keyword is:name given:keyword data:name 1:number is:keyword rejected:keyword"
    )


def test_branches():
    assert kinds("policy p = defer then when boundary (answer (A|B)&C) when negative (reject) then defer").endswith(
        "when:keyword boundary:constant answer:operator A:name B:name C:name "
        "when:keyword negative:constant reject:operator then:keyword defer:operator"
    )


def test_any_text_is_cut_without_loss():
    draw = random.Random(0)
    for _ in range(200):
        letters = list(draw.choice(SPECS))
        for _ in range(20):
            letters[draw.randrange(len(letters))] = draw.choice('"()[]{}=,\n\r #Θ😀\ufeff')
        assert "".join(piece for _, piece in pieces("".join(letters))) == "".join(letters)


def test_the_textmate_grammar_knows_every_statement():
    folder = ROOT / "editors/vscode"
    path = json.loads((folder / "package.json").read_text("utf-8"))["contributes"]["grammars"][0]["path"]
    rules = [rule for rule in json.loads((folder / path).read_text("utf-8"))["patterns"] if "statement" in str(rule)]
    assert {word for rule in rules for word in re.search(r"[a-z]+(\|[a-z]+)+", rule["match"])[0].split("|")} == {
        *STATEMENTS
    }
    assert all(any(re.match(rule["match"], f"{word} x") for rule in rules) for word in STATEMENTS)


def test_the_vim_syntax_names_every_statement():
    listed = re.findall(r"demurStatement /\\v\^\((.*?)\)", (ROOT / "editors/vim/syntax/demur.vim").read_text("utf-8"))
    assert set("|".join(listed).split("|")) == {*STATEMENTS}


@pytest.mark.skipif(not shutil.which("vim"), reason="needs Vim")
def test_vim_colours_a_policy(tmp_path):
    line = 'policy p = reject by bel then argmax pl over 2^Θ with r=0.5, costs="a#b" # note'
    (tmp_path / "a.policy").write_text(line, "utf-8")
    wanted = {"policy": "Statement", "reject": "Operator", "by": "Word", "argmax": "Operator", "2^": "Constant"}
    wanted |= {"r=": "Option", "0.5": "Number", "#b": "String", "note": "Comment"}
    columns = [line.encode().index(word.encode()) + 1 for word in wanted]
    script = f"call writefile(map({columns}, {{_, at -> synIDattr(synID(1, at, 1), 'name')}}), 'out')"
    setup = f"set encoding=utf-8 runtimepath+={ROOT / 'editors/vim'} | syntax on"
    command = ["vim", "-Nes", "-u", "NONE", "-i", "NONE", "--cmd", setup, "-c", script, "-c", "q", "a.policy"]
    subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, check=True)
    assert (tmp_path / "out").read_text().split() == [f"demur{group}" for group in wanted.values()]
