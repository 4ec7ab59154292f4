"""The decisions of a policy over the simplex of three classes, as outlines."""

from dataclasses import dataclass

import numpy as np
from skimage.measure import approximate_polygon, find_contours

from demur.arrays import Floats
from demur.belief.masses import Masses
from demur.explain.literal import Literal, feature_judges
from demur.explain.subject import Subject
from demur.explain.words import answer_of, outcome, spoken, written
from demur.notes import tell
from demur_dsl.errors import InputError
from demur_dsl.plan import Policy

HEIGHT = 3**0.5 / 2
CORNERS = np.array([[0.5, 0], [0, HEIGHT], [1, HEIGHT]])
"""Of a triangle of side 1, with y downwards: where each class has all the mass."""
_PIXELS = 720
_RIM = 4.3
"""Pixels outside the triangle. The fraction keeps the grid off the lines on which classes tie."""


@dataclass(frozen=True)
class Kind:
    """An answer, by its terms, or else a rejection or deferral."""

    label: str
    terms: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True)
class Panel:
    title: str
    steps: list[str]
    classes: tuple[str, ...]
    regions: dict[Kind, list[Floats]]
    """The closed outlines of each kind of decision. One inside another is a hole."""


def panel(subject: Subject, policy: Policy, ignorance: float) -> Panel:
    """`ignorance` is the mass on Θ; the three classes share the rest."""
    if len(classes := subject.setting.classes) != 3:
        raise InputError(f"the picture is a triangle of three classes, and there are {len(classes)}; use `--classes`")
    y, x = (np.indices((int(_PIXELS * HEIGHT) + 10, _PIXELS + 10)) - _RIM) / _PIXELS
    shares = np.linalg.solve(np.vstack([CORNERS.T, np.ones(3)]), np.array([x.ravel(), y.ravel(), np.ones(x.size)]))
    inside = (shares > 0).all(axis=0).reshape(x.shape)
    shares = shares.clip(0) / shares.clip(0).sum(axis=0)
    values = np.vstack([shares * (1 - ignorance), np.full(x.size, ignorance)]).T
    procedure = subject.procedure(policy)
    if feature_judges(procedure):
        tell(f"masses have no features, so the picture of `{policy.name}` leaves out its `novelty` step")
    decisions = procedure.run(Literal(Masses(values, [*classes, "Θ"], classes, subject.plan.overlap))).decisions
    fates, by_kind = decisions.fates.reshape(x.shape), dict[Kind, list[int]]()
    for fate in np.unique(fates[inside]).tolist():
        answer = answer_of(decisions, fate)
        kind = Kind(spoken(*answer), answer.terms) if answer else Kind(outcome(decisions, fate))
        by_kind.setdefault(kind, []).append(fate)
    regions = {kind: _outlines(np.isin(fates, members)) for kind, members in by_kind.items()}
    return Panel(policy.name, [written(step) for step in policy.steps], classes, regions)


def _outlines(mask: np.typing.NDArray[np.bool_]) -> list[Floats]:
    contours = find_contours(np.pad(mask, 1), 0.5)
    return [(approximate_polygon(contour, 1.2)[:, ::-1] - 1 - _RIM) / _PIXELS for contour in contours]
