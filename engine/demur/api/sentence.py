"""A sentence of policy, compiled once and bound to the classes of whatever masses it meets."""

from typing import Any

from demur.arrays import Ints
from demur.belief.masses import Masses
from demur.policy.flow import Procedure
from demur.setting import Setting
from demur_dsl.binding.binder import GIVEN
from demur_dsl.checker import check
from demur_dsl.compiler import compile_source, settle, warn
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import InputError
from demur_dsl.frame import Frame, Overlap
from demur_dsl.scope import Traits
from demur_dsl.source import Source


class Sentence:
    def __init__(self, text: str, seed: int = 0) -> None:
        if not isinstance(text, str):
            raise InputError(f'the policy comes first, as text such as "argmax betP", not {type(text).__name__}')
        if not isinstance(seed, int) or not 0 <= seed < 2**32:
            raise InputError(f"`seed` is a whole number from 0 up, not {seed!r}")
        plan = compile_source(Source.of(text, "<sentence>"), sentence=True, overlap_known=False).plan
        self.plan = plan.model_copy(update={"study": plan.study.replace(seed=seed)})
        for step in (step for policy in plan.policies for step in policy.readings if step.reads == "features"):
            hint = "declare `data` and the policy in a file, or use `PolicyClassifier`"
            raise PolicyError(step.say(Code.MISSING, "`novelty` needs features, and masses have none", hint, at="by"))
        for policy in (policy for policy in plan.policies if policy.oracle):
            raise PolicyError(policy.say(Code.MISPLACED, "an oracle needs the truth of each row", "run it in a study"))
        self._bound: dict[tuple[Frame, Overlap], list[Procedure]] = {}

    def procedures(self, masses: Masses) -> list[Procedure]:
        """One for each policy that the sentence makes. They have learned nothing."""
        if not isinstance(masses, Masses):
            raise InputError(f"a policy decides on `demur.Masses`, not on {type(masses).__name__}")
        if (key := (masses.frame, masses.overlap)) not in self._bound:
            plan = self.plan.model_copy(update={"overlap": masses.overlap})
            warn(settle(check(plan, masses.classes, {GIVEN: Traits(intersections=not masses.frame.exclusive)})))
            setting = Setting(plan, masses.classes)
            self._bound[key] = [Procedure.of(policy.steps, setting) for policy in plan.policies]
        return self._bound[key]


def require_ready(procedure: Procedure, hint: str) -> None:
    for judge in (each for each in procedure.judges.values() if not each.ready):
        raise PolicyError(judge.spec.say(Code.MISSING, "this step must first be set on labelled rows", hint))


def truth_for(masses: Masses, labels: Any) -> Ints:
    from demur.data.assembly import truth_of
    from demur.data.tables import as_table

    table = as_table(labels if hasattr(labels, "columns") else {"label": labels})
    if len(table.columns) > 1:
        raise InputError(f"the labels are one column, and these are {len(table.columns)}")
    if len(table) != len(masses):
        raise InputError(f"there are {len(table):,} labels for {len(masses):,} rows")
    return truth_of(table, table.columns[0], masses.classes)
