"""The splits of a verification study, in which a test impostor is a stranger to every earlier stage."""

from collections.abc import Iterator, Mapping

import numpy as np

from demur.arrays import Bools, Ints
from demur.data.dataset import Dataset, Sample
from demur.data.splits import deal, draw, generator
from demur.data.trials import GENUINE, IMPOSTOR, TrialSet
from demur.notes import tell
from demur.registry import implementation
from demur.study import lausanne as _lausanne  # noqa: F401
from demur.study.protocols import Fold, training_rows, usable
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import listing
from demur_dsl.operators.study import Folds, Holdout, Protocol
from demur_dsl.operators.verification import Lausanne


def folds_of(spec: Protocol, datasets: Mapping[str, Dataset], classes: tuple[str, ...]) -> list[Fold]:
    """The splits of any study. Trials that name their people are split by people."""
    trials = datasets.get("all")
    if isinstance(trials, TrialSet) and trials.groups is not None and isinstance(spec, Folds | Holdout):
        return list(_by_people(spec, trials))
    _tell_of_acquaintances(datasets)
    folds: list[Fold] = implementation(spec)(spec, datasets, classes)
    return folds


def fitting_rows(spec: Protocol, datasets: Mapping[str, Dataset]) -> tuple[Sample, Sample | None]:
    """What a model is trained on. By the Lausanne protocol that is the enrolment and dev trials of the first draw."""
    if not isinstance(spec, Lausanne):
        return training_rows(datasets)
    fold = folds_of(spec.replace(repeats=1), datasets, ())[0]
    return fold.train, fold.dev


def _by_people(spec: Folds | Holdout, trials: TrialSet) -> Iterator[Fold]:
    sample = usable(trials)
    claimed, true, truth = trials.claimed[sample.rows], trials.true[sample.rows], sample.truth
    parts = (true[truth == GENUINE], true[truth == IMPOSTOR])
    roles = np.sum([(np.bincount(part, minlength=trials.people) > 0) << bit for bit, part in enumerate(parts)], axis=0)
    for repeat in range(spec.repeats):
        for number, tested in enumerate(_tested_people(spec, roles, generator(spec.seed, "people", repeat))):
            dev, test = (sample.take(np.flatnonzero(side[claimed] & side[true])) for side in (~tested, tested))
            if min(np.bincount(side.truth, minlength=2).min() for side in (dev, test)) == 0:
                message = f"split like this, {trials.people:,} people leave a side with no genuine or no impostor trial"
                raise PolicyError(spec.say(Code.DATA, message, "write `study folds 2`, or add people"))
            yield Fold(dev, test, None, repeat, number)
    if (claimed != true).any():
        tell("people are split between dev and test, and a trial between the two sides is left out of that split")


def _tested_people(spec: Folds | Holdout, roles: Ints, random: np.random.Generator) -> list[Bools]:
    """Clients, impostors and those who are both are each shared out evenly."""
    if isinstance(spec, Folds):
        dealt = deal(roles, None, spec.count, random)
        return [dealt == number for number in range(spec.count)]
    if spec.train or spec.test or isinstance(spec.size, int):
        raise PolicyError(spec.say(Code.DATA, "trials are split by a share of their people", "write `holdout 50%`"))
    return [np.isin(np.arange(len(roles)), draw(roles, None, spec.size or 0.5, None, random)[1])]


def _tell_of_acquaintances(datasets: Mapping[str, Dataset]) -> None:
    """Given files may share their clients, and should not share their impostors."""
    impostors = {}
    for name, trials in datasets.items():
        if isinstance(trials, TrialSet) and trials.group and trials.truth is not None:
            impostors[name] = set(trials.table.text(trials.group).filter(trials.truth == IMPOSTOR).unique())
    tested = impostors.pop("test", set())
    if met := sorted(tested & set().union(*impostors.values())):
        tell(f"the test impostors {listing(met, 'and', 3)} are impostors in dev too, so the test FAR may be too low")
