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
        order = shuffled_by_class(truth, random)
        folds = np.empty(len(truth), np.int16)
        folds[order] = np.resize(np.arange(count, dtype=np.int16), len(truth))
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
    members, classes, sizes = (
        (None, truth, np.ones(len(truth), int)) if groups is None else describe_groups(truth, groups)
    )
    order = shuffled_by_class(classes, random)
    classes, sizes = classes[order], sizes[order]
    totals = np.bincount(classes, sizes)
    before = sizes.cumsum() - sizes - (totals.cumsum() - totals)[classes]
    last = before + sizes == totals[classes]
    quota = (
        totals * test
        if isinstance(test, float)
        else totals - (train or 0)
        if test is None
        else np.full(len(totals), test)
    )
    tested = ((before + sizes / 2 <= quota[classes]) | (before == 0)) & ~last
    trained = ~tested & (before - np.bincount(classes, sizes * tested)[classes] < (train or np.inf))
    sides = np.empty((2, len(order)), bool)
    sides[:, order] = trained, tested
    fit, held = (np.flatnonzero(side if members is None else side[members]) for side in sides)
    return fit, held
