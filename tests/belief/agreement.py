"""Compares what the engine gives with what the reference does."""

import numpy as np
import pytest


def assert_same_masses(masses, venn, expected, rel=1e-9, floor=1e-12):
    """A row that the reference has no result for must be NaN."""
    focal = [venn.read(text) for text in masses.focal]
    assert len(set(focal)) == len(focal)
    for values, row in zip(masses.values.tolist(), expected, strict=True):
        if row is None:
            assert np.isnan(values).all()
            continue
        found = dict(zip(focal, values, strict=True))
        names = {x: venn.write(x) for x in found.keys() | row.keys()}
        wanted = {name: float(row.get(x, 0)) for x, name in names.items()}
        assert {name: found.get(x, 0) for x, name in names.items()} == pytest.approx(wanted, rel=rel, abs=floor)


def assert_same_choices(decisions, venn, expected, tolerance=1e-10):
    """A row that the reference has no choice for must be rejected."""
    for row, choice in zip(decisions.to_frame().to_dicts(), expected, strict=True):
        if choice is None:
            assert row["outcome"] == "rejected"
            continue
        assert venn.write(venn.read(row["decision"])) == venn.write(choice.element), (row, choice.score)
        assert row["score"] == pytest.approx(choice.score, abs=tolerance), row
        assert ("a tie" in row["reason"]) == choice.tied, row
