"""Which algorithm the planners choose, and what it costs a row. They are asked, with masses of the right shape."""

from math import comb

import numpy as np

from demur.belief.masses import Masses
from demur.belief.rules import conjunctive
from demur.belief.search import Search, algorithm
from demur.belief.status import Status
from demur.explain.choices import count
from demur.explain.words import counted
from demur.setting import Setting
from demur_dsl.operators.evidence import Combine, Source, Svm

_BAYESIAN = {"logistic", "classifier", "probabilities", "logits"}
_FUSIONS = {
    "support": "multiplies up each class's support, one term for each mass, with no products of focal elements",
    "class": "keeps one factor for each class (Barnett), and never lists the unions",
    "transform": "multiplies fast zeta transforms, about n·2ⁿ additions a source for n classes",
    "products": "multiplies the sources' focal elements pair by pair, in an order that is planned once",
}


def searching(search: Search, masses: Masses) -> str:
    total, frame = count(search), search.frame
    if frame.exclusive and search.high == 1:
        return f"compares the {frame.size:,} classes"
    if algorithm(search.read(masses)[0], search) == "list":
        listed = "the candidates" if total is None else counted(total, "candidate")
        return f"scores each of {listed}, at one multiplication for each candidate and mass"
    cells = f"{frame.size:,} {'classes' if frame.exclusive else 'cells'}"
    return f"sorts the {cells} and takes one running sum, which finds the exact best without listing the candidates"


def planned_search(search: Search, setting: Setting, using: str | None) -> str:
    if known := _shape(setting, using):
        return f"Algorithm: for each row it {searching(search, known)}."
    frame = setting.frame()
    simple = searching(search, _stand_in(setting, (*frame.singles, frame.theta)))
    general = searching(search, _stand_in(setting, (frame.singles[0] | frame.singles[1], frame.singles[0])))
    if simple == general:
        return f"Algorithm: for each row it {simple}."
    return f"Algorithm: for a row with mass on single classes and Θ alone, it {simple}. Otherwise it {general}."


def planned_fusion(spec: Source, setting: Setting) -> list[str]:
    classes = len(setting.classes)
    if isinstance(spec, Svm) and classes > 2:
        pairwise = spec.strategy == "ovo"
        machines = counted(comb(classes, 2) if pairwise else classes, "machine")
        how = "" if spec.combine != "dempster" else f" Dempster's rule {_FUSIONS['support' if pairwise else 'class']}."
        return [f"Algorithm: {machines}, one for each {'pair of classes' if pairwise else 'class'}.{how}"]
    if isinstance(spec, Combine) and spec.by in {"dempster", "conjunctive"} and spec.over != "D^Θ":
        sources = [masses for name in spec.sources if (masses := _shape(setting, name))]
        if len(sources) == len(spec.sources):
            return [f"Algorithm: for each row it {_FUSIONS[conjunctive.algorithm(sources)]}."]
    return []


def _shape(setting: Setting, name: str | None) -> Masses | None:
    """Masses with the focal elements that some evidence will have, if these are known before any row is seen."""
    evidence, frame = setting.plan.find_evidence(name), setting.frame()
    if evidence is None or len(evidence.steps) > 1:
        return None
    if (head := evidence.steps[0]).op in _BAYESIAN:
        return _stand_in(setting, frame.singles)
    if head.op == "knn" or (isinstance(head, Svm) and (head.strategy, head.combine) == ("ovo", "dempster")):
        return _stand_in(setting, (*frame.singles, frame.theta))
    return None


def _stand_in(setting: Setting, elements: tuple[int, ...]) -> Masses:
    weights = np.full((len(elements), 1), 1 / len(elements))
    return Masses.of(setting.frame(), setting.plan.overlap, elements, weights, Status())
