"""Seeded tables for studies."""

import warnings

import numpy as np
import polars as pl

import demur
from demur_dsl.errors import DemurWarning

GIVEN = 'evidence probabilities "p_*"\n'
PLAIN = "policy plain = argmax betP\n"


def run(text, data=None, jobs=1):
    """Notes are read from the results, and any other warning fails the test."""
    if isinstance(data, dict):
        text += "".join(f'\ndata {name} = table "{name}.csv"' for name in data)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", DemurWarning)
        return demur.run(text, data=data, jobs=jobs)


def probabilities(rows, classes="ABC", seed=0):
    """Calibrated: each label is drawn from its row."""
    random = np.random.default_rng(seed)
    shares = random.dirichlet(np.full(len(classes), 0.6), rows)
    truth = (shares.cumsum(axis=1)[:, :-1] < random.random((rows, 1))).sum(axis=1)
    columns = {f"p_{name}": column for name, column in zip(classes, shares.T, strict=True)}
    return pl.DataFrame({**columns, "label": np.array(list(classes))[truth]})


def blobs(rows, classes="ABC", seed=0, gap=2.0, features=3):
    random = np.random.default_rng(seed)
    truth = np.arange(rows) % len(classes)
    values = random.normal(size=(rows, features)) + gap * np.eye(len(classes), features)[truth]
    return pl.DataFrame({f"x{i}": x for i, x in enumerate(values.T)} | {"label": np.array(list(classes))[truth]})


def grouped(frame, groups, seed=0):
    return frame.with_columns(subject=np.random.default_rng(seed).integers(groups, size=len(frame)))


def rows_of(comparison):
    """Each policy's decisions, in one order of the rows."""
    frame = comparison.decisions().sort("repeat", "row")
    return {name: rows.drop("policy") for (name,), rows in frame.partition_by("policy", as_dict=True).items()}
