"""The frozen models of verification, with the claims that they decide on. `tests.shipping.freeze` writes them."""

import numpy as np
import polars as pl

import demur

MATCHER = 'features columns "x_*"\nevidence {}\npolicy p = threshold at eer\nstudy lausanne with shots=2'
STUDIES = {
    "scores": """data trials "-"
evidence both = combine x_0, x_1 by dempster
policy p = trisect by score using x_0 with far=1%, frr=1% then when boundary (threshold at far 5% using both)
""",
    "cosine": MATCHER.format("cosine"),
    "euclidean": MATCHER.format("euclidean"),
}


def fit(name):
    random = np.random.default_rng(0)
    if name == "scores":
        claimed, true = random.integers(6, size=(2, 2000))
        values, who = random.normal(2.0 * (claimed == true), size=(2, 2000)), {"claimed": claimed, "true": true}
    else:
        subjects = np.arange(96) // 8
        values, who = random.normal(size=(2, 12))[:, subjects] + random.normal(0, 0.3, (2, 96)), {"subject": subjects}
    return demur.fit(STUDIES[name], data=pl.DataFrame({**who, "x_0": values[0], "x_1": values[1]}))


def decided(model, claims):
    return model.apply(claims).to_frame().select("outcome", "decision", "score").cast({pl.Enum: pl.String})


def freeze_trials(folder):
    folder.mkdir(exist_ok=True)
    if not (claims := folder / "claims.csv").exists():
        values = np.random.default_rng(1).normal(0, 1.2, (2, 120)).round(3)
        pl.DataFrame({"claimed": np.arange(120) % 12, "x_0": values[0], "x_1": values[1]}).write_csv(claims)
    for name in STUDIES:
        if not (path := folder / f"{name}.demur").exists():
            (model := fit(name)).save(path)
            decided(model, claims).write_csv(path.with_suffix(".csv"), float_precision=9)
