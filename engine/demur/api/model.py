"""`demur.fit` and `demur.load`, and the model that they give."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from demur.policy.decisions import Decisions
from demur.shipping.applying import way_of
from demur.shipping.fitted import Fitted, GoalOutcome
from demur.shipping.manifest import Provenance
from demur.shipping.storage import read_model, write_model
from demur.shipping.ways import Options
from demur_dsl.errors import listing


class Model:
    """One trained policy, which needs no other file.

    >>> import demur
    >>> model = demur.fit("data builtin iris\\npolicy plain = argmax betP")
    >>> model.apply([[5.1, 3.5, 1.4, 0.2]]).decision
    array(['setosa'], dtype=object)
    """

    def __init__(self, fitted: Fitted, provenance: Provenance) -> None:
        self.fitted, self.provenance = fitted, provenance

    @property
    def name(self) -> str:
        return self.fitted.policy.name

    @property
    def classes(self) -> tuple[str, ...]:
        return self.fitted.classes

    @property
    def columns(self) -> tuple[str, ...]:
        """What new rows must have; a bare array has just these, in this order."""
        return self.fitted.columns

    @property
    def learned(self) -> dict[str, float]:
        """The thresholds and `auto` values that training chose."""
        return self.fitted.procedure.learned

    @property
    def goal(self) -> GoalOutcome | None:
        """How tuning ended, if the policy has `auto` values."""
        return self.fitted.goal

    def apply(self, rows: Any, *, step: int | None = None) -> Decisions:
        """Decides on a polars or pandas frame, a dict of columns, an array, a file, or `Masses` for given evidence.

        A model of images takes a folder, files or arrays. One of tiles decides on a tile every `step` pixels, and
        its decisions have `maps`, one for each image.
        """
        return way_of(self.fitted, Options(step)).apply(rows)

    def save(self, path: str | Path) -> None:
        """Writes a `.demur` file, which replaces an earlier one only once it is whole."""
        write_model(self.fitted, self.provenance, path)

    def __repr__(self) -> str:
        return "\n".join(f"{label:<9} {text}" for label, text in self._facts())

    def _repr_html_(self) -> str:
        cell = '<{0} style="text-align:left">{1}</{0}>'.format
        lines = (f"<tr>{cell('th', label)}{cell('td', escape(text))}</tr>" for label, text in self._facts())
        return f"<table>{''.join(lines)}</table>"

    def _facts(self) -> list[tuple[str, str]]:
        origin, plan = self.provenance, self.fitted.plan
        settings = "".join(f", {name}={value}" for name, value in origin.params.items())
        learned = [f"{label} {value:.6g}" for label, value in self.learned.items()]
        return [
            ("policy", f"{self.name}, from {origin.file}{settings}"),
            ("data", f"{origin.rows:,} rows of {origin.data}"),
            *([("tiles", f"{plan.cut.size} pixels a side, every {plan.cut.stride}")] if plan.cut else []),
            ("classes", listing(self.classes, "and")),
            ("columns", listing(self.columns, "and", most=6) or "none"),
            ("evidence", listing((each.name for each in plan.evidence), "and") or "none"),
            *(("" if place else "learned", text) for place, text in enumerate(learned)),
            *([("goal", str(self.goal))] if self.goal else []),
        ]


def fit(
    source: str | Path,
    policy: str | None = None,
    data: Any = None,
    *,
    data_dir: str | Path | None = None,
    params: Mapping[str, object] | None = None,
) -> Model:
    """Trains and tunes one policy of a `.policy` file, or of its text, on all the rows that may be trained on.

    `policy` is its name, such as `sets[r=0.3]`, where there are several. The other arguments are those of `run`.
    """
    from demur.api.programs import open_program
    from demur.shipping.fitting import fit_program

    program, folder = open_program(source, data_dir, params)
    return Model(*fit_program(program, policy, folder, data, params or {}))


def load(path: str | Path) -> Model:
    """Opens a `.demur` file. No code from the file is run."""
    return Model(*read_model(path))
