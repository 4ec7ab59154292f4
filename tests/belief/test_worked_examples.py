"""Published figures, which hold for the engine and for the reference alike."""

import json

import numpy as np
import pytest

import demur
from demur.belief.candidates import candidates
from demur.belief.dominance import undominated
from demur.belief.losses import expected_losses
from demur.belief.rules import fuse
from demur.belief.rules.cautious import lattice
from demur_dsl.elements import parse_element
from demur_dsl.frame import EXCLUSIVE, Frame, Overlap
from tests.reference import acts, measures, rules
from tests.reference.venn import Venn


class Example:
    """Each operation gives the engine's result and the reference's, in the form of `expected`."""

    def __init__(self, case):
        self.op, self.params, self.expected = case["op"], case["params"], case["expected"]
        classes = [name for name in case["classes"] if name not in case["empty"]]
        apart = [text.split("&") for text in case["empty"]]
        self.venn = Venn(case["classes"], 1 if case["model"] == "shafer" else None, apart)
        shared = tuple(tuple(sorted(region)) for region in self.venn.regions if len(region) > 1)
        overlap = Overlap(only=shared) if shared else EXCLUSIVE
        self.frame = Frame.of(tuple(classes), overlap)
        self.sources = [demur.Masses([[*m.values()]], [*m], case["classes"], overlap) for m in case["sources"]]
        self.rows = [self.venn.mass(m) for m in case["sources"]]

    def results(self):
        aliases = dict.fromkeys(rules.RULES, "fusion") | dict.fromkeys(["gpt", "dsmp"], "probability")
        aliases |= dict.fromkeys(["maximin", "maximax"], "attitude")
        aliases |= dict.fromkeys(["maximality", "interval_dominance", "e_admissible"], "dominance")
        return getattr(self, aliases.get(self.op, self.op))()

    def each(self, *functions):
        return [{text: function(text) for text in self.expected} for function in functions]

    def masses(self, masses, row):
        return self.each(lambda text: masses.mass(text)[0], lambda text: row.get(self.venn.read(text), 0))

    def element(self, text):
        return self.frame.element(parse_element(text))

    def fusion(self):
        return self.masses(fuse(self.sources, self.op, self.frame), rules.RULES[self.op](self.venn, self.rows))

    def discount_then_pcr5(self):
        shares = self.params["reliability"]
        rows = [rules.discounted(self.venn, row, share) for row, share in zip(self.rows, shares, strict=True)]
        fused = demur.combine(list(map(demur.discount, self.sources, shares)), "pcr5")
        return self.masses(fused, rules.pcr5(self.venn, rows))

    def contextual_discount(self):
        shares = self.params["reliability"]
        row = rules.discounted_by_class(self.venn, self.rows[0], shares)
        return self.masses(demur.discount(self.sources[0], shares), row)

    def hyper_size(self):
        return len(candidates(self.frame, 1, self.frame.size)) + 1, len(self.venn.elements()) + 1

    def cardinality(self):
        return self.each(lambda text: self.element(text).bit_count(), lambda text: len(self.venn.read(text)))

    def conjunctive_weights(self):
        space = lattice(self.frame, frozenset(range(1, self.frame.theta)))
        found = dict(zip(space.elements, np.exp(space.log_weights(self.sources[0])[:, 0]), strict=True))
        # Θ's entry is −log q(Θ) = −Σ log w, with ∅ in the sum: it gives the weight of ∅.
        found[0] = 1 / np.prod(list(found.values()))
        weights = rules.weights(self.venn, self.rows[0])
        return self.each(lambda text: found[self.element(text)], lambda text: weights[self.venn.read(text)])

    def probability(self):
        name = "betp" if self.op == "gpt" else "dsmp"
        return self.each(
            lambda text: getattr(self.sources[0], name)(text, **self.params)[0],
            lambda text: getattr(measures, name)(self.rows[0], self.venn.read(text), **self.params),
        )

    def jousselme(self):
        return demur.distance(*self.sources)[0], measures.jousselme(*self.rows)

    def losses(self):
        table = -np.array(self.params["utilities"], float)
        return table, [dict(zip(self.venn.classes, act, strict=True)) for act in table]

    def attitude(self):
        (table, named), attitude = self.losses(), "pessimistic" if self.op == "maximin" else "optimistic"
        slow = [acts.expected_loss(self.venn, self.rows[0], act, attitude) for act in named]
        return [expected_losses(self.sources[0], table, attitude).argmin()], [np.argmin(slow)]

    def dominance(self):
        table, named = self.losses()
        criterion = {"interval_dominance": "interval", "e_admissible": "e_admissibility"}.get(self.op, self.op)
        found = np.flatnonzero(undominated(self.sources[0], criterion, table)).tolist()
        return found, acts.CRITERIA[criterion](self.venn, self.rows[0], named)


def test_every_worked_example(shared):
    cases = json.loads((shared / "cases" / "worked-examples.json").read_text(encoding="utf-8"))["cases"]
    assert cases
    for case in cases:
        engine, reference = Example(case).results()
        assert reference == pytest.approx(case["expected"], abs=case["tol"]), case["id"]
        assert engine == pytest.approx(case["expected"], abs=case["tol"]), case["id"]
