"""Thresholds by trying every one, in exact fractions."""

from fractions import Fraction
from math import inf, isfinite


def operating_points(genuine, impostor):
    """FAR and FRR for each lowest score to accept, from the strictest down."""
    genuine, impostor = ([score for score in side if isfinite(score)] for side in (genuine, impostor))
    return [
        (
            Fraction(sum(bool(score >= cut) for score in impostor), len(impostor)),
            Fraction(sum(bool(score < cut) for score in genuine), len(genuine)),
        )
        for cut in sorted({*genuine, *impostor, inf}, reverse=True)
    ]


def at_eer(points):
    return min(points, key=lambda point: (abs(point[0] - point[1]), sum(point)))


def at_far(points, rate):
    return [point for point in points if point[0] <= rate][-1]


def at_frr(points, rate):
    return next(point for point in points if point[1] <= rate)


def at_cost(points, weight):
    return min(points, key=lambda point: weight * point[0] + (1 - weight) * point[1])
