"""The Lausanne protocol: who enrols with which samples, and who then claims to be whom."""

from typing import NamedTuple

import numpy as np

from demur.arrays import Bools, Ints, require_memory

ROLES = ("client", "impostor_dev", "impostor_test")
CLIENT, DEV_IMPOSTOR, TEST_IMPOSTOR = range(3)
ENROL, DEV, TEST = range(3)
_XM2VTS = (295, 25, 70)
"""Its people, and the impostors of its evaluation and test sets."""


class Claims(NamedTuple):
    """For each trial, the row of the sample that is shown, and the person whom it is said to be."""

    probes: Ints
    claimed: Ints


def usual_impostors(people: int) -> tuple[int, int]:
    """For dev and for test, in the proportions of XM2VTS."""
    everyone, dev, test = _XM2VTS
    return -(-people * dev // everyone), max(round(people * test / everyone), 1)


def draw_roles(people: int, dev: int, test: int, random: np.random.Generator) -> Ints:
    return random.permutation(np.repeat(np.arange(3), [people - dev - test, dev, test]))


def ranks_within(groups: Ints, values: Ints) -> tuple[Ints, Ints]:
    """Each value's place among the distinct values of its group, and how many those are."""
    width = int(values.max()) + 1
    pairs, places = np.unique(groups.astype(np.int64) * width + values, return_inverse=True)
    counts = np.bincount(pairs // width)
    return places - (counts.cumsum() - counts)[groups], counts[groups]


def client_uses(subjects: Ints, sessions: Ints, shots: Ints, configuration: str) -> Ints:
    """What each sample serves for if its subject is a client, whose last session is always the test.

    In configuration I the shots of the other sessions enrol and evaluate in turn. In II the last session but one
    evaluates, and the earlier ones enrol.
    """
    session, count = ranks_within(subjects, sessions)
    if configuration == "I":
        evaluates = ranks_within(subjects * (int(session.max()) + 1) + session, shots)[0] % 2 == 1
    else:
        evaluates = session == count - 2
    return np.where(session == count - 1, TEST, np.where(evaluates, DEV, ENROL))


def lay_out(subjects: Ints, uses: Ints, roles: Ints) -> tuple[Ints, Claims, Claims]:
    """The rows that enrol, and the trials of dev and of test. Every sample of an impostor claims every client."""
    role, clients = roles[subjects], np.flatnonzero(roles == CLIENT)

    def trials(honest: Bools, false: Bools) -> Claims:
        own, others = np.flatnonzero(honest), np.flatnonzero(false)
        count = len(others) * len(clients)
        require_memory(16 * count, f"{count:,} impostor trials", "take fewer impostors")
        return Claims(np.r_[own, others.repeat(len(clients))], np.r_[subjects[own], np.tile(clients, len(others))])

    enrols, evaluates, tests = ((role == CLIENT) & (uses == use) for use in (ENROL, DEV, TEST))
    return np.flatnonzero(enrols), trials(evaluates, role == DEV_IMPOSTOR), trials(tests, role == TEST_IMPOSTOR)
