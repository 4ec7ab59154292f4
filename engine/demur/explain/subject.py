"""A plan with its classes. Its data is read, and its policies are trained, only if a question needs that."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from demur.belief.masses import Masses
from demur.explain.literal import feature_judges, refuse_scores
from demur.policy.flow import Procedure
from demur.setting import Setting
from demur_dsl.checker import check
from demur_dsl.compiler import settle
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError
from demur_dsl.errors import InputError, suggest
from demur_dsl.frame import Terms, write
from demur_dsl.plan import Plan, Policy

if TYPE_CHECKING:
    from demur.data.assembly import Loaded
    from demur.data.dataset import Sample
    from demur.training.trainer import Trainer


class Subject:
    def __init__(self, plan: Plan, folder: Path, classes: Sequence[str] = ()) -> None:
        """`classes` stand in for those that the plan declares, or that its data holds."""
        self.plan, self.folder, self._classes = plan, folder, tuple(classes) or plan.class_names
        self._procedures: dict[str, Procedure] = {}
        self.warnings: tuple[Diagnostic, ...] = ()
        """Of the checks that need the classes, once the `setting` has been asked for."""

    @property
    def has_classes(self) -> bool:
        """They are known without the data."""
        return bool(self._classes)

    @cached_property
    def loaded(self) -> "Loaded":
        from demur.data.loading import load

        return load(self.plan, self.folder)

    @cached_property
    def setting(self) -> Setting:
        classes = self._classes or self.loaded.classes
        if len(set(classes)) < max(len(classes), 2) or not all(classes):
            raise InputError(f"a policy needs two or more different classes, and these are {list(classes)}")
        self.warnings = settle(check(self.plan, classes))
        return Setting(self.plan, classes, self.folder)

    def policies(self, names: Iterable[str] = ()) -> list[Policy]:
        """By name, or a sweep's members by its name; with no name, all."""
        chosen, everything = [], self.plan.policies
        for name in names:
            found = [each for each in everything if name.replace(" ", "") == each.name.replace(" ", "")]
            if not (found := found or [each for each in everything if each.family == name]):
                raise InputError(f"no policy is called `{name}`; {suggest(name, (each.name for each in everything))}")
            chosen += found
        return chosen or list(everything)

    def literal(self, pairs: Sequence[tuple[Terms, float]]) -> Masses:
        focal = [write(terms) for terms, _ in pairs]
        return Masses([[mass for _, mass in pairs]], focal, self.setting.classes, self.plan.overlap)

    def adopt(self, masses: Masses) -> Masses:
        """Masses from a file, on this subject's classes."""
        return Masses(masses.values, masses.focal, self.setting.classes, self.plan.overlap).with_status(masses.status)

    def procedure(self, policy: Policy) -> Procedure:
        """Ready for literal masses: trained on all the file's training rows, if a step that reads masses must learn."""
        if policy.name not in self._procedures:
            self._procedures[policy.name] = self._prepare(policy)
        return self._procedures[policy.name]

    def trainer(self, keep: "Callable[[Sample], Sample]" = lambda sample: sample) -> "Trainer":
        """`keep` gives the rows of a sample that may be learned from."""
        from demur.study.trial_splits import fitting_rows
        from demur.training.setup import settle_on
        from demur.training.trainer import Trainer

        if self.loaded.classes != self.setting.classes:
            raise InputError(f"the data's classes are {', '.join(self.loaded.classes)}; leave out `--classes`")
        training, dev = fitting_rows(self.plan.study, self.loaded.datasets)
        setting, _ = settle_on(self.plan, self.loaded.classes, training.dataset, self.folder)
        return Trainer(setting, keep(training), None if dev is None else keep(dev))

    @cached_property
    def _trainer(self) -> "Trainer":
        return self.trainer()

    def _prepare(self, policy: Policy) -> Procedure:
        if policy.oracle:
            message = f"`{policy.name}` is an oracle, which needs a row's true class, and masses have none"
            raise PolicyError(policy.say(Code.MISPLACED, message, "trace a row of the data with `explain --row`"))
        blank = Procedure.of(policy.steps, self.setting)
        refuse_scores(blank)
        lifted = feature_judges(blank)
        pupils = [each for each in blank.judges.values() if each not in lifted and (each.spec.learns or not each.ready)]
        if not pupils:
            return blank
        if not self.plan.data:
            message = "this step is set on labelled rows, and there is no data to train it on"
            raise PolicyError(pupils[0].spec.say(Code.MISSING, message, "add a `data` statement, or fix its values"))
        return self._trainer.train(policy).procedure
