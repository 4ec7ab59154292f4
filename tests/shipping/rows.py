"""Generated rows that every kind of evidence can read."""

import numpy as np
import polars as pl

CLASSES = ["cat", "reject", "-1"]


def make_rows(count, seed):
    random = np.random.default_rng(seed)
    truth = np.arange(count) % 3
    features = random.normal(size=(count, 4)) + 2 * np.eye(3, 4)[truth]
    logits = 2 * features[:, :3]
    shares = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    columns = {f"x_{place}": values for place, values in enumerate(features.T)}
    for prefix, values in (("p", shares), ("z", logits), ("m", 0.8 * shares)):
        columns |= {f"{prefix}_{name}": each for name, each in zip(CLASSES, values.T, strict=True)}
    table = pl.DataFrame({**columns, "m_Θ": np.full(count, 0.2)}).with_columns(pl.all().round(4))
    return table.with_columns(id=pl.format("r{}", pl.int_range(count)), label=pl.Series(np.array(CLASSES)[truth]))
