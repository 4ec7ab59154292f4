"""Split conformal prediction. A row is a dict of each class's probability."""

from fractions import Fraction
from math import ceil, inf

from tests.reference.choices import TIE


def lac(row, name):
    return 1 - row[name]


def aps(row, name):
    return sum(p for p in row.values() if p > row[name])


SCORES = {"lac": lac, "aps": aps}


def threshold(scores, coverage):
    rank = ceil((len(scores) + 1) * Fraction(str(coverage)))
    return sorted(scores)[rank - 1] if rank <= len(scores) else inf


def sets(seen, labels, rows, score, coverage, per_class=False):
    def limit(name):
        pairs = zip(seen, labels, strict=True)
        return threshold([score(row, label) for row, label in pairs if label == name or not per_class], coverage)

    limits = {name: limit(name) for name in seen[0]}
    return [[name for name in row if score(row, name) <= limits[name] + TIE] for row in rows]
