"""One sentence of policy, applied to masses."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from demur.belief.masses import Masses
from demur.policy.decisions import Decisions
from demur.policy.flow import Procedure
from demur.setting import Setting
from demur.training.readings import Fixed
from demur_dsl.binding.binder import GIVEN
from demur_dsl.checker import check
from demur_dsl.compiler import compile_source, settle, warn
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import InputError
from demur_dsl.frame import Frame, Overlap
from demur_dsl.operators.base import walk
from demur_dsl.scope import Traits
from demur_dsl.source import Source


class Policy:
    """A sentence, compiled once and bound to the classes of whatever masses it is given.

    >>> seen = Masses([[p / 10, 1 - p / 10] for p in range(1, 10)], focal=["A", "B"])
    >>> policy = Policy("conformal with coverage=50%").fit(seen, ["A"] * 9)
    >>> policy.decide(Masses([[0.7, 0.3]], focal=["A", "B"])).decision
    array(['A'], dtype=object)

    `fit` is needed only by steps that learn: `rate=`, `risk=`, `conformal` and `auto`.
    """

    def __init__(self, sentence: str, seed: int = 0) -> None:
        if not isinstance(sentence, str):
            raise InputError(f'the policy comes first, as text such as "argmax betP", not {type(sentence).__name__}')
        if not isinstance(seed, int) or not 0 <= seed < 2**32:
            raise InputError(f"`seed` is a whole number from 0 up, not {seed!r}")
        plan = compile_source(Source.of(sentence, "<sentence>"), sentence=True, overlap_known=False).plan
        self.sentence, self.plan = sentence, plan.model_copy(update={"study": plan.study.replace(seed=seed)})
        policy, *others = plan.policies
        if others:
            raise PolicyError(policy.say(Code.MISPLACED, "`each` makes several policies", "compare them in a study"))
        for step in (step for step in policy.readings if step.reads == "features"):
            hint = "declare `data` and the policy in a file, or use `PolicyClassifier`"
            raise PolicyError(step.say(Code.MISSING, "`novelty` needs features, and masses have none", hint, at="by"))
        if policy.oracle:
            raise PolicyError(policy.say(Code.MISPLACED, "an oracle needs the truth of each row", "run it in a study"))
        self.reads_files = any(getattr(step, "costs", None) for step in walk(policy.steps))
        self._bound: dict[tuple[Frame, Overlap], Procedure] = {}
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
        from demur.data.loading import truth_of
        from demur.data.tables import as_table
        from demur.training.trainer import Trainer

        blank = self._bind(masses)
        table = as_table(labels if hasattr(labels, "columns") else {"label": labels})
        if len(table.columns) > 1:
            raise InputError(f"the labels are one column, and these are {len(table.columns)}")
        if len(truth := truth_of(table, table.columns[0], masses.classes)) != len(masses):
            raise InputError(f"there are {len(truth):,} labels for {len(masses):,} rows")
        trainer = Trainer(blank.setting, Dataset(masses, truth).everything())
        self._fitted = trainer.train(self.plan.policies[0], blank).procedure
        return self

    def decide(self, masses: Masses) -> Decisions:
        procedure = self._bind(masses)
        if self._fitted:
            procedure, classes = self._fitted, self._fitted.setting.classes
            if set(masses.classes) != set(classes):
                raise InputError(
                    f"the policy was fitted on the classes {classes}, and these masses have {masses.classes}"
                )
            if masses.overlap != procedure.setting.plan.overlap:
                raise InputError("the policy was fitted on masses with another `overlap`")
            masses = masses.on(Frame.of(classes, masses.frame.overlap))
        elif judge := next((each for each in procedure.judges.values() if not each.ready or each.spec.learns), None):
            hint = "give them with `--calibration FILE`, or in Python with `demur.Policy(...).fit(masses, labels)`"
            raise PolicyError(
                judge.spec.say(Code.MISSING, "this step is set on labelled rows, and there are none", hint)
            )
        return procedure.run(Fixed(masses)).decisions

    def _bind(self, masses: Masses) -> Procedure:
        if not isinstance(masses, Masses):
            raise InputError(f"a policy decides on `demur.Masses`, not on {type(masses).__name__}")
        if (key := (masses.frame, masses.overlap)) not in self._bound:
            plan = self.plan.model_copy(update={"overlap": masses.overlap})
            warn(settle(check(plan, masses.classes, {GIVEN: Traits(intersections=not masses.frame.exclusive)})))
            self._bound[key] = Procedure.of(plan.policies[0].steps, Setting(plan, masses.classes, Path()))
        return self._bound[key]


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
