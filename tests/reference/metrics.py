"""The metrics of a study, row by row from its decisions, and the curves by enumeration."""

from collections import Counter
from itertools import permutations
from math import log2
from statistics import fmean


def mean(values):
    values = list(values)
    return fmean(values) if values else None


def terms(row):
    """An answer as a set of intersections."""
    return [set(term.strip("()").split("&")) for term in row["decision"].split("|")] if row["decision"] else []


def size(row):
    return len(set().union(*terms(row)))


def contains(row):
    return {row["truth"]} in terms(row)


def utility(row, linear):
    return linear / size(row) - (linear - 1) / size(row) ** 2 if contains(row) else 0


BY_ROW = {
    "accuracy": lambda row: row["decision"] == row["truth"],
    "error": lambda row: row["outcome"] == "decided" and not contains(row),
    "rejected": lambda row: row["outcome"] == "rejected",
    "deferred": lambda row: row["outcome"] == "deferred",
    "invalid": lambda row: row["outcome"] == "invalid",
    "decided": lambda row: row["outcome"] == "decided",
    "imprecise": lambda row: size(row) > 1,
    "coverage": contains,
    "u65": lambda row: utility(row, 1.6),
    "u80": lambda row: utility(row, 2.2),
}


def given(row):
    return row["decision"] or row["outcome"]


def entropy(values):
    counts = Counter(values)
    return -sum(count / counts.total() * log2(count / counts.total()) for count in counts.values())


def class_accuracy(rows, classes):
    return {name: mean(row["decision"] == name for row in rows if row["truth"] == name) for name in classes}


def metrics(rows, classes):
    known = [row for row in rows if row["truth"] in classes]
    answered = [row for row in known if row["outcome"] == "decided"]
    truths, answers = [row["truth"] for row in known], [given(row) for row in known]
    right = mean(share for share in class_accuracy(rows, classes).values() if share is not None)
    return {name: mean(map(value, known)) for name, value in BY_ROW.items()} | {
        "risk": mean(not contains(row) for row in answered),
        "set_size": mean(map(size, answered)),
        "unknown_rejected": mean(row["outcome"] == "rejected" for row in rows if row["truth"] not in classes),
        "mean_class_accuracy": right,
        "delta_h": 1 + sum(p * log2(p) for p in (right, 1 - right) if p) if len(classes) == 2 else None,
        "mutual_information": entropy(truths) + entropy(answers) - entropy(zip(truths, answers, strict=True)),
    }


def answer_counts(rows, classes):
    return Counter((row["truth"] if row["truth"] in classes else "unknown", given(row)) for row in rows)


def aurc(doubt, wrong):
    """The mean over every order that the doubts allow."""
    orders = [order for order in permutations(range(len(doubt))) if [doubt[row] for row in order] == sorted(doubt)]
    return mean(mean(wrong[row] for row in order[:kept]) for order in orders for kept in range(1, len(doubt) + 1))


def auroc(low, high):
    return mean((one < other) + (one == other) / 2 for one in low for other in high)


def oscr(known, right, unknown):
    """By trapezoids between the points of the curve."""
    points = [(0, 0)] + [
        (mean(each <= cut for each in unknown), mean(ok and each <= cut for each, ok in zip(known, right, strict=True)))
        for cut in sorted({*known, *unknown})
    ]
    return sum((points[i][0] - points[i - 1][0]) * (points[i][1] + points[i - 1][1]) / 2 for i in range(1, len(points)))


def holm(p):
    return [min(1, max(other * sum(each >= other for each in p) for other in p if other <= own)) for own in p]
