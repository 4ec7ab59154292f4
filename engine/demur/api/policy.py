"""One sentence of policy, applied to masses."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

from demur.api.sentence import Sentence, require_ready, truth_for
from demur.belief.masses import Masses
from demur.policy.decisions import Decisions
from demur.policy.flow import Procedure
from demur.training.readings import Fixed
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import InputError
from demur_dsl.frame import Frame
from demur_dsl.operators.base import walk


class Policy:
    """A sentence that can set its thresholds on labelled masses, and then decide on others.

    >>> seen = Masses([[p / 10, 1 - p / 10] for p in range(1, 10)], focal=["A", "B"])
    >>> policy = Policy("conformal with coverage=50%").fit(seen, ["A"] * 9)
    >>> policy.decide(Masses([[0.7, 0.3]], focal=["A", "B"])).decision
    array(['A'], dtype=object)

    `fit` is needed only by steps that learn: `rate=`, `risk=`, `conformal` and `auto`.
    """

    def __init__(self, sentence: str, seed: int = 0) -> None:
        self.sentence, self._compiled = sentence, Sentence(sentence, seed)
        self.plan = self._compiled.plan
        policy, *others = self.plan.policies
        if others:
            hint = "compare them in a study, or with `demur.evaluate`"
            raise PolicyError(policy.say(Code.MISPLACED, "`each` makes several policies", hint))
        self.reads_files = any(getattr(step, "costs", None) for step in walk(policy.steps))
        self._fitted: Procedure | None = None

    def __repr__(self) -> str:
        return f"Policy({self.sentence!r})"

    @property
    def learned(self) -> dict[str, float]:
        """The thresholds and `auto` values that `fit` chose."""
        return self._fitted.learned if self._fitted else {}

    def fit(self, masses: Masses, labels: Sequence[object] | Any) -> Self:
        """Sets thresholds on labelled rows that the classifier behind the masses was not trained on."""
        from demur.data.dataset import Dataset
        from demur.training.trainer import Trainer

        [blank] = self._compiled.procedures(masses)
        trainer = Trainer(blank.setting, Dataset(masses, truth_for(masses, labels)).everything())
        self._fitted = trainer.train(self.plan.policies[0], blank).procedure
        return self

    def decide(self, masses: Masses) -> Decisions:
        [procedure] = self._compiled.procedures(masses)
        if self._fitted:
            procedure, classes = self._fitted, self._fitted.setting.classes
            if set(masses.classes) != set(classes):
                raise InputError(
                    f"the policy was fitted on the classes {classes}, and these masses have {masses.classes}"
                )
            if masses.overlap != procedure.setting.plan.overlap:
                raise InputError("the policy was fitted on masses with another `overlap`")
            masses = masses.on(Frame.of(classes, masses.frame.overlap))
        require_ready(procedure, "give them with `--calibration FILE`, or by `demur.Policy(...).fit(masses, labels)`")
        return procedure.run(Fixed(masses)).decisions


_compiled = lru_cache(maxsize=128)(Policy)


def decide(sentence: str, masses: Masses) -> Decisions:
    """Applies one sentence of policy to every row.

    >>> m = Masses([[0.6, 0.1, 0.3], [0.1, 0.1, 0.8]], focal=["A", "B", "Θ"], classes=["A", "B", "C"])
    >>> decide("argmax betP over 2^Θ with r=0.7", m).decision
    array(['A', 'A|B|C'], dtype=object)
    """
    policy = _compiled(sentence) if isinstance(sentence, str) else Policy(sentence)
    # A table of costs may have changed since the last call.
    return (Policy(sentence) if policy.reads_files else policy).decide(masses)
