from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import pairwise_distances

import demur
from demur.features.base import View
from demur.features.projections import fit_projection, project
from demur_dsl.operators.projections import Lda, Pca
from tests.conftest import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")
ROLES = ["client"] * 8 + ["impostor_dev"] * 2 + ["impostor_test"] * 3


def samples(names, width=6):
    """Four sessions of two shots, in no order."""
    random, rows = np.random.default_rng(0), np.arange(8 * len(names))
    features = random.normal(size=(len(names), width))[rows // 8] + random.normal(0, 0.4, (len(rows), width))
    who = pl.DataFrame({"subject": np.array(names)[rows // 8], "session": rows // 2 % 4 + 1, "shot": rows % 2 + 1})
    return who.hstack(pl.DataFrame(features)).sample(fraction=1, shuffle=True, seed=0)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame({"subject": (names := list("abcdefghijklm")), "role": ROLES}).write_csv("roles.csv")
    return samples(names)


def text(features="columns", evidence="cosine", study='I with roles="roles.csv"'):
    return f"features f = {features}\nevidence {evidence}\npolicy p = threshold at eer\nstudy lausanne {study}"


@pytest.mark.parametrize(("configuration", "enrolled", "genuine"), [("I", 600, 600), ("II", 800, 400)])
def test_the_counts_of_xm2vts(shared, configuration, enrolled, genuine):
    roles = shared / "data/scores/xm2vts/lausanne_subjects.csv"
    data = samples(pl.read_csv(roles, infer_schema=False)["subject_id"].to_list())
    for study in (f'{configuration} with roles="{roles}"', configuration):
        found = demur.run(text(study=study), data).to_dict()["verification"]
        assert found["enrolled"] == enrolled
        assert found["trials"] == {
            "dev": {"genuine": genuine, "impostor": 40_000},
            "test": {"genuine": 400, "impostor": 112_000},
        }


@pytest.mark.parametrize(("metric", "configuration"), [("cosine", "I"), ("euclidean", "II")])
def test_scores_are_those_against_the_mean_of_the_enrolment(table, metric, configuration):
    found = demur.run(text(evidence=metric, study=f'{configuration} with roles="roles.csv"'), table).decisions()
    enrols = (pl.col("session") < 4) & (pl.col("shot") == 1) if configuration == "I" else pl.col("session") < 3
    for claimed, true, probe, score in found["claimed", "true", "probe", "score"].iter_rows():
        shown, enrolled = table[int(probe)], table.filter(enrols, subject=claimed)[:, 3:].to_numpy()
        assert (shown["subject"][0], claimed != true or shown["session"][0] == 4) == (true, True)
        assert true == claimed or true in "klm"
        enrolled = enrolled / np.linalg.norm(enrolled, axis=1, keepdims=True) if metric == "cosine" else enrolled
        distance = pairwise_distances(shown[:, 3:].to_numpy(), [enrolled.mean(axis=0)], metric).item()
        assert score == pytest.approx(1 - distance if metric == "cosine" else distance)


def test_only_the_enrolment_fits_features_and_no_test_sample_moves_a_threshold(table):
    def fitted(changed):
        noisy = table.with_columns(
            pl.when(changed).then(pl.col("^column.*$") * 1.3 + 0.2).otherwise(pl.col("^column.*$"))
        )
        return demur.fit(text("pca 5 then lda"), data=noisy)

    tested = pl.col("subject").is_in(list("klm")) | ((pl.col("session") == 4) & (pl.col("subject") < "i"))
    evaluated = (pl.col("subject") >= "i") | (pl.col("shot") == 2)
    plain, other_test, other_dev = fitted(pl.lit(False)), fitted(tested), fitted(tested | evaluated)
    assert plain.learned == other_test.learned != other_dev.learned
    for key, name in (("projection 1 of f", "basis"), ("projection 2 of f", "basis"), ("evidence cosine", "templates")):
        np.testing.assert_array_equal(plain.fitted.models[key][name], other_dev.fitted.models[key][name])


def test_a_saved_model_checks_new_claims(table):
    policy = text("pca 5 then lda")
    studied = demur.run(policy, table).decisions()
    demur.fit(policy, data=table).save("model.demur")
    claims = table[studied["probe"].cast(int)][:, 3:].with_columns(claimed=studied["claimed"])
    assert demur.load("model.demur").apply(claims).decision.tolist() == studied["decision"].to_list()
    stranger = demur.load("model.demur").apply(claims[:1].with_columns(claimed=pl.lit("k"))).to_frame()
    assert stranger["outcome", "reason"].row(0) == ("invalid", "the claimed person is not enrolled")


def test_projections_agree_with_scikit_learn():
    table = samples(list("abcd"))
    view, truth = View(table[:, 3:].to_numpy()), table["subject"].rank("dense").to_numpy()
    peers = {Pca(keep=3): PCA(3), Pca(keep=0.9): PCA(0.9), Lda(shrinkage=0): LinearDiscriminantAnalysis(solver="eigen")}
    for spec, peer in peers.items():
        theirs = peer.fit_transform(view.values, truth)
        ours = project(fit_projection(spec, view, lambda: truth), view).values
        np.testing.assert_allclose(abs(ours), abs(theirs - theirs.mean(axis=0)), atol=1e-8)


def test_projections_serve_any_study():
    study = demur.run("data builtin wine\nfeatures lda 2\nevidence knn\npolicy p = argmax betP")
    assert study["p"].metrics["accuracy"].value > 0.65


@pytest.mark.parametrize(
    ("change", "study", "message"),
    [
        (lambda table: table.drop("session"), "I", "has no column `session`"),
        (lambda table: table.filter(shot=1), "I", "has no sample left for dev"),
        (lambda table: table, "I with test_impostors=12", "leave no client among 13 people"),
        (lambda table: table.filter(pl.col("subject") != "a"), 'I with roles="roles.csv"', "no sample of `a`"),
    ],
)
def test_bad_samples(table, change, study, message):
    with pytest.raises(demur.DemurError, match=message):
        demur.run(text(study=study), change(table))


def test_a_person_has_one_role(table):
    Path("roles.csv").write_text(Path("roles.csv").read_text() + "a,impostor_test\n")
    with pytest.raises(demur.InputError, match=r"roles.csv:15: `a` is listed twice"):
        demur.run(text(), table)


def test_orl(shared):
    study = demur.run(ROOT / "specs/orl.policy", data_dir=shared / "data")
    assert study["fused"].metrics["hter"].value <= 0.05
