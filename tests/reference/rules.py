"""Combination and discounting, by visiting every tuple of focal elements. `None` stands for no result."""

from itertools import product
from math import prod

from tests.reference.venn import EMPTY, gathered


def tuples(sources):
    for chosen in product(*(source.items() for source in sources)):
        elements, values = zip(*chosen, strict=True)
        yield elements, values


def meet(elements):
    return frozenset.intersection(*elements)


def join(elements):
    return frozenset.union(*elements)


def normalised(mass):
    surviving = {element: value for element, value in mass.items() if element}
    total = sum(surviving.values())
    return {element: value / total for element, value in surviving.items()} if total else None


def conjunctive(venn, sources):
    return gathered((meet(elements), prod(values)) for elements, values in tuples(sources))


def conflict(venn, sources):
    return conjunctive(venn, sources).get(EMPTY, 0)


def dempster(venn, sources):
    """The rule is associative, so long lists of sources are folded."""
    fused = {venn.theta: 1}
    for source in sources:
        fused = conjunctive(venn, [fused, source])
    return normalised(fused)


def disjunctive(venn, sources):
    return gathered((join(elements), prod(values)) for elements, values in tuples(sources))


def yager(venn, sources):
    return gathered((meet(elements) or venn.theta, prod(values)) for elements, values in tuples(sources))


def dubois_prade(venn, sources):
    return gathered((meet(elements) or join(elements), prod(values)) for elements, values in tuples(sources))


def dsmh(venn, sources):
    """Dubois and Prade's rule, except that what they lose goes to Θ."""
    return gathered((element or venn.theta, value) for element, value in dubois_prade(venn, sources).items())


def redistributed(sources, claim):
    """Each conflicting product goes back to its elements, by the `claim` of the masses that name each."""
    if None in (sources := [normalised(source) for source in sources]):
        return None
    shares = []
    for elements, values in tuples(sources):
        if common := meet(elements):
            shares.append((common, prod(values)))
            continue
        claims = {x: claim(v for y, v in zip(elements, values, strict=True) if y == x) for x in elements}
        shares += [(x, prod(values) * (weight / sum(claims.values()))) for x, weight in claims.items()]
    return gathered(shares)


def pcr5(venn, sources):
    return redistributed(sources, prod)


def pcr6(venn, sources):
    return redistributed(sources, sum)


def mean(venn, sources):
    return gathered((element, value / len(sources)) for source in sources for element, value in source.items())


def murphy(venn, sources):
    return dempster(venn, [mean(venn, sources)] * len(sources))


def weights(venn, mass):
    """The w of the canonical decomposition, from q(X) = Π 1/w(Y) over the Y that contain X."""
    found = {}
    for x in reversed([EMPTY, *venn.elements()]):
        commonality = sum(value for y, value in mass.items() if x <= y)
        found[x] = 1 / (commonality * prod(w for y, w in found.items() if x < y))
    del found[venn.theta]
    return found


def cautious(venn, sources):
    if not all(source.get(venn.theta) for source in sources):
        return None
    each = [weights(venn, source) for source in sources]
    least = {x: min(w[x] for w in each) for x in each[0] if x != EMPTY}
    return dempster(venn, [{x: 1 - w, venn.theta: w} for x, w in least.items()])


RULES = {
    rule.__name__: rule
    for rule in (dempster, conjunctive, disjunctive, yager, dubois_prade, pcr5, pcr6, dsmh, cautious, murphy, mean)
} | {"dsmc": conjunctive}


def discounted(venn, mass, reliability):
    return gathered([*((x, value * reliability) for x, value in mass.items()), (venn.theta, 1 - reliability)])


def discounted_by_class(venn, mass, reliabilities):
    """Each class joins every focal element with the chance that the source is unreliable about it."""
    doubts = [{EMPTY: r, single: 1 - r} for single, r in zip(venn.singles, reliabilities, strict=True)]
    return disjunctive(venn, [mass, *doubts])
