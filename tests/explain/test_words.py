from typing import Literal

import pytest

from demur.explain.steps import meaning
from demur_dsl.errors import DemurError
from demur_dsl.operators.base import Reading, option
from tests.conftest import ROOT

CARD = "reject by bel then argmax betP over D^Θ with specificity 2..6, r=0.7"


def test_a_specificity_is_spelled_out_for_the_classes(demur):
    said = demur("explain", CARD, "--classes", "sand,rock,silt")
    assert "With size 2 to 6 there are 16 candidates: size 2: sand and rock; sand and silt; rock and silt" in said
    assert "size 6: sand or rock;" in said
    assert "sand and rock and silt" not in said
    assert "scores each of 16 candidates" in said


def test_overlap_narrows_the_candidates(demur):
    said = demur("explain", "argmax pl over D^Θ with r=0.5", "--overlap", "only A&B")
    assert "size 1: C; A and B size 2: A; B; C or (A and B)" in said


def test_a_frame_too_large_to_list_is_sorted(demur):
    said = demur("explain", "argmax betP over D^Θ with specificity 2048", "--classes", ",".join("abcdefghijkl"))
    assert "a has size 2,048, and is a candidate a or b has size 3,072, and is no candidate" in said
    assert "sorts the 4,095 cells" in said


def test_the_algorithm_follows_the_evidence(demur, tmp_path):
    sentence = "argmax pl over 2^Θ with r=0.5"
    assert "Otherwise it scores each of 255" in demur("explain", sentence, "--classes", ",".join("abcdefgh"))
    (tmp_path / "a.policy").write_text(f"classes {', '.join('abcdefgh')}\nevidence knn\npolicy p = {sentence}", "utf-8")
    assert "for each row it sorts the 8 classes" in demur("explain", "a.policy")


def test_an_operator_with_no_words_here_is_explained_by_its_model():
    class Dither(Reading):
        """Answers at random.

        Details that a summary leaves out.
        """

        op: Literal["dither"] = "dither"
        noise: float = option("how much is left to chance", 0.0)
        seed: int = option("fixes the draws", 0)

    assert meaning(Dither(noise=0.25)) == ["Answers at random.", "noise = 0.25: how much is left to chance."]


@pytest.mark.parametrize("spec", sorted((ROOT / "specs").glob("*.policy")), ids=lambda path: path.stem)
def test_every_spec_is_explained_without_its_data(demur, spec):
    from demur.api.programs import open_program

    said = demur("explain", spec)
    assert all(f"policy {policy.family}" in said for policy in open_program(spec)[0].plan.policies)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--given", "{A: 0.6}"], "sum to 0.6"),
        (["--given", "{x: 1}", "--classes", "a,b"], "`x` is not a class"),
        (["--given", "{sand: 1}"], "list all the classes"),
        (["--classes", "a,a"], "named twice|different classes"),
        (["--row", "0"], "needs rows"),
        (["--masses", "m.csv"], "which row"),
        (["--policy", "other"], "no policy is called"),
        (["--picture", "a.png"], "is SVG"),
        (["--picture", "a.svg", "--classes", "a,b"], "three classes"),
        (["--picture", "a.svg", "--theta", "nan"], "is a mass"),
    ],
)
def test_a_question_that_cannot_be_answered_says_why(demur, options, message):
    with pytest.raises(DemurError, match=message):
        demur("explain", "argmax betP", *options)
