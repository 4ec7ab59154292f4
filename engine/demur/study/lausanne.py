"""`study lausanne`: from the samples of people to an enrolment, dev trials and test trials."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur.data.dataset import Dataset, Sample
from demur.data.splits import generator
from demur.data.trials import Population, TrialSet
from demur.data.trials.datasets import CLAIMED
from demur.registry import implements
from demur.study.protocols import Fold
from demur.verification import lausanne
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.operators.verification import Lausanne


@implements(Lausanne)
def _lausanne(spec: Lausanne, datasets: Mapping[str, Dataset], classes: tuple[str, ...]) -> list[Fold]:
    samples = datasets["all"]
    assert isinstance(samples, Population)
    subjects, folds = samples.everything().truth, []
    uses = lausanne.client_uses(subjects, samples.sessions, samples.shots, spec.configuration)
    for repeat in range(spec.repeats):
        roles = _drawn(spec, len(samples.names), repeat) if samples.cast is None else samples.cast
        _require_samples(spec, samples, uses, roles)
        enrolled, *claims = lausanne.lay_out(subjects, uses, roles)
        dev, test = (_trials(samples, Sample(samples, enrolled), each).everything() for each in claims)
        folds.append(Fold(dev, test, dev, repeat))
    return folds


def _drawn(spec: Lausanne, people: int, repeat: int) -> Ints:
    usual = lausanne.usual_impostors(people)
    dev, test = spec.dev_impostors or usual[0], spec.test_impostors or usual[1]
    if dev + test >= people:
        message = f"{dev} dev and {test} test impostors leave no client among {people} people"
        raise PolicyError(spec.say(Code.DATA, message, "take fewer impostors, or add people"))
    return lausanne.draw_roles(people, dev, test, generator(spec.seed, "roles", repeat))


def _require_samples(spec: Lausanne, samples: Population, uses: Ints, roles: Ints) -> None:
    counts = np.bincount(samples.everything().truth * 3 + uses, minlength=3 * len(roles)).reshape(-1, 3)
    if (lacking := np.argwhere((counts == 0) & (roles == lausanne.CLIENT)[:, None])).size:
        client, use = lacking[0]
        message = f"client `{samples.names[client]}` has no sample left for {('enrolment', 'dev', 'test')[use]}"
        needs = {"I": "two sessions, the first of two shots", "II": "three sessions"}[spec.configuration]
        raise PolicyError(spec.say(Code.DATA, message, f"in configuration {spec.configuration} each needs {needs}"))


def _trials(samples: Population, enrolment: Sample, claims: lausanne.Claims) -> TrialSet:
    probes, table = Sample(samples, claims.probes), samples.table
    names, true = pl.Series(samples.names), probes.truth
    ids = [column for column in table.index_columns() if column not in samples.roles]
    shown = table.text(ids[0]).gather(claims.probes) if ids else claims.probes
    cells = pl.DataFrame({CLAIMED: names.gather(claims.claimed), "true": names.gather(true), "probe": shown})
    return TrialSet(
        type(table)(table.name, cells, file_digest=table.digest),
        (claims.claimed != true).astype(np.int16),
        true,
        claimed=claims.claimed,
        true=true,
        people=len(names),
        identities=tuple(cells.columns),
        probes=probes,
        enrolment=enrolment,
    )
