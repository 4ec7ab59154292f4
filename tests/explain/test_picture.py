from xml.etree import ElementTree

import numpy as np
from skimage.measure import points_in_poly

import demur as api
from demur.explain.opening import open_subject
from demur.explain.regions import CORNERS, panel
from tests.conftest import ROOT


def test_the_outlines_hold_the_points_that_the_engine_decides_so():
    sentence = "trisect by betP with α=0.7, β=0.45 then when negative (argmax betP over D^Θ with r=0.9)"
    subject = open_subject(sentence, None, {}, "ABC", None)
    shares = np.random.default_rng(0).dirichlet(np.ones(3), 3000)
    decisions = api.decide(sentence, api.Masses(np.c_[0.8 * shares, np.full(3000, 0.2)], [*"ABC", "Θ"]))
    wanted = np.where(decisions.outcome == "decided", decisions.decision, decisions.outcome)
    drawn = np.full(3000, "", object)
    for kind, outlines in panel(subject, subject.plan.policies[0], 0.2).regions.items():
        inside = sum(points_in_poly(shares @ CORNERS, outline) for outline in outlines) % 2 == 1
        drawn[inside] = kind.label.replace(" and ", "&").replace(" or ", "|")
    assert len(set(wanted)) > 4
    assert np.mean(drawn == wanted) > 0.99


def test_names_stay_text_and_each_decision_has_its_own_fill(demur, tmp_path):
    sentences = ["argmax betP over 2^Θ with r=0.5", "reject by bel then argmax betP"]
    demur("explain", *sentences, "--classes", "<b>,x'y,z", "--picture", "p.svg")
    svg = ElementTree.parse(tmp_path / "p.svg")
    assert {"<b> or x'y", "rejected"} <= {each.text for each in svg.iterfind(".//{*}text")}
    assert len({b"".join(map(ElementTree.tostring, each)) for each in svg.iterfind(".//{*}pattern")}) == 8


def test_the_picture_in_the_docs_is_current(demur, tmp_path):
    demur("explain", ROOT / "docs/pictures/regions.policy", "--picture", "p.svg")
    fresh, kept = (ElementTree.parse(each) for each in (tmp_path / "p.svg", ROOT / "docs/pictures/regions.svg"))
    assert list(fresh.getroot().itertext()) == list(kept.getroot().itertext())
