"""Between scikit-learn's labels, of any type, and Demur's classes, which are text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Ints
from demur.data.dataset import UNKNOWN
from demur.policy.decisions import FIRST_ANSWER, Decisions


def class_names(classes: NDArray[Any]) -> tuple[str, ...]:
    """As a policy or a table of costs would write them: `1`, not `1.0`."""
    return tuple(str(int(each) if isinstance(each, float) and each.is_integer() else each) for each in classes.tolist())


def places(labels: NDArray[Any], classes: NDArray[Any]) -> Ints:
    """The place of each label among the classes, or `UNKNOWN`."""
    distinct, codes = np.unique(labels, return_inverse=True)
    known = {label: place for place, label in enumerate(classes.tolist())}
    return np.array([known.get(label, UNKNOWN) for label in distinct.tolist()], np.int16)[codes]


def no_class(classes: NDArray[Any]) -> int | str:
    """A label that is no class but of their kind, so that scikit-learn's metrics can sort it among them."""
    taken = set(classes.tolist())
    marker: int | str = "<undecided>" if isinstance(next(iter(taken)), str) else -1
    while marker in taken:
        marker = f"<{marker}>" if isinstance(marker, str) else marker - 1
    return marker


def predicted(decisions: Decisions, classes: NDArray[Any]) -> NDArray[Any]:
    """The class where the answer is one class, else `no_class`, in a dtype that is wide enough for both."""
    marker = no_class(classes)
    labels = np.concatenate(
        [classes, np.array([marker], None if isinstance(marker, str) else np.min_scalar_type(marker))]
    )
    by_fate = [*[-1] * FIRST_ANSWER, *(frame.class_of.get(element, -1) for frame, element in decisions.answers)]
    return labels[by_fate].take(decisions.fates)
