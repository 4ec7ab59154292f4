"""Seeded, stratified draws in which a group never straddles a split."""

from collections.abc import Iterator

import numpy as np

from demur.arrays import Ints


def generator(seed: int, *purpose: int | str) -> np.random.Generator:
    """A stream of its own for each purpose, so that one draw never shifts another."""
    parts = (int.from_bytes(part.encode()) if isinstance(part, str) else part for part in purpose)
    return np.random.default_rng([seed, *parts])


def deal(truth: Ints, groups: Ints | None, count: int, random: np.random.Generator) -> Ints:
    """A fold for each row. The rows of each class, or its groups from the largest down, are dealt out in turn."""
    if groups is None:
        folds, start = np.empty(len(truth), np.int16), 0
        order, turns = np.argsort(truth, kind="stable"), np.tile(np.arange(count), len(truth) // count + 1)
        for end in np.bincount(truth - truth.min(initial=0)).cumsum().tolist():
            random.shuffle(turns[start:end])
            start = end
        folds[order] = turns[: len(truth)]
        return folds
    members, classes, sizes = describe_groups(truth, groups)
    order = np.lexsort((random.random(len(sizes)), -np.log2(sizes).round(), classes))
    folds = np.empty(len(sizes), np.int16)
    folds[order] = np.arange(len(sizes)) % count
    return folds[members]


def shuffled_by_class(truth: Ints, random: np.random.Generator) -> Ints:
    order = random.permutation(len(truth))
    return order.take(np.argsort(truth.take(order), kind="stable"))


def describe_groups(truth: Ints, groups: Ints) -> tuple[Ints, Ints, Ints]:
    """Each row's group, counted from 0, and each group's commonest class and size."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    low, width = int(truth.min(initial=0)), int(np.ptp(np.r_[truth, 0])) + 1
    pairs, counts = np.unique(members * width + (truth - low), return_counts=True)
    commonest = pairs[np.lexsort((counts, pairs // width))][np.cumsum(np.bincount(pairs // width)) - 1]
    return members, commonest % width + low, sizes


def inner_folds(truth: Ints, groups: Ints | None, count: int, seed: int) -> Iterator[tuple[Ints, Ints]]:
    """Rows to fit on and rows held out, for whatever must be set on rows that a model has not seen."""
    folds = deal(truth, groups, count, generator(seed, "inner"))
    for fold in range(int(folds.max(initial=-1)) + 1):
        yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)


def draw(
    truth: Ints, groups: Ints | None, test: float | int | None, train: int | None, random: np.random.Generator
) -> tuple[Ints, Ints]:
    """Rows to train on and rows to test on. A float is a share of each class, an int its rows, None all the others.

    Groups are taken whole, so with them a number of rows is met as nearly as they allow.
    """
    members, strata, sizes = _strata(truth, groups)
    # How many classes' worth of rows each stratum holds: one, unless groups mix classes.
    worth = np.bincount(strata[members], 1 / np.bincount(truth)[truth]).round(6)
    order = shuffled_by_class(strata, random)
    strata, sizes = strata[order], sizes[order]
    totals = np.bincount(strata, sizes)
    before = sizes.cumsum() - sizes - (totals.cumsum() - totals)[strata]
    last = before + sizes == totals[strata]
    quota = totals - (train or 0) * worth if test is None else test * (totals if isinstance(test, float) else worth)
    tested = ((before + sizes / 2 <= quota[strata]) | (before == 0)) & ~last
    trained = ~tested
    if train:
        trained &= before - np.bincount(strata, sizes * tested)[strata] < train * worth[strata]
    sides = np.empty((2, len(order)), bool)
    sides[:, order] = trained, tested
    fit, held = (np.flatnonzero(side[members]) for side in sides)
    return fit, held


def _strata(truth: Ints, groups: Ints | None) -> tuple[Ints, Ints, Ints]:
    """Each row's unit, and each unit's stratum and size. Groups that no class dominates share a stratum."""
    if groups is None:
        return np.arange(len(truth)), truth, np.ones(len(truth), int)
    members, classes, sizes = describe_groups(truth, groups)
    dominated = 3 * np.bincount(members, truth == classes[members]) > 2 * sizes
    return members, np.where(dominated, classes, truth.max(initial=0) + 1), sizes
