"""Measures of an element, gauges of a row, and the distance between two rows."""

from math import log2, sqrt

from tests.reference.rules import normalised


def bel(mass, x):
    return sum(value for y, value in mass.items() if y and y <= x)


def pl(mass, x):
    return sum(value for y, value in mass.items() if y & x)


def betp(mass, x):
    return sum(value * len(x & y) / len(y) for y, value in normalised(mass).items())


def dsmp(mass, x, epsilon=0.001):
    mass = normalised(mass)

    def weight(element):
        return sum(mass.get(frozenset([region]), 0) + epsilon for region in element)

    return sum(value * weight(x & y) / weight(y) for y, value in mass.items())


MEASURES = {"bel": bel, "pl": pl, "betP": betp, "dsmp": dsmp}


def probabilities(venn, mass):
    """betP of the classes, scaled to sum to 1 where they overlap."""
    each = [betp(mass, single) for single in venn.singles]
    return [p / sum(each) for p in each]


def gauge(name, venn, mass):
    if name == "ignorance":
        return mass.get(venn.theta, 0)
    if name == "entropy":
        return -sum(p * log2(p) for p in probabilities(venn, mass) if p)
    best, second, *_ = sorted((MEASURES.get(name, betp)(mass, single) for single in venn.singles), reverse=True)
    return best - second if name == "margin" else best


def jousselme(first, second):
    gap = {x: first.get(x, 0) - second.get(x, 0) for x in first.keys() | second.keys()}
    square = sum(gap[x] * gap[y] * (len(x & y) / len(x | y) if x | y else 1) for x in gap for y in gap)
    return sqrt(max(square, 0) / 2)
