"""Evidence that is made from other evidence."""

from collections.abc import Sequence

from demur.belief.masses import Masses
from demur.belief.rules import combine
from demur.belief.rules.discount import discount
from demur.evidence.base import Derived
from demur.registry import implements
from demur_dsl.operators.evidence import Combine, Discount, Named


@implements(Named)
class Alias(Derived[Named]):
    def derive(self, inputs: Sequence[Masses]) -> Masses:
        return inputs[0]


@implements(Combine)
class Fusion(Derived[Combine]):
    def derive(self, inputs: Sequence[Masses]) -> Masses:
        return combine(inputs, self.spec.by, self.spec.over)


@implements(Discount)
class Discounting(Derived[Discount]):
    def derive(self, inputs: Sequence[Masses]) -> Masses:
        shares = self.spec.reliability
        return discount(inputs[0], self.spec.by_class(self.setting.classes) if isinstance(shares, tuple) else shares)
