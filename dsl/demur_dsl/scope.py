"""What an operator's check can know of the plan around it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.frame import EVERYTHING, EXCLUSIVE, NOTHING, Frame, Overlap, Terms
from demur_dsl.node import Node


@dataclass(frozen=True)
class Traits:
    """What is known of some evidence before any row is seen."""

    pairwise: bool = False
    intersections: bool | None = False
    """Whether it was made on D^Θ; None until the data says."""


@dataclass(frozen=True)
class Scope:
    classes: tuple[str, ...] | None
    """None until the data is read, unless the file declares them."""
    overlap: Overlap
    evidence: Mapping[str, Traits]

    def frame(self, over: str | None) -> Frame | None:
        return Frame.of(self.classes, self.overlap if over == "D^Θ" else EXCLUSIVE) if self.classes else None

    @property
    def free(self) -> bool:
        """All the classes can occur together."""
        if self.overlap.only:
            return self.classes is not None and any(set(self.classes) <= set(term) for term in self.overlap.only)
        return self.overlap.most is None or (self.classes is not None and self.overlap.most >= len(self.classes))

    def traits(self, name: str | None) -> Traits:
        return self.evidence.get(name or "", Traits(intersections=None))

    def strangers(self, node: Node, field: str, *elements: Terms) -> Iterator[Diagnostic]:
        """The names in some elements that are not classes."""
        for name in dict.fromkeys(name for terms in elements for term in terms for name in term):
            if self.classes and name not in self.classes and name.casefold() not in EVERYTHING | NOTHING:
                yield self.stranger(node, field, name)

    def stranger(self, node: Node, field: str, name: str) -> Diagnostic:
        return node.misspelt(Code.UNKNOWN_CLASS, f"`{name}` is not a class", name, self.classes or (), at=field)

    def impossible(self, node: Node, field: str, over: str | None, *elements: Terms) -> Iterator[Diagnostic]:
        """The same, and the elements that are empty on a model."""
        yield from (strangers := list(self.strangers(node, field, *elements)))
        if not strangers and (frame := self.frame(over)) and not all(map(frame.element, elements)):
            why = "`overlap` does not let these classes occur together" if over == "D^Θ" else "that needs `over D^Θ`"
            yield node.say(Code.OUT_OF_RANGE, "this names an empty element", why, at=field)
