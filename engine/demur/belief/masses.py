"""A batch of mass functions that share their focal elements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from demur.arrays import Floats, Rows, pick
from demur.belief import arguments, measures
from demur.belief.given import classes_named, read_focal, read_values
from demur.belief.status import Status
from demur.faults import Faults
from demur_dsl.elements import parse_element
from demur_dsl.errors import InputError
from demur_dsl.frame import EXCLUSIVE, Frame, Overlap


class Masses:
    """One mass function a row.

    >>> m = Masses([[0.6, 0.1, 0.3]], focal=["A", "B", "Θ"], classes=["A", "B", "C"])
    >>> m.pl("A").round(2), m.betp("A|C").round(2)
    (array([0.9]), array([0.8]))

    `values` is rows × focal; a data frame's columns are its `focal`. `classes` default to those that `focal` names,
    and `overlap` is written as in a policy. A row that is no mass function is invalid, and its measures are NaN.
    """

    frame: Frame
    """The model that the masses were made on."""
    overlap: Overlap
    """The model that `over D^Θ` reads them on."""
    elements: tuple[int, ...]
    """Never ∅: its mass is in `status`."""
    weights: Floats
    """Elements × rows; each row sums to 1."""
    status: Status

    def __init__(
        self,
        values: Any,
        focal: Sequence[object] | None = None,
        classes: Sequence[object] | None = None,
        overlap: str | Overlap = "any",
    ) -> None:
        named = getattr(values, "columns", classes) if focal is None else focal
        if named is None:
            raise InputError('say which element each column is, as in `focal=["A", "B", "Θ"]`')
        names, overlap = arguments.names(named, "focal"), arguments.overlap_model(overlap)
        known = classes_named(names) if classes is None else arguments.names(classes, "classes")
        frame, elements = read_focal(names, known, overlap)
        weights, faults = read_values(values, names)
        self._fill(frame, overlap, elements, weights, Status(faults))

    @classmethod
    def of(cls, frame: Frame, overlap: Overlap, elements: tuple[int, ...], weights: Floats, status: Status) -> Self:
        """From parts that are known to be sound. One of the elements may be ∅."""
        masses = cls.__new__(cls)
        masses._fill(frame, overlap, elements, weights, status)
        return masses

    def _fill(self, frame: Frame, overlap: Overlap, elements: tuple[int, ...], weights: Floats, status: Status) -> None:
        if 0 in elements:
            weights = np.delete(weights, elements.index(0), axis=0) if any(elements) else np.zeros_like(weights)
            elements = tuple(filter(None, elements)) or (frame.theta,)
            kept = weights.sum(axis=0)
            with np.errstate(divide="ignore", invalid="ignore"):
                weights = np.where(kept > 0, weights / kept, 1 / len(elements))
                before = 0 if status.log_kept is None else status.log_kept
                status = replace(status, log_kept=np.minimum(np.log(kept), 0) + before)
        self.frame, self.overlap, self.elements, self.weights, self.status = frame, overlap, elements, weights, status

    def __len__(self) -> int:
        return int(self.weights.shape[1])

    def __repr__(self) -> str:
        space = "2^Θ" if self.frame.exclusive else "D^Θ"
        return f"<Masses: {len(self):,} rows on {space}, classes {', '.join(self.classes)}>"

    def __getitem__(self, rows: Any) -> Masses:
        if isinstance(rows, str):
            raise InputError(f'brackets choose rows; for an element write `.mass("{rows}")`')
        return self.take(rows if isinstance(rows, slice) else np.atleast_1d(np.arange(len(self))[rows]))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.frame.classes

    @property
    def focal(self) -> list[str]:
        """The names of the columns of `values`."""
        return [self.frame.text(element) for element in self.with_empty()[0]]

    @property
    def values(self) -> Floats:
        """Rows × focal. A row that is invalid, or of which nothing survived Dempster's rule, is NaN."""
        weights, faults = self.with_empty()[1], self.status.faults
        return (np.where(faults.codes > 0, np.nan, weights) if faults else weights.copy()).T

    @property
    def conflict(self) -> Floats:
        """The conflict between the sources that were fused last, or else the mass on ∅."""
        conflict = 0 - np.expm1(self.status.agreement(len(self)))
        return np.where(self.status.faults.invalid, np.nan, conflict) if self.status.faults else conflict

    def mass(self, element: str) -> Floats:
        return self._measure("mass", element, None)

    def bel(self, element: str, over: str | None = None) -> Floats:
        """Belief. Like the other measures it is read on D^Θ if `over` says so or the element is an intersection."""
        return self._measure("bel", element, over)

    def pl(self, element: str, over: str | None = None) -> Floats:
        return self._measure("pl", element, over)

    def betp(self, element: str, over: str | None = None) -> Floats:
        return self._measure("betP", element, over)

    def dsmp(self, element: str, over: str | None = None, epsilon: float = 0.001) -> Floats:
        if not isinstance(epsilon, int | float) or not 0 <= epsilon < np.inf:
            raise InputError(f"`epsilon` is a number from 0 up, not {epsilon!r}")
        return self._measure("dsmp", element, over, epsilon)

    def _measure(self, measure: str, text: str, over: str | None, epsilon: float = 0) -> Floats:
        terms = parse_element(str(text), self.classes)
        hyper = arguments.is_hyper(over) or any(len(term) > 1 for term in terms)
        masses = self.on(self.hyper_frame) if hyper else self
        return measures.reported(masses, measure, masses.frame.element(terms), epsilon)

    @property
    def hyper_frame(self) -> Frame:
        return Frame.of(self.classes, self.overlap)

    @property
    def exclusive_frame(self) -> Frame:
        return Frame.of(self.classes, EXCLUSIVE)

    def take(self, rows: Rows) -> Masses:
        return Masses.of(self.frame, self.overlap, self.elements, pick(self.weights, rows), self.status.take(rows))

    def with_status(self, status: Status) -> Masses:
        return Masses.of(self.frame, self.overlap, self.elements, self.weights, status)

    def with_faults(self, faults: Faults | None) -> Masses:
        return (
            self.with_status(replace(self.status, faults=Faults.first(faults, self.status.faults))) if faults else self
        )

    def with_empty(self) -> tuple[tuple[int, ...], Floats]:
        """The elements and their masses, ∅ among them."""
        if (log_kept := self.status.log_kept) is None:
            return self.elements, self.weights
        return (*self.elements, 0), np.vstack([self.weights * np.exp(log_kept), 0 - np.expm1(log_kept)])

    def on(self, frame: Frame) -> Masses:
        """The same masses read on another model, where some elements may merge or be empty."""
        if frame == self.frame:
            return self
        read = measures.reread(self.elements, self.frame, frame)
        elements = tuple(dict.fromkeys(read))
        weights = self.weights if len(elements) == len(read) else spread(read, self.weights, elements)
        return Masses.of(frame, self.overlap if frame.exclusive else frame.overlap, elements, weights, self.status)

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Masses:
        """Several batches on one model, one after the other."""
        elements = tuple(dict.fromkeys(element for part in parts for element in part.elements))
        weights = np.hstack([spread(part.elements, part.weights, elements) for part in parts])
        status = Status.stack([part.status for part in parts], [len(part) for part in parts])
        return Masses.of(parts[0].frame, parts[0].overlap, elements, weights, status)

    def measure(self, measure: str, elements: tuple[int, ...]) -> Floats:
        """Elements × rows, as if there were no mass on ∅. Subclasses know shortcuts."""
        return measures.linear(self, measure, elements)


def spread(elements: tuple[int, ...], weights: Floats, wider: tuple[int, ...]) -> Floats:
    """The weights on a list of elements that holds all of theirs. Equal elements add up."""
    if elements == wider:
        return weights
    places = {element: place for place, element in enumerate(wider)}
    result = np.zeros((len(wider), weights.shape[1]))
    for element, row in zip(elements, weights, strict=True):
        result[places[element]] += row
    return result
