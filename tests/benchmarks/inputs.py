"""Seeded masses, in Demur's form and in the peers'."""

from itertools import combinations

import numpy as np

import demur

CLASSES = list("ABCDEFGHIJKL")


def names(count, masks):
    return ["|".join(CLASSES[place] for place in range(count) if mask >> place & 1) or "∅" for mask in masks]


def masses(count, masks, values):
    return demur.Masses(values, names(count, masks), CLASSES[:count])


def tensor(count, masks, values):
    """torchbelief's form: a column for every subset."""
    import torch

    table = np.zeros((len(values), 1 << count))
    table[:, list(masks)] = values
    return torch.from_numpy(table)


def as_table(fused, rows):
    """Demur's masses in that form."""
    count = len(fused.classes)
    part, table = fused[:rows], np.zeros((rows, 1 << count))
    table[:, [sum(1 << CLASSES.index(name) for name in text.split("|") if name != "∅") for text in part.focal]] = (
        part.values
    )
    return table


def pairwise(count, rows, random):
    """One source for each pair of classes, as the masks of its focal sets and their masses."""
    for first, second in combinations(range(count), 2):
        share, sure = random.random(rows), random.uniform(0.5, 0.95, rows)
        yield (1 << first, 1 << second, (1 << count) - 1), np.column_stack([sure * share, sure * (1 - share), 1 - sure])


def dense(count, sources, rows, random):
    return [(range(1, 1 << count), random.dirichlet(np.ones((1 << count) - 1), rows)) for _ in range(sources)]


def in_batches(work, tensors, width):
    """torchbelief is quickest on batches that stay in the cache."""
    import torch

    size = max((1 << 17) // width, 8)
    with torch.inference_mode():
        return torch.cat([work(parts) for parts in zip(*(each.split(size) for each in tensors), strict=True)]).numpy()
