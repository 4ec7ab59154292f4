import random

import pytest
from pygls.workspace import PositionCodec

from demur.lsp import answers
from demur.lsp.completion import complete
from demur.lsp.document import Document
from demur_dsl.syntax.parser import STATEMENTS
from tests.conftest import ROOT

HEAD = 'classes sand, "Ripple 45°"\nparam p = 1\nfeatures view = columns\nevidence near = knn\npolicy one = defer\n'


def offered(text):
    document = Document("untitled:1", HEAD + text, PositionCodec())
    return [item.label for item in complete(document, document.position(len(document.text)))]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("pol", list(STATEMENTS)),
        ("policy q = argmax ", ["bel", "pl", "betP", "dsmp", "p", "each"]),
        ("policy q = argmax pl ", ["using", "over", "with", "then"]),
        ("policy q = argmax pl using near\n  ov", ["over", "with", "then"]),
        ("policy q = argmax pl over ", ["2^Θ", "D^Θ", "p", "each"]),
        ("policy q = argmax pl using ", ["near", "each"]),
        ("policy q = argmax pl with r=each [0, 1], weights={sand: 1}, ", ["specificity", "epsilon"]),
        ("policy q = argmax pl with r=1 ", ["then"]),
        ("policy q = conformal with score=", ["lac", "aps", "p", "each"]),
        ("policy q = defer then when ", ["boundary", "negative", "imprecise"]),
        ("policy q = when boundary (defer) ", ["then", "when"]),
        ("policy q = answer sand|", ["sand", '"Ripple 45°"', "p", "each"]),
        ("evidence svm using view + ", ["view"]),
        ("evidence both = combine near, ", ["near"]),
        ("expect ", ["one"]),
        ('expect one given {sand: 0.5, "Rip', ["sand", '"Ripple 45°"', "Θ"]),
        ("expect one given {sand: 1} is ", ["sand", '"Ripple 45°"', "rejected", "deferred"]),
        ("policy q = defer # then ", []),
    ],
)
def test_what_can_stand_at_the_cursor(text, labels):
    assert offered(text) == labels


def test_operators_and_metrics_come_from_their_registries():
    assert {"argmax", "reject", "when"} <= set(offered("policy q = reject by bel then ar")) - {"svm"}
    assert {"svm", "near"} <= set(offered("evidence e = "))
    assert "argmax" not in offered("evidence e = ")
    assert "risk" in offered("tune one to maximise u65 subject to ")


def test_half_typed_text_raises_nothing():
    draw, specs = random.Random(0), sorted((ROOT / "specs").glob("*.policy"))
    for _ in range(150):
        text = draw.choice(specs).read_text("utf-8")
        cut = draw.randrange(len(text))
        document = Document("untitled:1", text[:cut] + draw.choice('"({,\n =😀') + text[cut + 9 :], PositionCodec())
        for ask in (complete, answers.hover, answers.definition):
            ask(document, document.position(cut + 1))
        assert all(each.range.start <= each.range.end for each in answers.diagnostics(document))
