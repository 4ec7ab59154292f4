"""Writes the models that every later version must open: `python -m tests.shipping.freeze`.

It adds what is missing for the current format, and never replaces a file.
"""

import tempfile
from pathlib import Path

import polars as pl

import demur
from demur.shipping.manifest import FORMAT_VERSION
from tests.shipping.freeze_tiles import freeze_tiles
from tests.shipping.freeze_trials import freeze_trials
from tests.shipping.rows import make_rows

FROZEN = Path(__file__).with_name("frozen")
COSTS = "act,cat,reject,-1\ncat,0,1,4\nreject,1,0,4\n-1,1,1,0\ncat|reject,0.2,0.2,4\ndefer,0.4,0.4,0.4\n"
HEAD = 'classes cat, "reject", "-1"\nfeatures x = columns "x_*"\n'
STUDIES = {
    "svm_ovo": ("svm", "reject by conflict with rate=10% then argmax pl over 2^Θ with r=auto"),
    "svm_ovr": ("svm with strategy=ovr", "reject by bel then argmax betP over D^Θ with specificity 2..6, r=0.7"),
    "svm_linear": ("svm with kernel=linear", "nearest over 2^Θ then when imprecise (defer)"),
    "logistic_risk": ("logistic", "reject by betP with risk=20%, confidence=80% then argmax betP"),
    "logistic_infinite": ("logistic", "reject by betP with risk=0.1% then argmax betP"),
    "knn_tuned": ("knn", "reject by betP below auto then argmax betP\ntune p to maximise u65 subject to error <= 5%"),
    "novelty": (
        "logistic",
        "reject by novelty with rate=10% then reject by novelty with rate=10%, method=mahalanobis then argmax betP",
    ),
    "forest": ("classifier RandomForestClassifier with n_estimators=3, max_depth=3", "conformal with coverage=80%"),
    "ridge": ("classifier RidgeClassifier", "conformal with coverage=80%, score=aps, per=class"),
    "probabilities_costs": ('probabilities "p_*"', 'minimise cost with costs="costs.csv"'),
    "logits": ('logits "z_*" with temperature=2', "reject by entropy with rate=20% then argmax betP"),
    "masses": ('masses "m_*"', "undominated by interval"),
    "trisect_tuned": (
        "logistic",
        "trisect by betP with α=auto, β=0.5 then when boundary (defer)\ntune p to maximise u65 subject to error <= 3%",
    ),
    "trisect_classes": ("logistic", "trisect classes by recall with α=0.85, β=0.5 then defer"),
    "fused": (
        'combine a, b by pcr6 then discount with reliability=0.9\nevidence a = knn\nevidence b = masses "m_*"',
        "reject by margin below 0.2 using e then argmax betP using e",
    ),
}


def fit(name, folder):
    evidence, policy = STUDIES[name]
    (folder / "costs.csv").write_text(COSTS)
    text = f"{HEAD}evidence e = {evidence}\npolicy p = {policy}\n"
    model = demur.fit(text, data=make_rows(120, seed=0), data_dir=folder)
    (folder / "costs.csv").unlink()
    return model


def main():
    folder = FROZEN / f"format-{FORMAT_VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    if not (rows := folder / "rows.csv").exists():
        broken = pl.when(pl.col("id") != "r7").then(pl.col("x_1", "p_cat", "z_cat", "m_cat")).name.keep()
        make_rows(30, seed=1).with_columns(broken).write_csv(rows)
    for name in STUDIES:
        if not (path := folder / f"{name}.demur").exists():
            with tempfile.TemporaryDirectory() as scratch:
                model = fit(name, Path(scratch))
            model.save(path)
            decisions = model.apply(rows).to_frame().select("outcome", "decision", "score")
            decisions.write_csv(path.with_suffix(".csv"), float_precision=9)
    freeze_tiles(folder / "tiles")
    freeze_trials(folder / "trials")


if __name__ == "__main__":
    main()
