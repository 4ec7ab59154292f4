"""Trains policies on one set of rows. Models and held-out evidence are shared among the policies."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from demur.data.dataset import Sample
from demur.data.splits import deal, draw, generator
from demur.notes import tell
from demur.policy.flow import Procedure
from demur.setting import Setting
from demur.training.lessons import teach
from demur.training.models import Models
from demur.training.readings import OnDemand, OutOfFold
from demur.training.tuning import Tuning, tune
from demur_dsl.errors import InputError
from demur_dsl.operators.base import walk
from demur_dsl.plan import Policy

_CALIBRATION = 0.25
_CALIBRATION_OF_GIVEN = 0.75
"""Where no model is trained on the other rows, they only set rates and pilot the test of a risk."""


@dataclass(frozen=True)
class Trained:
    policy: Policy
    procedure: Procedure
    models: Models
    tuning: Tuning | None = None


class Trainer:
    def __init__(self, setting: Setting, training: Sample, dev: Sample | None = None) -> None:
        """Thresholds are set on `dev` if there is one. Rows of unknown classes are dropped here, once and for all."""
        self.setting, self._training, self._dev = setting, _known(training), None if dev is None else _known(dev)
        if self._dev is not None and not len(self._dev):
            tell("the `dev` data holds no row of a known class, so thresholds are set on held-out training rows")
            self._dev = None
        self._models = Models(setting, self._training)
        self._stage = cache(self._split)

    def train(self, policy: Policy, blank: Procedure | None = None) -> Trained:
        """`blank` is the policy's untrained procedure, if the caller has one."""
        procedure = blank or Procedure.of(policy.steps, self.setting)
        steps = list(walk(policy.steps))
        guaranteed = [step for step in steps if step.guarantees]
        if not guaranteed and not any(step.learns for step in steps):
            return Trained(policy, procedure, self._models)
        refits = self._dev is None and any(map(self.setting.plan.views_read, policy.readings))
        usual = _CALIBRATION if refits else _CALIBRATION_OF_GIVEN if any(step.learns for step in steps) else 1.0
        share = max((getattr(step, "calibration", None) or usual for step in guaranteed), default=0.0)
        models, held_out, calibration = self._stage(share, refits)
        tuning = None
        if any(step.automatic for step in steps):
            if not len(held_out):
                raise InputError(f"`{policy.name}` has `auto` values and no rows to tune them on; add training rows")
            procedure, tuning = tune(policy, procedure, held_out)
        parts = self._parts(calibration, len(guaranteed)) if len(guaranteed) > 1 else [calibration]
        return Trained(policy, teach(procedure, held_out, parts), models, tuning)

    def _parts(self, calibration: OnDemand, count: int) -> list[OnDemand]:
        """A split of its own for each guarantee, with no group in two of them."""
        sample = calibration.sample
        dealt = deal(np.zeros(len(sample), np.int16), sample.groups, count, generator(self.setting.seed, "guarantees"))
        return [OnDemand(calibration.models, sample.take(np.flatnonzero(dealt == part))) for part in range(count)]

    def _split(self, share: float, refits: bool) -> tuple[Models, OnDemand, OnDemand]:
        """The models, held-out evidence, and that on a calibration split which nothing else has seen."""
        pool, random = self._dev or self._training, generator(self.setting.seed, "calibration")
        if pool.groups is not None and 0 < share < 1:
            chosen = draw(pool.truth, pool.groups, share, None, random)[1]
        else:
            # Not by class: the guarantees ask for rows that are exchangeable with new ones.
            chosen = random.permutation(len(pool))[: round(share * len(pool))] if share else np.empty(0, np.intp)
        rest = pool.take(np.delete(np.arange(len(pool)), chosen))
        models = Models(self.setting, rest) if refits and share else self._models
        return models, (OutOfFold if refits else OnDemand)(models, rest), OnDemand(models, pool.take(chosen))


def _known(sample: Sample) -> Sample:
    """Most datasets have no other rows, and then none need be copied."""
    labels = sample.dataset.truth
    return sample if labels is not None and labels.min(initial=0) >= 0 else sample.known
